//go:build unix

package index_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"krawl/internal/adapter/index"
)

// writer makes up text whose words are as unevenly common as a language's. The commonest is in a third of the passages.
type writer struct{ ranks *rand.Zipf }

func newWriter() writer {
	return writer{ranks: rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 20, 50_000)}
}

func word(rank uint64) string { return fmt.Sprint("word", rank) }

func (w writer) paragraph() string {
	var text strings.Builder
	for range 5 {
		text.WriteString("The")
		for range 3 {
			fmt.Fprintf(&text, " %s %s of %s", word(w.ranks.Uint64()), word(w.ranks.Uint64()), word(w.ranks.Uint64()))
		}
		text.WriteString(". ")
	}
	return text.String()
}

// generatedFolder returns a folder of so many files, each with so many passages.
func generatedFolder(b *testing.B, files, passages int) string {
	dir := newFolder(b, nil)
	w := newWriter()
	for i := range files {
		var text strings.Builder
		fmt.Fprintf(&text, "# Report r%d\n\n", i)
		for range passages {
			text.WriteString(w.paragraph() + "\n\n")
		}
		write(b, dir, map[string]string{fmt.Sprintf("%d/%d.md", i/1000, i): text.String()})
	}
	return dir
}

// measure runs a benchmark's loop, and reports the CPU time too, which other processes do not disturb.
func measure(b *testing.B, work func()) {
	start := cpuTime(b)
	for b.Loop() {
		work()
	}
	b.ReportMetric((cpuTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

// BenchmarkRefresh indexes the words of folders that differ tenfold.
func BenchmarkRefresh(b *testing.B) {
	for _, size := range []struct{ files, passages int }{{10_000, 1}, {100_000, 1}, {1, 10_000}, {10, 10_000}} {
		b.Run(fmt.Sprintf("%dx%d", size.files, size.passages), func(b *testing.B) {
			dir := generatedFolder(b, size.files, size.passages)
			var config index.Config
			measure(b, func() {
				config = newConfig(b, dir)
				must(b, refreshed(b, config).Close())
			})
			info, err := os.Stat(cacheFiles(b, config, "*.db")[0])
			must(b, err)
			b.ReportMetric(float64(info.Size())/float64(size.files*size.passages), "bytes/passage")
		})
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, files := range []int{10, 10_000} {
		b.Run(fmt.Sprint(files*10, "passages"), func(b *testing.B) {
			benchmarkSearch(b, generatedFolder(b, files, 10))
		})
	}
}

func benchmarkSearch(b *testing.B, dir string) {
	const limit = 32
	models := &wordModels{}
	config := newConfig(b, dir)
	config.Models = models
	docs := open(b, config)
	embed(b, docs)
	models.embedded()

	question := func(ranks ...uint64) index.Query {
		query := index.Query{Limit: limit}
		for _, rank := range ranks {
			query.Text += word(rank) + " "
		}
		return query
	}
	searches := []struct {
		name  string
		query index.Query
	}{
		{"words", question(3, 40, 150, 700, 4000)},
		{"common words", question(0, 1, 2, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597, 2584, 4181)},
		{"one word everywhere", index.Query{Text: "report", Limit: limit}},
		{"meaning", meaningOf(newWriter().paragraph(), limit)},
	}
	for _, s := range searches {
		b.Run(s.name, func(b *testing.B) {
			measure(b, func() { search(b, docs, s.query) })
		})
	}
	b.Run("unchanged folder", func(b *testing.B) {
		measure(b, func() { must(b, docs.Refresh(b.Context())) })
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "heap-MiB")
	})
}

func cpuTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	must(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
