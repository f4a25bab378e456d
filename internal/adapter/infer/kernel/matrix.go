package kernel

import "fmt"

// Lanes is the number of columns that are worked on together.
const Lanes = 16

// Matrix is a view of values that are stored row by row.
//
// Functions round Cols up to a multiple of Lanes. Every row needs room for those extra
// columns, and in a matrix that is written to, they are overwritten.
type Matrix struct {
	Data   []float32
	Rows   int
	Cols   int
	Stride int // from one row to the next
}

// Resize gives m a new shape, and allocates only if Data is too small. The values are then
// undefined. The rows have enough room that any range of columns is a valid Matrix too.
func (m *Matrix) Resize(rows, cols int) {
	// An odd number of cache lines spreads a column over all the sets of a cache.
	stride := (padded(cols)/Lanes + 1) | 1
	stride *= Lanes
	if cap(m.Data) < rows*stride {
		m.Data = make([]float32, rows*stride)
	}
	*m = Matrix{Data: m.Data[:rows*stride], Rows: rows, Cols: cols, Stride: stride}
}

// Row returns the values of one row.
func (m Matrix) Row(row int) []float32 {
	return m.Data[row*m.Stride:][:m.Cols]
}

// RowRange returns a view of count rows.
func (m Matrix) RowRange(first, count int) Matrix {
	return Matrix{Data: m.Data[first*m.Stride:], Rows: count, Cols: m.Cols, Stride: m.Stride}
}

// ColRange returns a view of count columns.
func (m Matrix) ColRange(first, count int) Matrix {
	return Matrix{Data: m.Data[first:], Rows: m.Rows, Cols: count, Stride: m.Stride}
}

// padded rounds a number of columns up to a multiple of Lanes.
func padded(cols int) int {
	return (cols + Lanes - 1) / Lanes * Lanes
}

// check panics unless m lies within its data. The assembly checks no bounds.
func (m Matrix) check() {
	width := padded(m.Cols)
	empty := m.Rows < 1 || m.Cols < 1
	end := (m.Rows-1)*m.Stride + width
	if empty || m.Stride < width || end > len(m.Data) {
		panic(fmt.Sprintf("kernel: %d×%d with stride %d does not fit %d values", m.Rows, m.Cols, m.Stride, len(m.Data)))
	}
}
