package kernel_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/adapter/infer/kernel"
)

// drawExtremes fills a matrix, at times with equal values, one huge value or zeros, which try the integers' range.
func drawExtremes(t *rapid.T, rows, cols int) (m kernel.Matrix) {
	m.Resize(rows, cols)
	pool := rapid.SampledFrom([][]float32{{1}, {0}, {-3, 3}, {0, 0, 0, 1e6}, {0.01, -0.7, 0.3, 2, -40}}).Draw(t, "pool")
	pattern := rapid.SliceOfN(rapid.SampledFrom(pool), 1, 37).Draw(t, "pattern")
	for i := range m.Data {
		m.Data[i] = pattern[i%len(pattern)]
	}
	return m
}

func TestApplyIsCloseToTheExactProduct(t *testing.T) {
	for _, name := range kernel.Names() {
		kernel.With(name, func() { rapid.Check(t, checkApply) })
	}
}

func checkApply(t *rapid.T) {
	rows := rapid.IntRange(1, 14).Draw(t, "rows")
	cols := rapid.IntRange(1, 40).Draw(t, "cols")
	depth := rapid.SampledFrom([]int{5, 8, 24, 384}).Draw(t, "depth")
	add := rapid.Bool().Draw(t, "add")
	a := drawExtremes(t, rows, depth)
	b := drawExtremes(t, depth, cols)
	bias := make([]float32, rows)
	var c kernel.Matrix
	c.Resize(rows+1, cols)
	for i := range c.Data {
		c.Data[i] = 7
		bias[i%rows] = float32(i % rows)
	}
	weights := kernel.NewWeights(a, make([]int32, kernel.IntsFor(a)))
	kernel.Apply(c.RowRange(0, rows), weights, new(kernel.Buffer).Input(b), bias, add)

	if c.Row(rows)[0] != 7 {
		t.Fatal("a row past the last was written")
	}
	for row := range rows {
		for col := range cols {
			want := float64(bias[row])
			var squaresA, squaresB float64
			for i := range depth {
				x := float64(a.Row(row)[i])
				y := float64(b.Row(i)[col])
				want += x * y
				squaresA += x * x
				squaresB += y * y
			}
			if add {
				want += 7
			}
			// Each value is rounded by at most half a unit in a length of 32,700.
			bound := math.Sqrt(squaresA*squaresB*float64(depth))/32000 + 1e-5
			if got := float64(c.Row(row)[col]); !(math.Abs(got-want) <= bound) {
				t.Fatalf("row %d, column %d: got %g, want %g", row, col, got, want)
			}
		}
	}
}
