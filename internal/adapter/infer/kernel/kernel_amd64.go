//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var avx2 = &implementation{
	name:         "avx2",
	tileRows:     6,
	tileCols:     Lanes,
	multiply:     multiplyAVX2,
	quantise:     quantiseAVX2,
	multiplyInts: multiplyIntsAVX2,
	gelu:         geluAVX2,
	softmax:      softmaxAVX2,
	layerNorm:    layerNormAVX2,
}

// avx512 has only the product of its own, since the rest is a few percent of a model's time.
var avx512 = &implementation{
	name:      "avx512",
	tileRows:  8,
	tileCols:  3 * Lanes,
	multiply:  multiplyAVX512,
	gelu:      geluAVX2,
	softmax:   softmaxAVX2,
	layerNorm: layerNormAVX2,
}

// accelerated lists the implementations in assembly that this processor can run, quickest first.
func accelerated() []*implementation {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if !cpu.X86.HasAVX512F {
		return []*implementation{avx2}
	}
	return []*implementation{avx512, avx2}
}

func multiplyAVX512(t *tile)
func multiplyAVX2(t *tile)
func multiplyIntsAVX2(p *panel)
func quantiseAVX2(ints []int32, scales, data []float32, rows, stride int)
func geluAVX2(values []float32)
func softmaxAVX2(data []float32, rows, stride int, scale float32)
func layerNormAVX2(data []float32, stride int, gain, bias []float32, epsilon float32)
