package index

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"krawl/internal/text/document"
)

const (
	// maxIndexers bounds the goroutines that read files during a refresh.
	maxIndexers = 4
	// slowWalk is the cost from which a walk is left to Run, so that no question waits for it.
	slowWalk = 100 * time.Millisecond
)

// Refresh brings the index's words in line with the folders, reading only the files
// that were added or changed. Searches go on meanwhile. A folder that cannot be
// listed is an error, and counts as empty; the others are indexed all the same.
func (d *Docs) Refresh(ctx context.Context) error {
	if err := d.refreshLock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.refreshLock.Release(1)
	return d.refresh(ctx)
}

// RefreshIfDue does a Refresh, unless walking the folders has lately taken more than about a twentieth
// of the time. It then returns the error of the last one. Concurrent callers share one walk.
func (d *Docs) RefreshIfDue(ctx context.Context) error {
	asked := time.Now()
	if !d.walks.due(asked) {
		return d.lastRefreshError()
	}
	if d.isRunning.Load() && d.walks.cost() >= slowWalk {
		d.walkWanted.raise()
		return d.lastRefreshError()
	}
	if err := d.refreshLock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.refreshLock.Release(1)
	if !d.walks.due(asked) {
		return d.lastRefreshError() // another caller walked meanwhile
	}
	return d.refresh(ctx)
}

func (d *Docs) lastRefreshError() error {
	if err := d.refreshErr.Load(); err != nil {
		return *err
	}
	return nil
}

// refresh does the work of Refresh. The caller holds refreshLock.
func (d *Docs) refresh(ctx context.Context) error {
	start := time.Now()
	var cost time.Duration
	var errs []error
	for _, f := range d.folders {
		walkCost, err := d.refreshFolder(ctx, f)
		for attempt := 0; attempt < maxReplacements && errors.Is(err, errReplaced); attempt++ {
			walkCost, err = d.refreshFolder(ctx, f)
		}
		cost += walkCost
		errs = append(errs, err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	err := errors.Join(errs...)
	d.refreshErr.Store(&err)
	d.walks.record(start, cost)
	d.markReady()
	// There may be passages to embed even if nothing had changed, since other processes add them too.
	for _, e := range d.families {
		e.workWanted.raise()
	}
	return err
}

// refreshFolder brings one index up to date, and returns what its walk is to be charged.
func (d *Docs) refreshFolder(ctx context.Context, f *folder) (time.Duration, error) {
	start := time.Now()
	generation := f.storage.generation()
	batch := &batch{storage: f.storage}
	indexers, walkCtx := errgroup.WithContext(ctx)
	indexers.SetLimit(min(runtime.GOMAXPROCS(0), maxIndexers))
	w := &walker{folder: f, isFirst: !d.Ready(), onChange: func(change fileChange) {
		indexers.Go(func() error { return d.apply(walkCtx, change, batch) })
	}}
	walkErr := w.walk(walkCtx)
	err := errors.Join(indexers.Wait(), walkErr)
	if err == nil {
		err = batch.flush(ctx)
	}
	cost := min(time.Since(start), time.Duration(w.files+10)*maxFileCost)
	if errors.Is(err, errReplaced) {
		return 0, err
	}
	// What the index holds is searched even if it could not be brought up to date.
	if err := cmp.Or(err, f.updateSummary(ctx, batch.hasWritten)); err != nil {
		return 0, err
	}
	// A server leaves scrubbing to Run, so that no question waits for it.
	if !d.isRunning.Load() {
		if err := f.scrubIfDue(ctx); err != nil {
			return 0, err
		}
	}
	if err := f.storage.markFilled(generation); err != nil {
		return 0, err
	}
	return cost, w.rootErr
}

// updateSummary reads a folder's totals.
func (f *folder) updateSummary(ctx context.Context, hasWritten bool) error {
	return f.storage.read(ctx, func(c *conn) error {
		now, err := readTotals(c)
		if err != nil {
			return err
		}
		// Another process may have written what this one then found unchanged.
		if hasWritten || f.summary.Load().totals != *now {
			f.summary.Store(&summary{totals: *now})
		}
		return nil
	})
}

// apply reads a file that has changed, and adds the outcome to a batch.
func (d *Docs) apply(ctx context.Context, change fileChange, batch *batch) error {
	if change.isGone {
		return batch.add(ctx, &record{file: change.file, isGone: true})
	}
	// The permit also covers the record, since a large one is written before add returns.
	var permit document.Permit
	defer permit.Release()
	r := &record{file: change.file, state: fileState{version: change.version}}
	cause := change.skipCause
	if cause == nil {
		change.version.waitUntilSettled(ctx)
		r.doc, cause = readDocument(ctx, change.file, change.version.size, &permit)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if cause != nil {
		r.state = skippedState(change.version, cause)
		if r.state == change.known {
			return nil
		}
		d.logSkip(change.file, cause)
	}
	return batch.add(ctx, r)
}

// skippedState is what is remembered of a file that is not indexed, so that it is logged only once.
func skippedState(version fileVersion, cause error) fileState {
	if errors.As(cause, new(syscall.Errno)) {
		// A system error may pass. No file has this version, so the next refresh tries again.
		version = fileVersion{size: -1}
	}
	return fileState{version: version, skipReason: cause.Error()}
}

func (d *Docs) logSkip(f file, cause error) {
	isExpected := isBlank(cause) || errors.Is(cause, errUnsupported) || errors.Is(cause, errLinkedFolder)
	if isExpected {
		d.log.Debug("skipped a document", "url", f.url(), "reason", cause.Error())
		return
	}
	d.log.Warn("skipped a document", "url", f.url(), "reason", cause.Error())
}
