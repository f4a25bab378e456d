package infer_test

import (
	"context"
	"slices"
	"testing"

	"krawl/internal/adapter/infer"
)

// lengths is a Provider whose reranker scores by length, and lists the texts that it has read.
type lengths struct {
	infer.Off
	read []string
}

func (l *lengths) Reranker(context.Context, infer.Family) (infer.Reranker, error) { return l, nil }

func (l *lengths) Score(_ context.Context, question string, texts []string) ([]float64, error) {
	l.read = append(l.read, texts...)
	var scores []float64
	for _, text := range texts {
		scores = append(scores, float64(10*len(question)+len(text)))
	}
	return scores, nil
}

func TestACachedModelReadsOnlyWhatIsNew(t *testing.T) {
	model := &lengths{}
	provider := infer.WithCache(model)
	calls := []struct {
		family   infer.Family
		question string
		texts    []string
		want     []float64
		wantRead []string
	}{
		{question: "q", texts: []string{"a", "bb"}, want: []float64{11, 12}, wantRead: []string{"a", "bb"}},
		{question: "q", texts: []string{"bb", "ccc", "a"}, want: []float64{12, 13, 11}, wantRead: []string{"ccc"}},
		{question: "qq", texts: []string{"a"}, want: []float64{21}, wantRead: []string{"a"}},
		{family: infer.Multilingual, question: "q", texts: []string{"a"}, want: []float64{11}, wantRead: []string{"a"}},
	}
	for i, call := range calls {
		model.read = nil
		reranker, err := provider.Reranker(t.Context(), call.family)
		if err != nil {
			t.Fatal(err)
		}
		got, err := reranker.Score(t.Context(), call.question, call.texts)
		if err != nil || !slices.Equal(got, call.want) || !slices.Equal(model.read, call.wantRead) {
			t.Errorf("call %d: got %v and %v, having read %q", i, got, err, model.read)
		}
	}
}
