//go:build models

package infer_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/testutil/realmodels"
)

var benchmarkPassage = strings.Repeat("The night train stops at every village on the coast. ", 10)

// keepCoresBusy embeds in the background until the benchmark ends.
func keepCoresBusy(b *testing.B, runtime *infer.Runtime) {
	embedder, err := runtime.OpenEmbedder(realmodels.ModelDir(b, "all-MiniLM-L6-v2"), "benchmark")
	must(b, err)
	ctx, cancel := context.WithCancel(infer.Background(b.Context()))
	var indexer sync.WaitGroup
	indexer.Go(func() {
		for ctx.Err() == nil {
			_, err := embedder.Embed(ctx, slices.Repeat([]string{benchmarkPassage}, 256))
			if err != nil && ctx.Err() == nil {
				b.Error(err)
				return
			}
		}
	})
	b.Cleanup(func() {
		cancel()
		indexer.Wait()
	})
}

// reportLatency times a call, with a pause before each as there is between real requests.
func reportLatency(b *testing.B, call func()) {
	var times []time.Duration
	for b.Loop() {
		time.Sleep(5 * time.Millisecond)
		start := time.Now()
		call()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

func BenchmarkRequestWhileIndexing(b *testing.B) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	keepCoresBusy(b, newRuntime(b))
	reportLatency(b, func() {
		response, err := server.Client().Get(server.URL)
		must(b, err)
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		must(b, err)
	})
}

func BenchmarkRerankWhileIndexing(b *testing.B) {
	runtime := newRuntime(b)
	reranker, err := runtime.OpenReranker(realmodels.ModelDir(b, "ms-marco-MiniLM-L6-v2"))
	must(b, err)
	keepCoresBusy(b, runtime)
	reportLatency(b, func() {
		_, err := reranker.Score(b.Context(), "where does the train stop?", slices.Repeat([]string{benchmarkPassage}, 16))
		must(b, err)
	})
}
