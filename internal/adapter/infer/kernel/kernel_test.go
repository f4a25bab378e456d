package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/adapter/infer/kernel"
	_ "krawl/internal/testutil/seeded"
)

// drawMatrix returns random values up to ±limit. The data has no alignment, and goes on after the last row.
func drawMatrix(t *rapid.T, rows, cols int, limit float32) kernel.Matrix {
	stride := padded(cols) + rapid.IntRange(0, 19).Draw(t, "gap")
	offset := rapid.IntRange(0, 3).Draw(t, "offset")
	data := drawValues(t, offset+(rows+8)*stride, limit)
	return kernel.Matrix{Data: data[offset:], Rows: rows, Cols: cols, Stride: stride}
}

func drawValues(t *rapid.T, count int, limit float32) []float32 {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	values := make([]float32, count)
	for i := range values {
		values[i] = (2*random.Float32() - 1) * limit
	}
	return values
}

func drawSize(t *rapid.T, name string) int {
	return rapid.IntRange(1, 70).Draw(t, name)
}

func padded(cols int) int {
	return (cols + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes
}

func clone(m kernel.Matrix) kernel.Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// checkAgainstPortable applies change to a copy of m under each implementation. The results must
// be near the portable one, which it returns, and nothing outside the matrix may be touched.
func checkAgainstPortable(t *rapid.T, m kernel.Matrix, tolerance float64, change func(kernel.Matrix)) kernel.Matrix {
	want := clone(m)
	kernel.With("portable", func() { change(want) })
	for _, name := range kernel.Names() {
		got := clone(m)
		kernel.With(name, func() { change(got) })
		for i, value := range got.Data {
			row, col := i/m.Stride, i%m.Stride
			outside := row >= m.Rows || col >= padded(m.Cols)
			if outside && value != m.Data[i] {
				t.Fatalf("%s wrote outside the matrix, at row %d, column %d", name, row, col)
			}
			if !near(float64(value), float64(want.Data[i]), tolerance) {
				t.Fatalf("%s: row %d, column %d is %v, want %v", name, row, col, value, want.Data[i])
			}
		}
	}
	return want
}

func TestProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, depth := rapid.IntRange(1, 26).Draw(t, "rows"), drawSize(t, "depth")
		cols := rapid.IntRange(1, 115).Draw(t, "cols")
		b := drawMatrix(t, depth, cols, 1)
		c := drawMatrix(t, rows, cols, 1)

		a := drawMatrix(t, rows, depth, 1)
		factor := a.Left()
		at := func(row, k int) float32 { return a.Row(row)[k] }
		if rapid.Bool().Draw(t, "transposed") {
			a = drawMatrix(t, depth, rows, 1)
			factor = a.Transposed()
			at = func(row, k int) float32 { return a.Row(k)[row] }
		}
		var bias []float32
		if rapid.Bool().Draw(t, "biased") {
			bias = drawValues(t, rows, 1)
		}
		adds := rapid.Bool().Draw(t, "adds")
		multiply := kernel.Mul
		if adds {
			multiply = kernel.MulAdd
		}
		right := kernel.Matrix.Right
		if rapid.Bool().Draw(t, "packed") {
			right = new(kernel.Buffer).Pack
		}

		got := checkAgainstPortable(t, c, 1e-5, func(c kernel.Matrix) { multiply(c, factor, right(b), bias) })

		row, col := rapid.IntRange(0, rows-1).Draw(t, "row"), rapid.IntRange(0, cols-1).Draw(t, "col")
		var want float64
		for k := range depth {
			want += float64(at(row, k)) * float64(b.Row(k)[col])
		}
		if bias != nil {
			want += float64(bias[row])
		}
		if adds {
			want += float64(c.Row(row)[col])
		}
		if !near(float64(got.Row(row)[col]), want, 1e-5) {
			t.Fatalf("got %v, want %v", got.Row(row)[col], want)
		}
	})
}

