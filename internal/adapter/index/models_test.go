//go:build models && unix

package index_test

import (
	"os"
	"path/filepath"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/adapter/infer/tokenize"
	"krawl/internal/testutil/realmodels"
)

// BenchmarkEmbedFolder sets indexing a folder, from its files to its vectors, beside the embedder alone on the
// same passages. Run it with -benchtime 1x.
func BenchmarkEmbedFolder(b *testing.B) {
	files := map[string]string{}
	for _, name := range []string{"webhooks.md", "architecture.md", "run.md"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", name))
		must(b, err)
		files[name] = string(text)
	}
	dir := newFolder(b, files)
	embedWith := func(models infer.Provider) {
		config := newConfig(b, dir)
		config.Models = models
		embed(b, open(b, config))
	}
	recorder := &wordModels{}
	embedWith(recorder)
	texts := recorder.embedded()
	tokens := countTokens(b, texts)

	provider := realmodels.Provider(b)
	embedder, err := provider.Embedder(b.Context(), infer.English)
	must(b, err)
	embedTexts := func(texts []string) {
		_, err := embedder.Embed(b.Context(), texts)
		must(b, err)
	}
	embedTexts(texts[:8]) // loads the weights

	run := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			start := cpuTime(b)
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.N*tokens)/(cpuTime(b)-start).Seconds(), "tokens/cpu-s")
			b.ReportMetric(float64(b.N*tokens)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
	run("embedder", func() { embedTexts(texts) })
	run("index", func() { embedWith(provider) })
}

// countTokens returns how many tokens the English embedder reads of some texts.
func countTokens(b *testing.B, texts []string) int {
	const embedderTokens = 256
	model := realmodels.ModelDir(b, englishEmbedder(b))
	file, err := os.Open(filepath.Join(model, "tokenizer.json"))
	must(b, err)
	defer file.Close()
	tokenizer, err := tokenize.Read(file)
	must(b, err)
	count := 0
	for _, text := range texts {
		ids, _ := tokenizer.Tokens(text, embedderTokens-tokenizer.SingleOverhead())
		count += len(ids) + tokenizer.SingleOverhead()
	}
	return count
}

func englishEmbedder(b *testing.B) string {
	for _, model := range hub.Catalogue() {
		if model.Task == hub.Embedding && model.Family == infer.English {
			return model.Name()
		}
	}
	b.Fatal("the catalogue has no English embedder")
	return ""
}
