package encoder

import (
	"cmp"
	"fmt"

	"krawl/internal/adapter/infer/kernel"
)

const wordsTensor = "embeddings.word_embeddings.weight"

// loader finds a network's tensors in a file. It keeps the first error, and then returns empty tensors.
type loader struct {
	config config
	file   *weightsFile
	err    error
}

func loadNetwork(c config, file *weightsFile) (*network, error) {
	l := &loader{config: c, file: file}
	prefix := c.prefix
	if _, bare := file.tensors[wordsTensor]; bare {
		prefix = ""
	}

	n := &network{config: c, embeddings: l.embeddings(prefix)}
	for i := 0; i < c.Layers && l.err == nil; i++ {
		n.layers = append(n.layers, l.layer(fmt.Sprintf("%sencoder.layer.%d.", prefix, i)))
	}
	if c.relative {
		n.relative = &relativeEmbeddings{
			table: l.matrix(prefix+"encoder.rel_embeddings.weight", 2*c.Buckets, c.Hidden),
			norm:  l.norm(prefix + "encoder.LayerNorm"),
		}
	}
	if c.classifies() {
		n.headDense = l.linear(c.headDense, c.Hidden, c.Hidden)
		n.headOutput = l.linear(c.headOutput, len(c.Labels), c.Hidden)
	}
	return n, l.err
}

func (l *loader) embeddings(prefix string) embeddings {
	c := l.config
	words, _ := l.locate(prefix+wordsTensor, c.Vocabulary, c.Hidden)
	e := embeddings{file: l.file, wordsStart: words, norm: l.norm(prefix + "embeddings.LayerNorm")}
	if c.hasPositions() {
		e.positions = l.matrix(prefix+"embeddings.position_embeddings.weight", c.Positions, c.Hidden)
	}
	if c.Types > 0 {
		e.types = l.matrix(prefix+"embeddings.token_type_embeddings.weight", c.Types, c.Hidden)
	}
	return e
}

func (l *loader) layer(prefix string) layer {
	c := l.config
	return layer{
		query:         l.linear(prefix+"attention.self."+c.query, c.Hidden, c.Hidden),
		key:           l.linear(prefix+"attention.self."+c.key, c.Hidden, c.Hidden),
		value:         l.linear(prefix+"attention.self."+c.value, c.Hidden, c.Hidden),
		attended:      l.linear(prefix+"attention.output.dense", c.Hidden, c.Hidden),
		attentionNorm: l.norm(prefix + "attention.output.LayerNorm"),
		intermediate:  l.linear(prefix+"intermediate.dense", c.Intermediate, c.Hidden),
		output:        l.linear(prefix+"output.dense", c.Hidden, c.Intermediate),
		outputNorm:    l.norm(prefix + "output.LayerNorm"),
	}
}

func (l *loader) linear(name string, outputs, inputs int) linear {
	return linear{weight: l.matrix(name+".weight", outputs, inputs), bias: l.floats(name+".bias", outputs)}
}

func (l *loader) norm(name string) norm {
	return norm{
		gain:    l.floats(name+".weight", l.config.Hidden),
		bias:    l.floats(name+".bias", l.config.Hidden),
		epsilon: l.config.Epsilon,
	}
}

func (l *loader) matrix(name string, rows, cols int) kernel.Matrix {
	return kernel.Matrix{Data: l.floats(name, rows, cols), Rows: rows, Cols: cols, Stride: cols}
}

func (l *loader) floats(name string, shape ...int) []float32 {
	start, end := l.locate(name, shape...)
	if l.err != nil {
		return nil
	}
	return l.file.floats(start, end)
}

func (l *loader) locate(name string, shape ...int) (start, end int64) {
	start, end, err := l.file.locate(name, shape...)
	l.err = cmp.Or(l.err, err)
	return start, end
}
