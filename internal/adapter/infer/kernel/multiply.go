package kernel

import (
	"fmt"
	"sync"
)

// maxTileRows is the greatest tileRows of any implementation.
const maxTileRows = 8

// tile is the part of a product that is summed in registers. Strides and offsets count values.
type tile struct {
	a []float32
	b []float32
	c []float32
	// aRows has the offset of each row in a. A tile of fewer rows than an implementation
	// computes repeats its last one, and the repeats are not stored.
	aRows   [maxTileRows]int
	bias    [maxTileRows]float32
	aStride int // from one column to the next
	bStride int
	cStride int
	rows    int
	cols    int // a multiple of Lanes
	depth   int // the columns of a, and the rows of b
	add     bool
}

// tiles saves an allocation in each product: a tile cannot be on the stack, as it goes to a function value.
var tiles = sync.Pool{New: func() any { return new(tile) }}

// Mul sets c to a·b + bias. The bias has a value for each row, or is nil. c must not overlap a or b.
func Mul(c Matrix, a Left, b Right, bias []float32) {
	multiply(c, a, b, bias, false)
}

// multiply passes over a once, a few rows at a time, and over all of b for each of those.
// So a may come from main memory, while b should fit the second-level cache.
func multiply(c Matrix, a Left, b Right, bias []float32, add bool) {
	checkShapes(c, a, b, bias)
	a.check()
	t := tiles.Get().(*tile)
	*t = tile{aStride: a.colStride, bStride: b.rowStride, cStride: c.Stride, depth: a.cols, add: add}
	width := padded(c.Cols)
	for row := 0; row < c.Rows; row += active.tileRows {
		t.rows = min(active.tileRows, c.Rows-row)
		t.a = a.data[row*a.rowStride:]
		for i := range t.aRows {
			t.aRows[i] = min(i, t.rows-1) * a.rowStride
		}
		if bias != nil {
			copy(t.bias[:], bias[row:])
		}
		for strip := 0; strip*active.tileCols < width; strip++ {
			col := strip * active.tileCols
			t.cols = min(active.tileCols, width-col)
			t.b = b.data[strip*b.stripStride:]
			t.c = c.Data[row*c.Stride+col:]
			active.multiply(t)
		}
	}
	*t = tile{} // so that the pool does not keep the matrices alive
	tiles.Put(t)
}

func checkShapes(c Matrix, a Left, b Right, bias []float32) {
	if a.rows != c.Rows || a.cols != b.rows || b.cols != c.Cols {
		panic(fmt.Sprintf("kernel: %d×%d times %d×%d is not %d×%d", a.rows, a.cols, b.rows, b.cols, c.Rows, c.Cols))
	}
	if bias != nil && len(bias) != c.Rows {
		panic(fmt.Sprintf("kernel: a bias of %d values for %d rows", len(bias), c.Rows))
	}
	c.check()
}
