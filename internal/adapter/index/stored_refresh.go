package index

import (
	"context"
	"errors"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"krawl/internal/text/document"
)

// RefreshStored brings the words of its Stored sets in line with them.
func (s *Scope) RefreshStored(ctx context.Context) error {
	for _, f := range s.folders {
		if f.stored == nil {
			continue
		}
		err := s.docs.refreshStored(ctx, f)
		for attempt := 0; attempt < maxReplacements && errors.Is(err, errReplaced); attempt++ {
			err = s.docs.refreshStored(ctx, f)
		}
		if err != nil && !errors.Is(err, errClosed) {
			return err
		}
	}
	return nil
}

// isBehind reports whether Stored documents are known to have changed since they were indexed.
func (f *folder) isBehind() bool {
	if f.stored == nil {
		return false
	}
	indexed := f.stored.indexed.Load()
	return indexed == nil || indexed.version < f.stored.wanted.Load()
}

func (f *folder) wantedState() indexedState {
	return indexedState{
		version:     f.stored.wanted.Load(),
		generation:  f.storage.generation(),
		suspensions: f.storage.suspensions.Load(),
	}
}

func (d *Docs) refreshStored(ctx context.Context, f *folder) error {
	if err := f.stored.refreshLock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.stored.refreshLock.Release(1)
	wanted := f.wantedState()
	if indexed := f.stored.indexed.Load(); indexed != nil && *indexed == wanted && wanted.version > 0 {
		return nil
	}

	batch := &batch{storage: f.storage}
	if err := d.applyStored(ctx, f, batch); err != nil {
		return err
	}
	if err := f.updateSummary(ctx, batch.hasWritten); err != nil {
		return err
	}
	if err := f.storage.markFilled(wanted.generation); err != nil {
		return err
	}
	f.stored.indexed.Store(&wanted)
	f.stored.mayNeedScrub.Store(true)
	f.notePending()
	for _, e := range d.families {
		e.workWanted.raise()
	}
	return nil
}

// applyStored writes each difference. It reads the index first, so that what another process
// has just added there is in the list too.
func (d *Docs) applyStored(ctx context.Context, f *folder, batch *batch) error {
	known, err := f.knownFiles(ctx, "")
	if err != nil {
		return err
	}
	entries, err := f.stored.documents.List(ctx)
	if err != nil {
		return err
	}
	indexers, indexCtx := errgroup.WithContext(ctx)
	indexers.SetLimit(min(max(runtime.GOMAXPROCS(0)-1, 1), maxIndexers)) // one core is left to requests
	for _, entry := range entries {
		if known[entry.Path].version != entry.version() {
			indexers.Go(func() error { return indexEntry(indexCtx, f.file(entry.Path), entry, batch) })
		}
		delete(known, entry.Path)
	}
	if err := indexers.Wait(); err != nil {
		return err
	}
	for path := range known {
		if err := batch.add(ctx, &record{file: f.file(path), isGone: true}); err != nil {
			return err
		}
	}
	return batch.flush(ctx)
}

func indexEntry(ctx context.Context, f file, entry Entry, batch *batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var permit document.Permit
	defer permit.Release()
	r := &record{file: f, state: fileState{version: entry.version()}}
	original, err := f.folder.stored.documents.Read(ctx, entry, ReadOptions{Permit: &permit})
	switch {
	case err == nil:
		r.doc, err = splitDocument(f, original.Document)
	case errors.Is(err, ErrGone):
		r.isGone = true
	case !errors.As(err, new(*UnreadableError)):
		return err
	}
	// Only a part of a long file can be blank, which is no loss.
	if err != nil && !isBlank(err) {
		r.state.skipReason = err.Error()
	}
	return batch.add(ctx, r)
}

// scrubStored is scrubIfDue for the Stored sets that may have lost documents.
func (d *Docs) scrubStored(ctx context.Context) error {
	for _, f := range d.stored.all() {
		if !f.stored.mayNeedScrub.Load() || !f.scrubs.due(time.Now()) {
			continue
		}
		f.stored.mayNeedScrub.Store(false)
		if err := f.scrubIfDue(ctx); err != nil && !errors.Is(err, errClosed) {
			return err
		}
	}
	return nil
}
