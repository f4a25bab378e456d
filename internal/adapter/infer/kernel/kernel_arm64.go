//go:build !purego

package kernel

var neon = &implementation{
	name:      "neon",
	tileRows:  6,
	tileCols:  Lanes,
	multiply:  multiplyNEON,
	gelu:      geluNEON,
	softmax:   softmaxNEON,
	layerNorm: layerNormNEON,
}

// accelerated lists the implementations in assembly. Every arm64 processor that Go runs on has NEON.
func accelerated() []*implementation {
	return []*implementation{neon}
}

func multiplyNEON(t *tile)
func geluNEON(values []float32)
func softmaxNEON(data []float32, rows, stride int, scale float32)
func layerNormNEON(data []float32, stride int, gain, bias []float32, epsilon float32)
