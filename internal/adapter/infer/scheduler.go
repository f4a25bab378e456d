package infer

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// maxPassedOver is how many batches in a row may go ahead of waiting background work.
// So under a load that never lets up, indexing still gets a few percent of the time.
const maxPassedOver = 16

// scheduler runs the batches of all calls on a limited number of goroutines.
// Calls take turns batch by batch, so a short one does not wait for the end of a long one.
type scheduler struct {
	cores int

	mu         sync.Mutex
	workers    int
	foreground []*job
	background []*job
	passedOver int
	closed     bool
}

// job is one call's batches. The scheduler's mutex guards started, running and err.
type job struct {
	ctx     context.Context
	batches int
	run     func(batch int) error
	done    chan struct{} // closed when no batch runs and none will

	started int
	running int
	err     error
}

func newScheduler(cores int) *scheduler { return &scheduler{cores: cores} }

func isBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// do calls run for each batch, several at once. It starts no more after an error or the end of
// the context, and returns only when those that were started have ended.
func (s *scheduler) do(ctx context.Context, batches int, run func(batch int) error) error {
	if batches == 0 {
		return ctx.Err()
	}
	j := &job{ctx: ctx, batches: batches, run: run, done: make(chan struct{})}
	if err := s.submit(j); err != nil {
		return err
	}
	select {
	case <-j.done:
	case <-ctx.Done():
		s.mu.Lock()
		s.abort(j, ctx.Err())
		s.mu.Unlock()
		<-j.done
	}
	return j.err
}

func (s *scheduler) submit(j *job) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	queue := s.queueOf(j)
	*queue = append(*queue, j)
	for range min(j.batches, s.cores-s.workers) {
		s.workers++
		go s.work()
	}
	return nil
}

func (s *scheduler) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, j := range slices.Concat(s.foreground, s.background) {
		s.abort(j, errClosed)
	}
}

// work runs batches until none waits.
func (s *scheduler) work() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.foreground)+len(s.background) > 0 {
		j, batch := s.takeBatch()
		s.mu.Unlock()
		err := j.runBatch(batch)
		s.mu.Lock()
		if err != nil {
			s.abort(j, err)
		}
		j.running--
		j.finishIfIdle()
	}
	s.workers--
}

// takeBatch starts the next batch of the job whose turn it is. The caller holds the mutex.
func (s *scheduler) takeBatch() (*job, int) {
	queue := &s.foreground
	switch {
	case len(s.background) == 0:
		s.passedOver = 0
	case len(s.foreground) == 0 || s.passedOver == maxPassedOver:
		s.passedOver = 0
		queue = &s.background
	default:
		s.passedOver++
	}
	j := (*queue)[0]
	*queue = slices.Delete(*queue, 0, 1)
	batch := j.started
	j.started++
	j.running++
	if j.started < j.batches {
		*queue = append(*queue, j)
	}
	return j, batch
}

// abort fails a job that has not ended, and drops its waiting batches. The caller holds the mutex.
func (s *scheduler) abort(j *job, err error) {
	if j.err != nil || j.isIdle() {
		return
	}
	j.err = err
	queue := s.queueOf(j)
	*queue = slices.DeleteFunc(*queue, func(other *job) bool { return other == j })
	j.finishIfIdle()
}

func (s *scheduler) queueOf(j *job) *[]*job {
	if isBackground(j.ctx) {
		return &s.background
	}
	return &s.foreground
}

// isIdle reports whether no batch runs and none will.
func (j *job) isIdle() bool {
	return j.running == 0 && (j.err != nil || j.started == j.batches)
}

func (j *job) finishIfIdle() {
	if j.isIdle() {
		close(j.done)
	}
}

// runBatch turns a panic into an error, since no caller can recover from one on this goroutine.
func (j *job) runBatch(batch int) (err error) {
	if err := j.ctx.Err(); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a local model failed: %v", cause)
		}
	}()
	return j.run(batch)
}
