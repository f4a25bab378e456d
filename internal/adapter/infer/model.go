package infer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"krawl/internal/adapter/infer/encoder"
	"krawl/internal/adapter/infer/tokenize"
)

// How long a model stays in memory after its last use. Nobody waits for background work to load it again.
const (
	idleTime           = 3 * time.Minute
	backgroundIdleTime = 10 * time.Second
)

const tokenizerFile = "tokenizer.json"

// model is a folder's weights and tokeniser. They are in memory only while in use, and for a while after.
type model struct {
	role      string // names the model in errors
	dir       string
	check     func(*loadedModel) error // whether the model can play its role
	scheduler *scheduler

	mu        sync.Mutex
	loaded    *loadedModel
	users     int
	keepUntil time.Time
	idleTimer *time.Timer // fires at keepUntil
	stale     bool        // the weights' file has changed since it was loaded
	closed    bool
}

type loadedModel struct {
	encoder   *encoder.Model
	tokenizer *tokenize.Tokenizer
}

// task is what a call asks of a model.
type task struct {
	inputs int
	// encode returns one of the inputs as tokens. It is called in order, on the caller's goroutine.
	encode func(loaded *loadedModel, input int) tokenize.Encoding
	// forward is the encoder's Pool or Classify.
	forward func(*encoder.Model, []encoder.Sequence) ([][]float32, error)
}

// run returns the model's output for each of a task's inputs.
func (m *model) run(ctx context.Context, t task) ([][]float32, error) {
	if err := ctx.Err(); err != nil || t.inputs == 0 {
		return nil, err
	}
	loaded, err := m.acquire()
	if err != nil {
		return nil, err
	}
	batchTokens, keepFor := foregroundBatchTokens, idleTime
	if isBackground(ctx) {
		batchTokens, keepFor = backgroundBatchTokens, backgroundIdleTime
	}
	defer m.release(keepFor)

	sequences := make([]encoder.Sequence, t.inputs)
	lengths := make([]int, t.inputs)
	for i := range sequences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sequences[i] = encoder.Sequence(t.encode(loaded, i))
		lengths[i] = len(sequences[i].IDs)
	}

	batches := planBatches(lengths, batchTokens, m.scheduler.cores)
	outputs := make([][]float32, t.inputs)
	err = m.scheduler.do(ctx, len(batches), func(number int) error {
		var batch []encoder.Sequence
		for _, input := range batches[number] {
			batch = append(batch, sequences[input])
		}
		rows, err := t.forward(loaded.encoder, batch)
		if err != nil {
			return fmt.Errorf("run the %s: %w", m.role, err)
		}
		for i, input := range batches[number] {
			outputs[input] = rows[i]
		}
		return nil
	})
	if errors.Is(err, encoder.ErrChanged) {
		m.markStale()
	}
	if err != nil {
		return nil, err
	}
	return outputs, nil
}

// acquire loads the model if need be, and keeps it loaded until release is called.
func (m *model) acquire() (*loadedModel, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, errClosed
	}
	if m.loaded == nil {
		loaded, err := m.load()
		if err != nil {
			return nil, fmt.Errorf("load the %s: %w", m.role, withoutPath(err))
		}
		m.loaded = loaded
	}
	m.users++
	return m.loaded, nil
}

func (m *model) release(keepFor time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.users--
	keepFor = max(keepFor, time.Until(m.keepUntil))
	m.keepUntil = time.Now().Add(keepFor)
	switch {
	case m.closed || m.stale:
		m.unloadIfUnused()
	case m.idleTimer == nil:
		m.idleTimer = time.AfterFunc(keepFor, m.expire)
	default:
		m.idleTimer.Reset(keepFor)
	}
}

// markStale has the model unloaded by its last user, so that the next call loads it afresh.
func (m *model) markStale() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stale = true
}

// expire unloads an idle model. If a call is under way, its release sets the timer again.
func (m *model) expire() {
	m.mu.Lock()
	unloaded := m.unloadIfUnused()
	m.mu.Unlock()
	if unloaded {
		// An idle process collects seldom, and it takes two collections to empty the encoder's pool.
		runtime.GC()
		debug.FreeOSMemory()
	}
}

func (m *model) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	if m.idleTimer != nil {
		m.idleTimer.Stop()
	}
	m.unloadIfUnused()
}

// unloadIfUnused reports whether it unloaded the model. The caller holds the mutex.
func (m *model) unloadIfUnused() bool {
	if m.loaded == nil || m.users > 0 {
		return false
	}
	_ = m.loaded.encoder.Close() // nothing was written, so nothing can be lost
	m.loaded = nil
	m.stale = false
	return true
}

func (m *model) load() (*loadedModel, error) {
	tokenizer, err := readTokenizer(m.dir)
	if err != nil {
		return nil, err
	}
	weights, err := encoder.Open(m.dir)
	if err != nil {
		return nil, err
	}
	loaded := &loadedModel{encoder: weights, tokenizer: tokenizer}
	if err := m.check(loaded); err != nil {
		_ = weights.Close()
		return nil, err
	}
	return loaded, nil
}

// findFiles reports a missing file without reading any.
func (m *model) findFiles() error {
	for _, name := range []string{"config.json", "model.safetensors", tokenizerFile} {
		if _, err := os.Stat(filepath.Join(m.dir, name)); err != nil {
			return fmt.Errorf("open the %s: %w", m.role, withoutPath(err))
		}
	}
	return nil
}

func readTokenizer(dir string) (*tokenize.Tokenizer, error) {
	file, err := os.Open(filepath.Join(dir, tokenizerFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tokenizer, err := tokenize.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	return tokenizer, nil
}

// withoutPath reduces an error of the file system to the file's name and the cause.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", filepath.Base(pathErr.Path), pathErr.Err)
	}
	return err
}
