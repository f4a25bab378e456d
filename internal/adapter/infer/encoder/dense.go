package encoder

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"krawl/internal/adapter/infer/kernel"
)

// dense is a linear layer, or a part of one, in the form that the kernels are quickest with.
type dense struct {
	weights kernel.Weights
	bias    []float32
}

// apply resizes out, and sets it to weights·in + bias.
func (d dense) apply(out *kernel.Matrix, in kernel.Input) {
	out.Resize(d.weights.Rows(), in.Cols())
	kernel.Apply(*out, d.weights, in, d.bias, false)
}

func (d dense) addTo(out kernel.Matrix, in kernel.Input) {
	kernel.Apply(out, d.weights, in, d.bias, true)
}

// denseLayer has a layer's linear layers. The feed-forward network's are in parts, each of no more features than the
// layer's input, so that a part's values stay in the cache.
type denseLayer struct {
	query, key, value, attended dense
	expand, contract            []dense
}

// prepare makes each layer's denseLayer. It waits for the first call, so that Open is quick.
func (n *network) prepare() error {
	n.preparing.Lock()
	defer n.preparing.Unlock()
	p := preparer{network: n}
	for ; n.prepared < len(n.layers); n.prepared++ {
		l := &n.layers[n.prepared]
		size := n.config.Hidden
		d := denseLayer{
			query:    p.dense(l.query.weight, l.query.bias),
			key:      p.dense(l.key.weight, l.key.bias),
			value:    p.dense(l.value.weight, l.value.bias),
			attended: p.dense(l.attended.weight, l.attended.bias),
		}
		bias := l.output.bias
		for first := 0; first < n.config.Intermediate; first += size {
			count := min(size, n.config.Intermediate-first)
			expand := p.dense(l.intermediate.weight.RowRange(first, count), l.intermediate.bias[first:][:count])
			d.expand = append(d.expand, expand)
			d.contract = append(d.contract, p.dense(l.output.weight.ColRange(first, count), bias))
			bias = nil // it is added once
		}
		if p.err != nil {
			return p.err
		}
		l.dense = d
	}
	return nil
}

// preparer keeps its first error.
type preparer struct {
	network *network
	floats  []float32
	err     error
}

func (p *preparer) dense(weight kernel.Matrix, bias []float32) dense {
	count := kernel.IntsFor(weight)
	if count == 0 || p.err != nil {
		return dense{weights: kernel.NewWeights(weight, nil), bias: bias}
	}
	// The floats are read, since through the mapping they would stay resident beside the integers.
	size := (weight.Rows-1)*weight.Stride + weight.Cols
	p.floats = slices.Grow(p.floats[:0], size)[:size]
	file := p.network.embeddings.file
	if p.err = file.read(p.floats, file.offsetOf(weight.Data)); p.err != nil {
		return dense{}
	}
	weight.Data = p.floats

	// The integers are outside Go's heap, whose collector would let as much garbage pile up beside them.
	var memory mmap.MMap
	memory, p.err = mmap.MapRegion(nil, count*floatBytes, mmap.RDWR, mmap.ANON, 0)
	if p.err != nil {
		return dense{}
	}
	p.network.ints = append(p.network.ints, memory)
	room := unsafe.Slice((*int32)(unsafe.Pointer(&memory[0])), count)
	return dense{weights: kernel.NewWeights(weight, room), bias: bias}
}

func (n *network) close() (err error) {
	for _, memory := range n.ints {
		err = errors.Join(err, memory.Unmap())
	}
	return err
}
