// Package kernel is the arithmetic of a transformer: matrix products, GELU, softmax
// and layer normalisation. It uses AVX-512, AVX2 or NEON where the processor has them, and
// plain Go elsewhere and under the build tag purego.
//
// Activations have a row for each feature and a column for each token, so the lanes of a vector
// are tokens. A product broadcasts the weights one by one, which lets them stay as their file has
// them, and a sum over features never crosses lanes. So a column's result has the same bits wherever
// the column stands, and whatever its neighbours hold.
//
// A function panics if its matrices do not fit each other or their data.
package kernel

// implementation is the set of inner loops for one kind of processor.
type implementation struct {
	name string
	// tileRows and tileCols are the most that multiply computes in one call.
	tileRows int
	tileCols int
	multiply func(t *tile)
	// quantise and multiplyInts are nil where 16-bit integers would be no quicker than floats. See ints.go.
	quantise     func(ints []int32, scales, data []float32, rows, stride int)
	multiplyInts func(p *panel)
	// gelu works on a multiple of Lanes values.
	gelu func(values []float32)
	// softmax and layerNorm work on Lanes columns, of at least one row.
	softmax   func(data []float32, rows, stride int, scale float32)
	layerNorm func(data []float32, stride int, gain, bias []float32, epsilon float32)
}

var (
	// available lists the implementations that this processor can run, quickest first.
	available = append(accelerated(), portable)
	active    = available[0]
)

// Name says which instructions are in use: "avx512", "avx2", "neon" or "portable".
func Name() string {
	return active.name
}

// IsPortable reports whether plain Go is in use, which is far slower than the others.
func IsPortable() bool {
	return active == portable
}
