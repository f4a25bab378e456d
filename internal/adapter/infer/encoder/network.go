package encoder

import (
	"math"
	"sync"

	"github.com/edsrzf/mmap-go"

	"krawl/internal/adapter/infer/kernel"
)

// network is a model's weights, as views of its mapped file.
type network struct {
	config     config
	embeddings embeddings
	layers     []layer
	relative   *relativeEmbeddings // only DeBERTa has them
	headDense  linear
	headOutput linear

	preparing sync.Mutex
	prepared  int // how many layers have their dense
	ints      []mmap.MMap
}

type layer struct {
	query         linear
	key           linear
	value         linear
	attended      linear
	attentionNorm norm
	intermediate  linear
	output        linear
	outputNorm    norm
	dense         denseLayer
}

type linear struct {
	weight kernel.Matrix // outputs by inputs
	bias   []float32
}

// apply resizes out, and sets it to weight·in + bias.
func (l linear) apply(out *kernel.Matrix, in kernel.Right) {
	out.Resize(l.weight.Rows, in.Cols())
	kernel.Mul(*out, l.weight.Left(), in, l.bias)
}

type norm struct {
	gain    []float32
	bias    []float32
	epsilon float32
}

func (n norm) apply(m kernel.Matrix) {
	kernel.LayerNorm(m, n.gain, n.bias, n.epsilon)
}

func (n *network) pool(s *scratch, batch []Sequence) ([][]float32, error) {
	if err := n.embed(s, batch); err != nil {
		return nil, err
	}
	for i := range n.layers {
		n.runLayer(s, i, s.tokens, s.spans)
	}
	return means(s.tokens, s.spans), nil
}

func (n *network) classify(s *scratch, batch []Sequence) ([][]float32, error) {
	if err := n.embed(s, batch); err != nil {
		return nil, err
	}
	last := len(n.layers) - 1
	for i := range last {
		n.runLayer(s, i, s.tokens, s.spans)
	}
	// The head reads only the first token, so the last layer need not update the others.
	s.takeFirsts()
	n.runLayer(s, last, s.firsts, s.firstSpans)

	pooled, logits := &s.queries, &s.keys
	n.headDense.apply(pooled, s.firsts.Right())
	if n.config.relative {
		kernel.GELU(*pooled)
	} else {
		tanh(*pooled)
	}
	n.headOutput.apply(logits, pooled.Right())
	return means(*logits, s.firstSpans), nil
}

// runLayer updates x, which is s.tokens or s.firsts. Either way, x attends to all of s.tokens.
func (n *network) runLayer(s *scratch, index int, x kernel.Matrix, spans []span) {
	l := &n.layers[index]
	input := s.input.Input(s.tokens)
	l.dense.key.apply(&s.keys, input)
	l.dense.value.apply(&s.values, input)
	if x.Cols < s.tokens.Cols {
		input = s.input.Input(x)
	}
	l.dense.query.apply(&s.queries, input)
	n.attend(s, index, spans)
	l.dense.attended.addTo(x, s.input.Input(s.attended))
	l.attentionNorm.apply(x)

	input = s.input.Input(x)
	part := &s.attended // attention has finished with it
	for i, expand := range l.dense.expand {
		expand.apply(part, input)
		kernel.GELU(*part)
		l.dense.contract[i].addTo(x, s.expanded.Input(*part))
	}
	l.outputNorm.apply(x)
}

func tanh(m kernel.Matrix) {
	for row := range m.Rows {
		values := m.Row(row)
		for i, value := range values {
			values[i] = float32(math.Tanh(float64(value)))
		}
	}
}

// means returns the mean column of each span.
func means(m kernel.Matrix, spans []span) [][]float32 {
	results := make([][]float32, len(spans))
	for i, span := range spans {
		columns := span.of(m)
		results[i] = make([]float32, m.Rows)
		for row := range m.Rows {
			var sum float32
			for _, value := range columns.Row(row) {
				sum += value
			}
			results[i][row] = sum / float32(span.length)
		}
	}
	return results
}
