package hub

import (
	"context"
	"errors"
	"sync"
	"time"

	"krawl/internal/platform/timeutil"
)

// maxRetryWait bounds the wait between tries, which doubles after each failure.
const maxRetryWait = 15 * time.Minute

var errClosed = &failure{cause: errors.New("the process is stopping")}

// downloads runs a folder's downloads in the background, each until it succeeds.
// Callers wait only for a download's first try, and after that get its last failure at once.
type downloads struct {
	folder  *Folder
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu     sync.Mutex
	active map[string]*download // by repository
	logged map[string]bool      // the causes that the log has told of, since nothing was last under way
}

type download struct {
	tried  chan struct{} // closed when the first try has ended
	failed *failure      // of the last try
}

func newDownloads(folder *Folder) *downloads {
	ctx, cancel := context.WithCancel(context.Background())
	return &downloads{
		folder: folder,
		ctx:    ctx,
		cancel: cancel,
		active: map[string]*download{},
		logged: map[string]bool{},
	}
}

func (d *downloads) close() {
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.running.Wait()
}

// wait returns the outcome of a download's first try. If ctx ends, the download goes on.
func (d *downloads) wait(ctx context.Context, current *download) error {
	select {
	case <-current.tried:
	case <-ctx.Done():
		return ctx.Err()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if current.failed != nil {
		return current.failed
	}
	return nil
}

// start begins a model's download unless it is under way. It returns an error if that is not worth waiting for.
func (d *downloads) start(model Model) (*download, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ctx.Err() != nil {
		return nil, errClosed
	}
	current := d.active[model.Repository]
	if current == nil {
		current = &download{tried: make(chan struct{})}
		d.active[model.Repository] = current
		d.running.Go(func() { d.run(model, current) })
	}
	if current.failed != nil {
		return nil, current.failed
	}
	// A hub that another model cannot reach would only make the caller wait for the same timeout.
	for _, other := range d.active {
		if other.failed != nil && errors.Is(other.failed, errUnreachable) {
			return nil, other.failed
		}
	}
	return current, nil
}

func (d *downloads) run(model Model, current *download) {
	endFirstTry := sync.OnceFunc(func() { close(current.tried) })
	for wait := d.folder.config.RetryWait; ; wait = min(2*wait, maxRetryWait) {
		failed := d.try(model)
		d.record(model, current, failed)
		endFirstTry()
		if failed == nil {
			return
		}
		if err := timeutil.Sleep(d.ctx, max(wait, min(failed.retryAfter, maxRetryWait))); err != nil {
			return
		}
	}
}

func (d *downloads) try(model Model) *failure {
	err := d.folder.Pull(d.ctx, model)
	switch {
	case err == nil:
		return nil
	case d.ctx.Err() != nil:
		return errClosed
	default:
		return asFailure(err)
	}
}

// record stores the outcome of a try. It logs each cause of failure once.
func (d *downloads) record(model Model, current *download, failed *failure) {
	d.mu.Lock()
	defer d.mu.Unlock()
	current.failed = failed
	if failed == nil {
		delete(d.active, model.Repository)
		if len(d.active) == 0 {
			clear(d.logged)
		}
		return
	}
	cause := failed.cause.Error()
	if failed == errClosed || d.logged[cause] {
		return
	}
	d.logged[cause] = true
	d.folder.config.Log.Warn("a model could not be downloaded, so work goes on by words until a later try succeeds",
		"model", model.Name(), "error", failed)
}

// state returns Downloading or Failed for a download that is under way.
func (d *downloads) state(model Model) (state State, underWay bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	current := d.active[model.Repository]
	if current != nil && current.failed != nil {
		return Failed, true
	}
	return Downloading, current != nil
}
