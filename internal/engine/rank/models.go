package rank

import (
	"context"
	"errors"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/lang"
)

// models are the local models as one Ranker uses them. When one of a family fails, the family is
// not tried again, and its passages go by words. A nil or false result means just that.
type models struct {
	provider          infer.Provider
	questionIsEnglish bool

	unusable [infer.Families]bool
	failure  error // the first, other than infer.ErrOff

	queryVectors [infer.Families]map[string][]float32
	embedded     int // how many passages so far
}

func newModels(provider infer.Provider, question string) *models {
	return &models{provider: provider, questionIsEnglish: lang.IsEnglish(question)}
}

func (m *models) fail(ctx context.Context, family infer.Family, err error) {
	m.unusable[family] = true
	if m.failure == nil && ctx.Err() == nil && !errors.Is(err, infer.ErrOff) {
		m.failure = err
	}
}

func (m *models) vectors(ctx context.Context, family infer.Family, texts []string) [][]float32 {
	if m.unusable[family] || len(texts) == 0 {
		return nil
	}
	embedder, err := m.provider.Embedder(ctx, family)
	if err != nil {
		m.fail(ctx, family, err)
		return nil
	}
	vectors, err := embedder.Embed(ctx, texts)
	if err != nil {
		m.fail(ctx, family, err)
		return nil
	}
	return vectors
}

func (m *models) queryVector(ctx context.Context, text string, family infer.Family) []float32 {
	if vector, ok := m.queryVectors[family][text]; ok {
		return vector
	}
	vectors := m.vectors(ctx, family, []string{text})
	if vectors == nil {
		return nil
	}
	if m.queryVectors[family] == nil {
		m.queryVectors[family] = map[string][]float32{}
	}
	m.queryVectors[family][text] = vectors[0]
	return vectors[0]
}

func (m *models) logits(ctx context.Context, family infer.Family, question string, texts []string) []float64 {
	if m.unusable[family] || len(texts) == 0 {
		return nil
	}
	reranker, err := m.provider.Reranker(ctx, family)
	if err != nil {
		m.fail(ctx, family, err)
		return nil
	}
	logits, err := reranker.Score(ctx, question, texts)
	if err != nil {
		m.fail(ctx, family, err)
		return nil
	}
	return logits
}

// rerankerFor returns the family that reads a document together with the question, which must know both languages.
func (m *models) rerankerFor(doc *Candidates) infer.Family {
	if !m.questionIsEnglish {
		return infer.Multilingual
	}
	return doc.family()
}

// canRead reports whether a document's models have not failed.
func (m *models) canRead(doc *Candidates) bool {
	return !m.unusable[doc.family()] && !m.unusable[m.rerankerFor(doc)]
}
