package index

import (
	"context"
	"errors"
	"sync"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/platform/timeutil"
)

const (
	// Run walks the folders after leastWalkPause, or after idleWalkRatio times what the last walk cost.
	leastWalkPause = 2 * time.Second
	idleWalkRatio  = 100

	// The pause after a failure to embed doubles from the first to the longest.
	firstRetryPause   = time.Second
	longestRetryPause = 5 * time.Minute

	upkeepPeriod = time.Hour
)

// Run does a server's background work until ctx ends. It follows the folders, and embeds the passages
// that lack a vector while no other work wants the cores. The families do not wait for each other.
func (d *Docs) Run(ctx context.Context) {
	d.isRunning.Store(true)
	defer d.isRunning.Store(false)
	var group sync.WaitGroup
	group.Go(func() { d.follow(ctx) })
	group.Go(func() { d.tendCache(ctx) })
	for _, e := range d.families {
		group.Go(func() { e.run(ctx) })
	}
	group.Wait()
}

func (d *Docs) follow(ctx context.Context) {
	logged := ""
	for {
		err := d.Refresh(ctx)
		for _, f := range d.folders {
			err = errors.Join(err, f.scrubIfDue(ctx))
		}
		err = errors.Join(err, d.scrubStored(ctx))
		if ctx.Err() != nil || errors.Is(err, errClosed) {
			return
		}
		if err == nil {
			logged = ""
		} else if err.Error() != logged {
			logged = err.Error()
			d.log.Error("indexing the documents failed", "error", err)
		}
		d.walkWanted.clear()
		d.walkWanted.wait(ctx, max(leastWalkPause, idleWalkRatio*d.walks.cost()))
	}
}

// tendCache keeps this server's indexes from being removed after a crash, and removes unwanted ones.
func (d *Docs) tendCache(ctx context.Context) {
	for timeutil.Sleep(ctx, upkeepPeriod) == nil {
		_ = d.cache.locked(func() error { // Open has logged a cache folder that is of no use
			for _, f := range d.folders {
				d.cache.file(f.path).markUsed()
			}
			d.cache.removeUnwanted()
			return nil
		})
	}
}

// run embeds what is pending, whenever there may be some.
func (e *familyEmbedder) run(ctx context.Context) {
	if e.docs.modelsAreOff() || e.docs.waitUntilReady(ctx) != nil {
		return
	}
	pause := firstRetryPause
	for {
		e.workWanted.clear()
		err := e.embedInBackground(ctx)
		switch {
		case ctx.Err() != nil || errors.Is(err, infer.ErrOff) || errors.Is(err, errClosed):
			return
		case err == nil:
			pause = firstRetryPause
			e.workWanted.wait(ctx, upkeepPeriod)
		default:
			if pause == firstRetryPause {
				e.docs.log.Warn("documents are found by their words alone until they can be embedded", "error", err)
			}
			_ = timeutil.Sleep(ctx, pause)
			pause = min(2*pause, longestRetryPause)
		}
	}
}

// signal wakes one goroutine, now or when it next waits.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) clear() {
	select {
	case <-s:
	default:
	}
}

// wait returns when the signal is raised, the time has passed or ctx ends.
func (s signal) wait(ctx context.Context, limit time.Duration) {
	select {
	case <-s:
	case <-time.After(limit):
	case <-ctx.Done():
	}
}
