package infer

import (
	"errors"
	"runtime"
	"sync"
)

// errClosed is the error of a model whose Runtime has been closed.
var errClosed = errors.New("the local models have been shut down")

// Runtime runs models, all under one limit: a batch at a time for each core. A process needs one.
type Runtime struct {
	scheduler *scheduler

	mu     sync.Mutex
	models []*model
	closed bool
}

// NewRuntime returns a Runtime that uses every core. It holds no goroutine while it has no work.
func NewRuntime() *Runtime {
	return &Runtime{scheduler: newScheduler(reserveCores())}
}

// reserveCores returns the number of cores, and lets Go run one thread more than that. Without a spare
// thread, a request that arrives while every core runs a model waits 10 to 20 ms at each of its steps,
// until Go preempts a batch. With one, the operating system lets it in at once.
var reserveCores = sync.OnceValue(func() int {
	cores := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(cores + 1)
	return cores
})

// Close fails the calls that are under way and all later ones. It does not wait: a model that is in
// use is unloaded when its running batches have ended.
func (r *Runtime) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.scheduler.close()
	for _, model := range r.models {
		model.close()
	}
	r.models = nil
}

// open registers the model in a folder, without loading it. The check is run at each load.
func (r *Runtime) open(role, dir string, check func(*loadedModel) error) (*model, error) {
	opened := &model{role: role, dir: dir, check: check, scheduler: r.scheduler}
	if err := opened.findFiles(); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, errClosed
	}
	r.models = append(r.models, opened)
	return opened, nil
}
