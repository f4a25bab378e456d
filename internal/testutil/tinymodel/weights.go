package tinymodel

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// weights is a safetensors file in the making.
type weights struct {
	hidden  int
	random  *rand.Rand
	tensors map[string]tensor
	data    []byte
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// names are the names of tensors that differ between architectures.
type names struct {
	prefix           string // of the encoder's tensors, in a model that has a head
	projectionSuffix string
	headDense        string
	headOutput       string
}

var namesOf = map[Architecture]names{
	BERT:       {prefix: "bert.", headDense: "bert.pooler.dense", headOutput: "classifier"},
	XLMRoBERTa: {prefix: "roberta.", headDense: "classifier.dense", headOutput: "classifier.out_proj"},
	DeBERTa:    {prefix: "deberta.", projectionSuffix: "_proj", headDense: "pooler.dense", headOutput: "classifier"},
}

func newWeights(c config, seed uint64) *weights {
	w := &weights{hidden: c.Hidden, random: rand.New(rand.NewPCG(seed, 0)), tensors: map[string]tensor{}}
	names := namesOf[c.ModelType]
	prefix := ""
	if len(c.Labels) > 0 {
		prefix = names.prefix
	}

	w.add(prefix+"embeddings.word_embeddings.weight", 0, 1, c.Vocabulary, c.Hidden)
	w.norm(prefix + "embeddings.LayerNorm")
	if c.ModelType == DeBERTa {
		w.add(prefix+"encoder.rel_embeddings.weight", 0, 1, 2*buckets, c.Hidden)
		w.norm(prefix + "encoder.LayerNorm")
	} else {
		w.add(prefix+"embeddings.position_embeddings.weight", 0, 0.25, c.Positions, c.Hidden)
		w.add(prefix+"embeddings.token_type_embeddings.weight", 0, 0.25, c.Types, c.Hidden)
	}
	for i := range c.Layers {
		layer := fmt.Sprintf("%sencoder.layer.%d.", prefix, i)
		for _, projection := range []string{"query", "key", "value"} {
			w.linear(layer+"attention.self."+projection+names.projectionSuffix, c.Hidden, c.Hidden)
		}
		w.linear(layer+"attention.output.dense", c.Hidden, c.Hidden)
		w.norm(layer + "attention.output.LayerNorm")
		w.linear(layer+"intermediate.dense", c.Intermediate, c.Hidden)
		w.linear(layer+"output.dense", c.Hidden, c.Intermediate)
		w.norm(layer + "output.LayerNorm")
	}
	if len(c.Labels) > 0 {
		w.linear(names.headDense, c.Hidden, c.Hidden)
		w.linear(names.headOutput, len(c.Labels), c.Hidden)
	}
	return w
}

// linear adds a layer whose outputs are about as large as its inputs.
func (w *weights) linear(name string, outputs, inputs int) {
	w.add(name+".weight", 0, math.Sqrt(3/float64(inputs)), outputs, inputs)
	w.add(name+".bias", 0, 0.1, outputs)
}

func (w *weights) norm(name string) {
	w.add(name+".weight", 1, 0.2, w.hidden)
	w.add(name+".bias", 0, 0.1, w.hidden)
}

// add appends a tensor whose values are spread evenly, up to spread either side of mean.
func (w *weights) add(name string, mean, spread float64, shape ...int) {
	count := 1
	for _, length := range shape {
		count *= length
	}
	start := len(w.data)
	for range count {
		value := math.FMA(spread, 2*w.random.Float64()-1, mean)
		w.data = binary.LittleEndian.AppendUint32(w.data, math.Float32bits(float32(value)))
	}
	w.tensors[name] = tensor{Type: "F32", Shape: shape, Offsets: [2]int{start, len(w.data)}}
}

func (w *weights) encode() ([]byte, error) {
	header, err := json.Marshal(w.tensors)
	if err != nil {
		return nil, err
	}
	// Some published models start their data two bytes past a multiple of four, so these do too.
	for len(header)%4 != 2 {
		header = append(header, ' ')
	}
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	return slices.Concat(length, header, w.data), nil
}
