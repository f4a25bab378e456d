package encoder

import (
	"math"

	"krawl/internal/adapter/infer/kernel"
)

// attend sets s.attended from s.queries, s.keys and s.values. A sequence's queries are in
// querySpans, and are its first tokens. Its keys and values are in s.spans.
func (n *network) attend(s *scratch, layer int, querySpans []span) {
	size := n.config.Hidden / n.config.Heads
	terms := 1
	var distances *projectedDistances
	if n.relative != nil {
		terms = 3
		distances = n.projectedDistances()
	}
	scale := float32(1 / math.Sqrt(float64(terms*size)))

	s.attended.Resize(s.queries.Rows, s.queries.Cols)
	for first := 0; first < n.config.Hidden; first += size {
		head := func(m kernel.Matrix) kernel.Matrix { return m.RowRange(first, size) }
		// A product overwrites some columns after its own, so the sequences must go from left to right.
		for i, querySpan := range querySpans {
			queries := querySpan.of(head(s.queries))
			keys := s.spans[i].of(head(s.keys))
			values := s.spans[i].of(head(s.values))

			s.scores.Resize(keys.Cols, queries.Cols)
			kernel.Mul(s.scores, keys.Transposed(), queries.Right(), nil)
			if distances != nil {
				distances.addQueryScores(s, queries, head(distances.keys[layer]))
				distances.addKeyScores(s, keys, head(distances.queries[layer]))
			}
			kernel.Softmax(s.scores, scale)
			kernel.Mul(querySpan.of(head(s.attended)), values.Left(), s.scores.Right(), nil)
		}
	}
}
