package kernel

import (
	"fmt"
	"math"
	"sync"
)

// A linear layer's product can be made of 16-bit integers, of which AVX2 multiplies twice as many at a time as
// it does floats. Each row of the weights, and each column of the input, is scaled to the length intLength and
// rounded. So every value fits 16 bits, and by the Cauchy-Schwarz inequality every sum fits 32. A result is off by
// about a part in 5,000 of a typical one, where 8-bit integers would be off by a part in 100.
//
// Neighbours along the depth of the product are stored as a pair, in one int32.

const (
	intLength = 32700
	// panelRows is how many rows of the weights are interleaved, to be summed in registers together.
	panelRows = 6
	// depthStep is how much of the depth the assembly takes at a time.
	depthStep = 8
)

func usesInts(depth int) bool { return active.multiplyInts != nil && depth%depthStep == 0 }

// Weights are the left factor of a linear layer.
type Weights struct {
	floats Left
	// pairs are by panel, then by depth, then by row. They are nil if the floats are used.
	pairs  []int32
	scales []float32 // of each row, and of those that fill the last panel
}

// IntsFor returns how much room NewWeights needs for a matrix. With 0, it reads none of its values.
func IntsFor(m Matrix) int {
	if !usesInts(m.Cols) {
		return 0
	}
	return wholePanels(m.Rows) * m.Cols / 2
}

func wholePanels(rows int) int { return (rows + panelRows - 1) / panelRows * panelRows }

// NewWeights returns m as weights. They are a view of m if room is empty, and otherwise a copy in room, which
// has IntsFor(m) zeros.
func NewWeights(m Matrix, room []int32) Weights {
	if len(room) == 0 {
		return Weights{floats: m.Left()}
	}
	w := Weights{floats: Left{rows: m.Rows, cols: m.Cols}, pairs: room, scales: make([]float32, wholePanels(m.Rows))}
	for row := range m.Rows {
		values := m.Row(row)
		squares := 1e-30
		for _, value := range values {
			squares += float64(value) * float64(value)
		}
		factor := intLength / math.Sqrt(squares)
		w.scales[row] = float32(1 / factor)
		// Adding an offset makes the conversion round, since it cuts towards zero.
		const offset = 1 << 16
		round := func(value float32) uint32 { return uint32(uint16(int32(float64(value)*factor + (offset + 0.5)))) }
		pairs := room[row/panelRows*panelRows*m.Cols/2+row%panelRows:]
		for i := range m.Cols / 2 {
			pairs[i*panelRows] = int32(round(values[2*i]) | round(values[2*i+1])<<16)
		}
	}
	return w
}

// Rows is the number of outputs.
func (w Weights) Rows() int { return w.floats.rows }

// Input is the right factor of a linear layer.
type Input struct {
	floats Right
	// pairs are by strip of Lanes columns, then by depth, then by column. They are nil if the floats are used.
	pairs  []int32
	scales []float32 // of each column
}

// Cols is the number of columns.
func (in Input) Cols() int { return in.floats.cols }

// Input returns a copy of m, which is valid until the buffer's next use.
func (b *Buffer) Input(m Matrix) Input {
	if !usesInts(m.Rows) {
		return Input{floats: b.Pack(m)}
	}
	m.check()
	width := padded(m.Cols)
	if len(b.pairs) < width*m.Rows/2 || len(b.scales) < width {
		b.pairs = make([]int32, width*m.Rows/2)
		b.scales = make([]float32, width)
	}
	for col := 0; col < width; col += Lanes {
		active.quantise(b.pairs[col*m.Rows/2:], b.scales[col:], m.Data[col:], m.Rows, m.Stride)
	}
	return Input{floats: Right{rows: m.Rows, cols: m.Cols}, pairs: b.pairs, scales: b.scales}
}

// panel is a product of one panel of weights with all of an input. Strides count values.
type panel struct {
	a         []int32
	b         []int32
	c         []float32
	rowScales []float32
	colScales []float32
	bias      [panelRows]float32
	cStride   int
	rows      int
	strips    int
	steps     int // of depthStep
	add       bool
}

var panels = sync.Pool{New: func() any { return new(panel) }}

// Apply sets c to w·in + bias or, with add, adds that to c. The bias has a value for each row, or is nil.
func Apply(c Matrix, w Weights, in Input, bias []float32, add bool) {
	if w.pairs == nil && in.pairs == nil {
		multiply(c, w.floats, in.floats, bias, add)
		return
	}
	checkShapes(c, w.floats, in.floats, bias)
	if w.pairs == nil || in.pairs == nil {
		panic(fmt.Sprintf("kernel: only one factor of depth %d has integers", w.floats.cols))
	}
	depth := w.floats.cols
	p := panels.Get().(*panel)
	*p = panel{
		b:         in.pairs,
		colScales: in.scales,
		cStride:   c.Stride,
		strips:    padded(c.Cols) / Lanes,
		steps:     depth / depthStep,
		add:       add,
	}
	for row := 0; row < c.Rows; row += panelRows {
		p.rows = min(panelRows, c.Rows-row)
		p.a = w.pairs[row*depth/2:][:panelRows*depth/2]
		p.rowScales = w.scales[row:][:panelRows]
		p.c = c.Data[row*c.Stride:]
		if bias != nil {
			copy(p.bias[:], bias[row:])
		}
		active.multiplyInts(p)
	}
	*p = panel{} // so that the pool does not keep the matrices alive
	panels.Put(p)
}
