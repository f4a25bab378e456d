package rank

import (
	"cmp"
	"context"
	"slices"

	"krawl/internal/adapter/infer"
)

// The budget for passages that no index has embedded, such as those of web pages. A hundred take about
// two seconds of one core. What the first ranking leaves is for the pages that leads bring up.
const (
	maxEmbeddedAtOnce = 300
	maxEmbedded       = 400
)

// byWords returns all candidates, those that match any query's words best first. Among equals,
// every document's earlier passages come before any one's later.
func byWords(lists []*list) []*candidate {
	best := map[*candidate]float64{}
	for _, l := range lists {
		for _, e := range l.entries {
			best[e.candidate] = max(best[e.candidate], e.bm25)
		}
	}
	var candidates []*candidate
	for _, e := range lists[0].entries {
		candidates = append(candidates, e.candidate)
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(best[b], best[a]), cmp.Compare(a.Number, b.Number))
	})
	return candidates
}

// embed gives vectors to the first candidates that lack them, within the budget.
func (m *models) embed(ctx context.Context, candidates []*candidate) {
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.vector != nil || !m.canRead(c.doc) })
	candidates = firstN(candidates, min(maxEmbeddedAtOnce, maxEmbedded-m.embedded))
	m.embedded += len(candidates)
	for family := range infer.Families {
		var own []*candidate
		var texts []string
		for _, c := range candidates {
			if c.doc.family() == family {
				own = append(own, c)
				texts = append(texts, c.WithContext())
			}
		}
		for i, vector := range m.vectors(ctx, family, texts) {
			own[i].vector = vector
		}
	}
}

// matchMeaning sets the similarity of each entry that has a vector.
func (r *Ranker) matchMeaning(ctx context.Context, l *list) {
	for _, e := range l.entries {
		if e.vector == nil {
			continue
		}
		e.similarity = r.similarity(ctx, l.query, e.candidate)
		if q := l.query; q.blend != nil {
			e.similarity += q.blendShare * (r.similarity(ctx, q.blend, e.candidate) - e.similarity)
		}
	}
}

func (r *Ranker) similarity(ctx context.Context, q *query, c *candidate) float64 {
	return dot(r.models.queryVector(ctx, q.text, c.doc.family()), c.vector)
}

// dot is the cosine of two vectors of length 1, or 0 if the first is nil.
func dot(a, b []float32) float64 {
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return float64(sum)
}

func firstN[T any](items []T, n int) []T {
	return items[:min(len(items), n)]
}
