// Package encoder runs transformer encoders on the CPU: BERT, RoBERTa, XLM-RoBERTa and DeBERTa-v3.
// A model is a folder with config.json and model.safetensors, as the transformers library writes them.
//
// The weights are mapped, and the word embeddings are read row by row. So only the layers become
// resident: as they are or, where the kernels multiply integers, as a copy of half the size.
package encoder

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"sync"

	"krawl/internal/platform/apierr"
)

// BatchTokens is the size of the quickest batch, in tokens. A larger one is worked on in parts.
const BatchTokens = 512

var (
	// ErrChanged means that the weights' file was written to, or could not be read, after Open.
	// The model should be closed and opened again.
	ErrChanged = errors.New(weightsName + " changed or became unreadable while it was in use")
	// ErrClosed is the error of a call after Close.
	ErrClosed = errors.New("the model is closed")
)

// Sequence is the tokens of one text or pair of texts, with the special tokens and without padding.
type Sequence struct {
	IDs []int32
	// TypeIDs says which text of a pair each token belongs to. Nil means the first.
	// A model that has fewer than two types ignores it.
	TypeIDs []int32
}

// Model is an open model. It is safe for concurrent use, and a call runs on the calling goroutine
// only. A sequence's result has the same bits whatever it is batched with. No error names a path.
type Model struct {
	config config

	mutex   sync.RWMutex // calls hold it for reading, so that Close waits for them
	file    *weightsFile
	network *network // nil after Close
}

// Open maps the model in dir, and checks the name, type and shape of every tensor that it needs.
func Open(dir string) (*Model, error) {
	config, err := readConfig(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", configName, apierr.WithoutPath(err))
	}
	file, err := openWeights(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", weightsName, apierr.WithoutPath(err))
	}
	network, err := loadNetwork(config, file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", weightsName, err), file.close())
	}
	return &Model{config: config, file: file, network: network}, nil
}

// Close waits for the calls that are under way, and unmaps the weights.
func (m *Model) Close() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.network == nil {
		return nil
	}
	err := m.network.close()
	m.network = nil
	return errors.Join(err, m.file.close())
}

// MaxTokens is the length of the longest sequence that the model takes.
func (m *Model) MaxTokens() int {
	return m.config.maxTokens()
}

// Hidden is the length of the vectors that Pool returns.
func (m *Model) Hidden() int {
	return m.config.Hidden
}

// Labels names the logits that Classify returns. It is empty for a model that cannot classify.
func (m *Model) Labels() []string {
	return m.config.labels()
}

// Pool returns, for each sequence, the mean of its tokens in the last layer.
func (m *Model) Pool(batch []Sequence) ([][]float32, error) {
	return m.run(batch, (*network).pool)
}

// Classify returns, for each sequence, the logits of the model's sequence-classification head.
func (m *Model) Classify(batch []Sequence) ([][]float32, error) {
	if !m.config.classifies() {
		return nil, errors.New("the model has no head for classifying sequences")
	}
	return m.run(batch, (*network).classify)
}

// task computes a result for each sequence of a batch.
type task func(n *network, s *scratch, batch []Sequence) ([][]float32, error)

func (m *Model) run(batch []Sequence, compute task) ([][]float32, error) {
	for i, sequence := range batch {
		if err := m.check(sequence); err != nil {
			return nil, fmt.Errorf("sequence %d: %w", i, err)
		}
	}
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if m.network == nil {
		return nil, ErrClosed
	}

	results := make([][]float32, 0, len(batch))
	for len(results) < len(batch) {
		part, err := m.runPart(firstPart(batch[len(results):]), compute)
		if err != nil {
			return nil, err
		}
		results = append(results, part...)
	}
	if m.file.changed() {
		return nil, ErrChanged
	}
	for _, result := range results {
		if slices.ContainsFunc(result, notFinite) {
			return nil, errors.New("the model's output is not a number, so its weights are damaged")
		}
	}
	return results, nil
}

// runPart turns a fault in the mapped weights, which would end the process, into an error.
func (m *Model) runPart(part []Sequence, compute task) (results [][]float32, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		// An emulator may report a fault without its address, which then looks like a nil pointer.
		_, isFault := cause.(interface{ Addr() uintptr })
		if !isFault && !m.file.changed() {
			panic(cause)
		}
		err = ErrChanged
	}()
	if err := m.network.prepare(); err != nil {
		return nil, err
	}
	s := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)
	return compute(m.network, s, part)
}

// firstPart returns as many sequences as fit BatchTokens, and at least one.
func firstPart(batch []Sequence) []Sequence {
	tokens := 0
	for i, sequence := range batch {
		tokens += len(sequence.IDs)
		if i > 0 && tokens > BatchTokens {
			return batch[:i]
		}
	}
	return batch
}

func (m *Model) check(sequence Sequence) error {
	length := len(sequence.IDs)
	if length < 1 || length > m.MaxTokens() {
		return fmt.Errorf("it has %d tokens, and the model takes 1 to %d", length, m.MaxTokens())
	}
	if err := checkIDs("token", sequence.IDs, m.config.Vocabulary); err != nil {
		return err
	}
	if m.config.Types < 2 || len(sequence.TypeIDs) == 0 {
		return nil
	}
	if len(sequence.TypeIDs) != length {
		return fmt.Errorf("it has %d tokens but %d type ids", length, len(sequence.TypeIDs))
	}
	return checkIDs("type", sequence.TypeIDs, m.config.Types)
}

func checkIDs(kind string, ids []int32, count int) error {
	for _, id := range ids {
		if id < 0 || int(id) >= count {
			return fmt.Errorf("%s id %d is not among the model's %d", kind, id, count)
		}
	}
	return nil
}

func notFinite(value float32) bool {
	return math.IsNaN(float64(value)) || math.IsInf(float64(value), 0)
}
