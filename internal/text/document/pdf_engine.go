package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	pdfMemory  = 256 << 20
	pdfTimeout = 20 * time.Second
	pdfIdle    = 30 * time.Second
	wasmPage   = 64 << 10
)

// ErrPDFTimeout may pass, since it also comes of a machine that is busy.
var ErrPDFTimeout = fmt.Errorf("the PDF took longer to read than the limit of %s", pdfTimeout)

// pdfEngine runs PDFium in a WebAssembly sandbox that has no files and no
// network. It reads one PDF at a time, each in fresh memory, and holds nothing
// before the first or once it has been idle.
type pdfEngine struct {
	mu     sync.Mutex
	pool   pdfium.Pool // nil while stopped
	cache  wazero.CompilationCache
	cancel context.CancelFunc // interrupts the sandbox, after which the pool is unusable
	idle   *time.Timer
}

var sharedPDFEngine pdfEngine

// run calls work with a fresh instance of PDFium, and interrupts it after pdfTimeout.
func (e *pdfEngine) run(work func(pdfium.Pdfium) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool == nil {
		if err := e.start(); err != nil {
			return fmt.Errorf("the PDF reader could not start: %w", err)
		}
	}
	defer e.idle.Reset(pdfIdle)
	instance, err := e.pool.GetInstance(pdfTimeout)
	if err != nil {
		return fmt.Errorf("the PDF reader could not start: %w", err)
	}
	deadline := time.AfterFunc(pdfTimeout, e.cancel)
	err = work(instance)
	_ = instance.Close() // its memory is dropped even if this fails
	if !deadline.Stop() {
		e.stop()
		return ErrPDFTimeout
	}
	return err
}

func (e *pdfEngine) start() error {
	ctx, cancel := context.WithCancel(context.Background())
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(newSandboxMemory))
	cache := compilationCache()
	pool, err := webassembly.Init(webassembly.Config{
		Context:  ctx, // with one compiling worker, since each takes memory of its own
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // nil would mount the host's root
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(pdfMemory / wasmPage).
			WithCloseOnContextDone(true).
			WithCompilationCache(cache),
	})
	if err != nil {
		cancel()
		return errors.Join(err, cache.Close(ctx))
	}
	debug.FreeOSMemory() // compiling leaves hundreds of megabytes of garbage
	e.pool = pool
	e.cache = cache
	e.cancel = cancel
	e.idle = time.AfterFunc(pdfIdle, e.release)
	return nil
}

// sandboxMemory grows in two steps. Growing by append would leave copies behind
// that add up to several times the limit.
type sandboxMemory struct{ bytes []byte }

func newSandboxMemory(_, _ uint64) experimental.LinearMemory { return new(sandboxMemory) }

func (m *sandboxMemory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.bytes)) {
		capacity := pdfMemory
		if size <= pdfMemory/8 {
			capacity = pdfMemory / 8
		}
		m.bytes = append(make([]byte, 0, capacity), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *sandboxMemory) Free() { m.bytes = nil }

// compilationCache saves seconds at each start, for a user who has a cache folder.
func compilationCache() wazero.CompilationCache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return wazero.NewCompilationCache()
	}
	cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "krawl"))
	if err != nil {
		return wazero.NewCompilationCache()
	}
	return cache
}

func (e *pdfEngine) release() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool != nil {
		e.stop()
	}
	debug.FreeOSMemory() // an idle process collects seldom
}

func (e *pdfEngine) stop() {
	_ = e.pool.Close()
	_ = e.cache.Close(context.Background())
	e.cancel()
	e.pool = nil
	e.cache = nil
}
