package kernel

import "fmt"

// Left is the left factor of a product. Its values are read one by one, so it needs
// neither extra columns nor any alignment.
type Left struct {
	data      []float32
	rows      int
	cols      int
	rowStride int
	colStride int
}

// Left returns a view of m as the left factor of a product.
func (m Matrix) Left() Left {
	return Left{data: m.Data, rows: m.Rows, cols: m.Cols, rowStride: m.Stride, colStride: 1}
}

// Transposed returns a view of the transpose of m as the left factor of a product.
func (m Matrix) Transposed() Left {
	return Left{data: m.Data, rows: m.Cols, cols: m.Rows, rowStride: 1, colStride: m.Stride}
}

// check panics unless l lies within its data.
func (l Left) check() {
	last := (l.rows-1)*l.rowStride + (l.cols-1)*l.colStride
	if l.rowStride < 1 || l.colStride < 1 || last >= len(l.data) {
		panic(fmt.Sprintf("kernel: a factor of %d×%d does not fit %d values", l.rows, l.cols, len(l.data)))
	}
}

// Right is the right factor of a product. It is read in strips of columns, each as wide as a tile.
type Right struct {
	data        []float32
	rows        int
	cols        int
	rowStride   int
	stripStride int
}

// Right returns a view of m as the right factor of a product.
func (m Matrix) Right() Right {
	m.check()
	return Right{data: m.Data, rows: m.Rows, cols: m.Cols, rowStride: m.Stride, stripStride: active.tileCols}
}

// Cols is the number of columns.
func (r Right) Cols() int {
	return r.cols
}

// Buffer holds a packed right factor. Its zero value is ready for use.
type Buffer struct {
	data   []float32
	pairs  []int32
	scales []float32
}

// Pack returns a copy of m as the right factor of a product, which is valid until the next Pack.
// Each strip of the copy is contiguous, which is quicker to read. That repays the copying
// in a product of some hundreds of rows. The result has the same bits as with m.Right.
func (b *Buffer) Pack(m Matrix) Right {
	m.check()
	width := padded(m.Cols)
	stripCols := active.tileCols
	stripStride := m.Rows * stripCols
	if size := (width + stripCols - 1) / stripCols * stripStride; len(b.data) < size {
		b.data = make([]float32, size)
	}
	for col := 0; col < width; col += stripCols {
		strip := b.data[col*m.Rows:]
		count := min(stripCols, width-col)
		for row := range m.Rows {
			copy(strip[row*stripCols:], m.Data[row*m.Stride+col:][:count])
		}
	}
	return Right{data: b.data, rows: m.Rows, cols: m.Cols, rowStride: stripCols, stripStride: stripStride}
}
