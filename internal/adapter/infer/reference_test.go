//go:build models

package infer_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/adapter/infer/tokenize"
	"krawl/internal/testutil/realmodels"
)

// referenceCase is an entry of testdata/cases.json.
type referenceCase struct {
	Text   string `json:"text"`
	Query  string `json:"query"`
	Repeat int    `json:"repeat"`
}

func (c referenceCase) text() string { return strings.Repeat(c.Text, c.Repeat) }

// referenceResult is what transformers gave for a case. testdata/reference.py writes them.
type referenceResult struct {
	IDs        []int32   `json:"ids"`
	SecondType int       `json:"second_type"`
	Truncated  bool      `json:"truncated"`
	Output     []float64 `json:"output"`
}

func TestModelsAgreeWithTheReference(t *testing.T) {
	cases := readJSON[[]referenceCase](t, "cases.json")
	results := readJSON[map[string][]referenceResult](t, "reference.json")
	for _, model := range hub.Catalogue() {
		t.Run(model.Name(), func(t *testing.T) {
			want := results[model.Name()]
			if len(want) != len(cases) {
				t.Fatalf("there are %d results for %d cases; run testdata/reference.py", len(want), len(cases))
			}
			dir := realmodels.ModelDir(t, model.Name())
			t.Run("tokens", func(t *testing.T) { checkTokens(t, dir, model.Task, cases, want) })
			t.Run("outputs", func(t *testing.T) {
				switch model.Task {
				case hub.Embedding:
					checkVectors(t, dir, cases, want)
				case hub.Reranking:
					checkScores(t, dir, cases, want)
				case hub.Entailment:
					checkVerdicts(t, dir, cases, want)
				}
			})
		})
	}
}

func checkTokens(t *testing.T, dir string, task hub.Task, cases []referenceCase, want []referenceResult) {
	file, err := os.Open(filepath.Join(dir, "tokenizer.json"))
	must(t, err)
	defer file.Close()
	tokenizer, err := tokenize.Read(file)
	must(t, err)
	tokens := func(text string, limit int) []int32 {
		ids, _ := tokenizer.Tokens(text, limit)
		return ids
	}
	for i, c := range cases {
		var got tokenize.Encoding
		switch task {
		case hub.Embedding:
			got = tokenizer.Single(tokens(c.text(), 256-tokenizer.SingleOverhead()))
		case hub.Reranking:
			question := tokens(c.Query, 64)
			got = tokenizer.Pair(question, tokens(c.text(), 320-tokenizer.PairOverhead()-len(question)))
		case hub.Entailment:
			hypothesis := tokens(c.Query, 512)
			got = tokenizer.Pair(tokens(c.text(), 512-tokenizer.PairOverhead()-len(hypothesis)), hypothesis)
		}
		wantTypes := make([]int32, len(want[i].IDs)-want[i].SecondType)
		wantTypes = append(wantTypes, slices.Repeat([]int32{1}, want[i].SecondType)...)
		if !slices.Equal(got.IDs, want[i].IDs) || !slices.Equal(got.TypeIDs, wantTypes) {
			t.Errorf("%q:\n got %v\nwant {%v %v}", c.Text, got, want[i].IDs, wantTypes)
		}
	}
}

func checkVectors(t *testing.T, dir string, cases []referenceCase, want []referenceResult) {
	embedder, err := newRuntime(t).OpenEmbedder(dir, "reference")
	must(t, err)
	var texts []string
	for _, c := range cases {
		texts = append(texts, c.text())
	}
	vectors, err := embedder.Embed(t.Context(), texts)
	must(t, err)
	for i, c := range cases {
		var start []float64
		for _, value := range vectors[i][:len(want[i].Output)] {
			start = append(start, float64(value))
		}
		checkClose(t, c, start, want[i].Output, 3e-4)
	}
}

func checkScores(t *testing.T, dir string, cases []referenceCase, want []referenceResult) {
	reranker, err := newRuntime(t).OpenReranker(dir)
	must(t, err)
	for i, c := range cases {
		scores, err := reranker.Score(t.Context(), c.Query, []string{c.text()})
		must(t, err)
		checkClose(t, c, scores, want[i].Output, 1e-2)
	}
}

func checkVerdicts(t *testing.T, dir string, cases []referenceCase, want []referenceResult) {
	entailer, err := newRuntime(t).OpenEntailer(dir)
	must(t, err)
	var pairs []infer.Pair
	for _, c := range cases {
		pairs = append(pairs, infer.Pair{Premise: c.text(), Hypothesis: c.Query})
	}
	verdicts, err := entailer.Judge(t.Context(), pairs)
	must(t, err)
	for i, got := range verdicts {
		checkClose(t, cases[i], []float64{got.Entailment, got.Neutral, got.Contradiction}, want[i].Output, 3e-3)
		if got.Truncated != want[i].Truncated {
			t.Errorf("%q: Truncated is %v", cases[i].Text, got.Truncated)
		}
	}
}

func checkClose(t *testing.T, c referenceCase, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%q:\n got %.5f\nwant %.5f", c.Text, got, want)
	}
}

func readJSON[T any](t *testing.T, name string) T {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	var value T
	must(t, json.Unmarshal(data, &value))
	return value
}
