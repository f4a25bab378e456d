//go:build models && unix

package encoder_test

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"krawl/internal/adapter/infer/encoder"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/adapter/infer/kernel"
	"krawl/internal/testutil/realmodels"
)

// BenchmarkEncode reports tokens for each second of CPU time. bench/onnx_rate.py gives ONNX Runtime
// the same sequences. GODEBUG=cpu.avx512f=off chooses AVX2, and the tag purego the portable code.
func BenchmarkEncode(b *testing.B) {
	for _, entry := range hub.Catalogue() {
		for _, length := range []int{30, 125, 250} {
			b.Run(fmt.Sprintf("%s/%s/tokens=%d", entry.Name(), kernel.Name(), length), func(b *testing.B) {
				benchmarkEncode(b, open(b, realmodels.ModelDir(b, entry.Name())), length)
			})
		}
	}
}

func benchmarkEncode(b *testing.B, model *encoder.Model, length int) {
	encode := model.Pool
	if len(model.Labels()) > 0 {
		encode = model.Classify
	}
	batch := make([]encoder.Sequence, max(1, encoder.BatchTokens/length))
	for i := range batch {
		for position := range length {
			batch[i].IDs = append(batch[i].IDs, int32(1000+(i*length+position)*7919%20000))
		}
	}
	_, err := encode(batch[:1]) // brings the weights into memory
	must(b, err)

	start := cpuTime(b)
	for b.Loop() {
		_, err := encode(batch)
		must(b, err)
	}
	b.ReportMetric(float64(b.N*len(batch)*length)/(cpuTime(b)-start).Seconds(), "tokens/s")
}

func BenchmarkOpen(b *testing.B) {
	for _, entry := range hub.Catalogue() {
		b.Run(entry.Name(), func(b *testing.B) {
			dir := realmodels.ModelDir(b, entry.Name())
			for b.Loop() {
				model, err := encoder.Open(dir)
				must(b, err)
				must(b, model.Close())
			}
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
