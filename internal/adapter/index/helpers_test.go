package index_test

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	_ "krawl/internal/testutil/seeded"
	"krawl/internal/text/document"
)

const german = "Der Otter schwimmt in dem Fluss, und er ist nicht allein, weil die anderen auch dort sind."

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func newFolder(t testing.TB, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "notes")
	must(t, os.Mkdir(dir, 0o755))
	write(t, dir, files)
	return dir
}

// newConfig returns the settings for some folders, with a cache folder of their own.
func newConfig(t testing.TB, folders ...string) index.Config {
	return index.Config{
		Folders:  folders,
		CacheDir: filepath.Join(t.TempDir(), "index"),
		Log:      slog.New(slog.DiscardHandler),
	}
}

// captureLog makes a config log its warnings to a buffer.
func captureLog(config *index.Config) *bytes.Buffer {
	var log bytes.Buffer
	config.Log = slog.New(slog.NewTextHandler(&log, nil))
	return &log
}

func open(t testing.TB, config index.Config) *index.Docs {
	t.Helper()
	docs, err := index.Open(config)
	must(t, err)
	t.Cleanup(func() { must(t, docs.Close()) })
	return docs
}

func refreshed(t testing.TB, config index.Config) *index.Docs {
	t.Helper()
	docs := open(t, config)
	must(t, docs.Refresh(t.Context()))
	return docs
}

func indexed(t testing.TB, dir string) *index.Docs {
	t.Helper()
	return refreshed(t, newConfig(t, dir))
}

// embed refreshes an index and gives all its passages their vectors.
func embed(t testing.TB, docs *index.Docs) {
	t.Helper()
	must(t, docs.Refresh(t.Context()))
	must(t, docs.In().WaitForVectors(t.Context(), math.MaxInt))
}

func search(t testing.TB, docs *index.Docs, query index.Query) index.Results {
	t.Helper()
	results, err := docs.In().Search(t.Context(), query)
	must(t, err)
	return results
}

// find returns the paths of the passages that have a text's words, best first, with spaces between.
func find(t testing.TB, docs *index.Docs, text string) string {
	t.Helper()
	return pathsOf(search(t, docs, index.Query{Text: text, Limit: 10}).ByWords)
}

func pathsOf(matches []index.Match) string {
	var paths []string
	for _, match := range matches {
		paths = append(paths, strings.TrimPrefix(match.Doc.URL, "docs://notes/"))
	}
	return strings.Join(paths, " ")
}

// meaningOf returns a query for the English passages that mean much the same as a text.
func meaningOf(text string, limit int) index.Query {
	query := index.Query{Limit: limit}
	query.Vectors[infer.English] = wordVector(text)
	return query
}

func read(t testing.TB, docs *index.Docs, url string, original bool) (index.Content, error) {
	var permit document.Permit
	defer permit.Release()
	return docs.In().Read(t.Context(), url, index.ReadOptions{Permit: &permit, Original: original})
}

func status(t testing.TB, docs *index.Docs) index.Status {
	t.Helper()
	status, err := docs.In().Status(t.Context())
	must(t, err)
	return status
}

// sections returns a document with so many passages, each of which is the sentence under a heading such as n0.
func sections(count int, sentence string) string {
	var text strings.Builder
	text.WriteString("# Guide\n\n")
	for i := range count {
		fmt.Fprintf(&text, "## n%d\n\n%s\n\n", i, sentence)
	}
	return text.String()
}

// wordModels is a Provider whose embedder puts texts with the same words close together.
type wordModels struct {
	infer.Off
	id string
	// before is called before a family's embedder is handed out, and may refuse it.
	before func(infer.Family) error
	// onEmbed is called before a batch is embedded, and may fail it.
	onEmbed func(context.Context) error

	mu    sync.Mutex
	texts []string
}

func (m *wordModels) Embedder(_ context.Context, family infer.Family) (infer.Embedder, error) {
	if m.before != nil {
		if err := m.before(family); err != nil {
			return nil, err
		}
	}
	return wordEmbedder{models: m, family: family}, nil
}

// embedded returns the texts that were embedded since the last call, sorted.
func (m *wordModels) embedded() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	texts := m.texts
	m.texts = nil
	slices.Sort(texts)
	return texts
}

type wordEmbedder struct {
	models *wordModels
	family infer.Family
}

func (e wordEmbedder) ID() string { return fmt.Sprint("words", e.family, e.models.id) }

func (e wordEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if e.models.onEmbed != nil {
		if err := e.models.onEmbed(ctx); err != nil {
			return nil, err
		}
	}
	e.models.mu.Lock()
	e.models.texts = append(e.models.texts, texts...)
	e.models.mu.Unlock()
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = wordVector(text)
	}
	return vectors, nil
}

// wordVector adds up a few random dimensions for each word.
func wordVector(text string) []float32 {
	const dimensionsPerWord = 24
	vector := make([]float32, infer.Dimensions)
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(strings.Trim(word, ".,:?")))
		state := hash.Sum64()
		for range dimensionsPerWord {
			state = state*6364136223846793005 + 1442695040888963407
			vector[(state>>33)%infer.Dimensions] += float32(state>>32&1) - 0.5
		}
	}
	length := float32(math.Sqrt(dot(vector, vector)))
	for i := range vector {
		vector[i] /= length
	}
	return vector
}

func dot(a, b []float32) float64 {
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return float64(sum)
}
