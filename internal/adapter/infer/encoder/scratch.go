package encoder

import (
	"sync"

	"krawl/internal/adapter/infer/kernel"
)

// scratch is the working memory of one call: about 6 MiB for a full batch of 384 features.
// Its matrices have a row for each feature and a column for each token, unless they say otherwise.
type scratch struct {
	tokens kernel.Matrix // a layer's input, and then its output
	spans  []span        // each sequence's columns in tokens

	firsts     kernel.Matrix // the first token of each sequence
	firstSpans []span        // each sequence's one column in firsts

	queries  kernel.Matrix
	keys     kernel.Matrix
	values   kernel.Matrix
	attended kernel.Matrix

	input    kernel.Buffer // of a linear layer
	expanded kernel.Buffer // a part of the intermediate features

	scores   kernel.Matrix // of one head and one sequence: keys by queries
	byBucket kernel.Matrix // relative scores: buckets by tokens
	vector   []float32
}

// scratchPool serves all models. The garbage collector empties it when they are idle.
var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// span is a range of columns.
type span struct {
	start  int
	length int
}

func (s span) of(m kernel.Matrix) kernel.Matrix {
	return m.ColRange(s.start, s.length)
}

// takeFirsts copies the first token of each sequence to s.firsts.
func (s *scratch) takeFirsts() {
	s.firsts.Resize(s.tokens.Rows, len(s.spans))
	clear(s.firsts.Data)
	s.firstSpans = s.firstSpans[:0]
	for i, sequence := range s.spans {
		s.firstSpans = append(s.firstSpans, span{start: i, length: 1})
		for row := range s.tokens.Rows {
			s.firsts.Row(row)[i] = s.tokens.Row(row)[sequence.start]
		}
	}
}