func TestGELU(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]float32{0, 1e-20, 0.1, 3, 12, 1e4, 1e38}).Draw(t, "limit")
		m := drawMatrix(t, rapid.IntRange(1, 5).Draw(t, "rows"), drawSize(t, "cols"), limit)
		checkAgainstPortable(t, m, 1e-6, kernel.GELU)
	})
}

func TestSoftmax(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]float32{0, 1, 20, 500, 1e30}).Draw(t, "limit")
		m := drawMatrix(t, drawSize(t, "rows"), drawSize(t, "cols"), limit)
		scale := rapid.Float32Range(0.05, 1).Draw(t, "scale")
		got := checkAgainstPortable(t, m, 1e-6, func(m kernel.Matrix) { kernel.Softmax(m, scale) })

		var sum float64
		for row := range got.Rows {
			sum += float64(got.Row(row)[got.Cols-1])
		}
		if !near(sum, 1, 1e-5) {
			t.Fatalf("a column adds up to %v", sum)
		}
	})
}

func TestLayerNorm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]float32{0, 1e-3, 1, 1e4}).Draw(t, "limit")
		m := drawMatrix(t, drawSize(t, "rows"), drawSize(t, "cols"), limit)
		gain, bias := drawValues(t, m.Rows, 2), drawValues(t, m.Rows, 2)
		epsilon := rapid.SampledFrom([]float32{1e-12, 1e-5}).Draw(t, "epsilon")
		checkAgainstPortable(t, m, 1e-5, func(m kernel.Matrix) { kernel.LayerNorm(m, gain, bias, epsilon) })
	})
}

func TestAColumnDoesNotDependOnItsPlaceOrNeighbours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(1, 20).Draw(t, "rows")
		weights, bias := drawMatrix(t, rows, rows, 1), drawValues(t, rows, 1)
		compute := func(in kernel.Matrix) kernel.Matrix {
			out := clone(in)
			kernel.MulAdd(out, weights.Left(), in.Right(), bias)
			kernel.GELU(out)
			kernel.LayerNorm(out, bias, bias, 1e-5)
			kernel.Softmax(out, 0.3)
			return out
		}

		all := drawMatrix(t, rows, drawSize(t, "cols"), 2)
		col := rapid.IntRange(0, all.Cols-1).Draw(t, "col")
		alone := drawMatrix(t, rows, 1, float32(math.NaN()))
		for row := range rows {
			alone.Row(row)[0] = all.Row(row)[col]
		}
		for _, name := range kernel.Names() {
			kernel.With(name, func() {
				got, want := compute(all), compute(alone)
				for row := range rows {
					if got.Row(row)[col] != want.Row(row)[0] {
						t.Fatalf("%s: row %d is %v, but %v alone", name, row, got.Row(row)[col], want.Row(row)[0])
					}
				}
			})
		}
	})
}

func TestMatricesThatDoNotFitPanic(t *testing.T) {
	var square, wide kernel.Matrix
	square.Resize(4, 4)
	wide.Resize(4, 5)
	unpadded := kernel.Matrix{Data: make([]float32, 16), Rows: 4, Cols: 4, Stride: 4}
	short := square
	short.Data = short.Data[:3*short.Stride+3]

	for name, call := range map[string]func(){
		"shapes":       func() { kernel.Mul(square, wide.Left(), square.Right(), nil) },
		"bias":         func() { kernel.Mul(square, square.Left(), square.Right(), make([]float32, 3)) },
		"short factor": func() { kernel.Mul(square, short.Left(), square.Right(), nil) },
		"short input":  func() { kernel.Mul(square, square.Left(), short.Right(), nil) },
		"short output": func() { kernel.Mul(short, square.Left(), square.Right(), nil) },
		"no padding":   func() { kernel.GELU(unpadded) },
		"no rows":      func() { kernel.Softmax(square.RowRange(0, 0), 1) },
		"gains":        func() { kernel.LayerNorm(square, nil, nil, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ours := recover().(string); !ours {
					t.Error("the call was not refused")
				}
			}()
			call()
		})
	}
}
