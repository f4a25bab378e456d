//go:build models && unix

package research_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/research"
	"krawl/internal/testutil/realmodels"
)

// quickIndexing gives passages random vectors, since embedding 100,000 takes most of an hour.
// Questions, which come one at a time, go to the real embedder.
type quickIndexing struct{ infer.Provider }

type randomForBatches struct{ infer.Embedder }

func (p quickIndexing) Embedder(ctx context.Context, family infer.Family) (infer.Embedder, error) {
	embedder, err := p.Provider.Embedder(ctx, family)
	return randomForBatches{embedder}, err
}

func (e randomForBatches) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 1 {
		return e.Embedder.Embed(ctx, texts)
	}
	vectors := make([][]float32, len(texts))
	for i := range vectors {
		for range infer.Dimensions {
			vectors[i] = append(vectors[i], float32(rand.NormFloat64()/math.Sqrt(infer.Dimensions)))
		}
	}
	return vectors, nil
}

var harbourWords = strings.Fields(`ferry pier harbour bridge lamp keeper ticket cargo crane tide storm anchor
	captain crew engine fuel route island beach market office permit repair season timetable warehouse`)

// generatedSentence has common words, and the name of a pier, which leads to another document.
func generatedSentence(random *rand.Rand, piers int) string {
	word := func() string { return harbourWords[random.IntN(len(harbourWords))] }
	return fmt.Sprintf("The %s of the %s needs a new %s before the %s can leave Pier %d for the %s. ",
		word(), word(), word(), word(), random.IntN(piers), word())
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkQuestion measures the CPU time of a question with the English models, on passages of five sentences.
func BenchmarkQuestion(b *testing.B) {
	const passagesPerFile = 50
	for _, passages := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(passages, " passages"), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			piers := passages / passagesPerFile
			docs := files{}
			for pier := range piers {
				var text strings.Builder
				fmt.Fprintf(&text, "# Pier %d\n", pier)
				for section := range passagesPerFile {
					fmt.Fprintf(&text, "\n\n## Berth %d\n\n", section)
					for range 5 {
						text.WriteString(generatedSentence(random, piers))
					}
				}
				docs[fmt.Sprint(pier, ".md")] = text.String()
			}
			engine := newEngineWith(b, quickIndexing{realmodels.Provider(b)}, docs)
			must(b, engine.Docs.In().WaitForVectors(b.Context(), passages))

			start := cpuTime()
			for b.Loop() {
				question := "Is it true that " + strings.ToLower(generatedSentence(random, piers))
				run(b, engine, research.Request{Query: question})
			}
			b.ReportMetric(float64((cpuTime()-start).Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
}
