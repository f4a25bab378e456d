package encoder

import (
	"slices"

	"krawl/internal/adapter/infer/kernel"
)

// embeddings turn tokens into the first layer's input. Their tables have a row for each id.
type embeddings struct {
	file       *weightsFile
	wordsStart int64
	positions  kernel.Matrix // empty in a model that knows only distances
	types      kernel.Matrix // empty in a model without types
	norm       norm
}

// embed lays the sequences side by side in s.tokens, and notes their columns in s.spans.
func (n *network) embed(s *scratch, batch []Sequence) error {
	s.spans = s.spans[:0]
	total := 0
	for _, sequence := range batch {
		s.spans = append(s.spans, span{start: total, length: len(sequence.IDs)})
		total += len(sequence.IDs)
	}
	s.tokens.Resize(n.config.Hidden, total)
	clear(s.tokens.Data)
	s.vector = slices.Grow(s.vector[:0], n.config.Hidden)[:n.config.Hidden]

	for i, sequence := range batch {
		if err := n.embedSequence(s.spans[i].of(s.tokens), sequence, s.vector); err != nil {
			return err
		}
	}
	n.embeddings.norm.apply(s.tokens)
	return nil
}

func (n *network) embedSequence(out kernel.Matrix, sequence Sequence, vector []float32) error {
	c, e := &n.config, &n.embeddings
	nextPosition := c.firstPosition()
	for i, id := range sequence.IDs {
		if err := e.file.read(vector, e.wordsStart+int64(id)*int64(c.Hidden)*floatBytes); err != nil {
			return err
		}

		if c.Types > 1 && len(sequence.TypeIDs) > 0 {
			add(vector, e.types.Row(int(sequence.TypeIDs[i])))
		} else if c.Types > 0 {
			add(vector, e.types.Row(0))
		}

		if c.positionOffset && int(id) == c.PaddingID {
			// A text can spell the padding token, which has a position of its own and is not counted.
			add(vector, e.positions.Row(c.PaddingID))
		} else if c.hasPositions() {
			add(vector, e.positions.Row(nextPosition))
			nextPosition++
		}

		setColumn(out, i, vector)
	}
	return nil
}

func add(sum, values []float32) {
	for i, value := range values {
		sum[i] += value
	}
}

func setColumn(m kernel.Matrix, col int, values []float32) {
	for row, value := range values {
		m.Data[row*m.Stride+col] = value
	}
}
