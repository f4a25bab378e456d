package collection

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

const (
	// followPeriod is how often the collections are listed though no change was signalled.
	followPeriod = time.Minute
	// followPause gathers the changes of a burst of uploads.
	followPause = 200 * time.Millisecond
)

// Follow keeps this node's indexes in line with the uploaded collections until ctx ends. A search
// does not depend on it, and only has less to wait for.
func (s *Service) Follow(ctx context.Context) {
	changed, stop := s.db.Watch(changesTopic)
	defer stop()
	indexed := map[string]int64{}
	known := s.docs.CachedIDs()
	for ctx.Err() == nil {
		if err := s.indexChanged(ctx, known, indexed); err != nil && ctx.Err() == nil {
			s.log.Error("indexing the uploads failed", "error", err)
		}
		_ = timeutil.Sleep(ctx, followPause)
		select {
		case <-changed:
		case <-time.After(followPeriod):
		case <-ctx.Done():
		}
		known = s.docs.StoredIDs()
	}
}

// indexChanged drops those of the known indexes whose collections are gone, and refreshes each that has
// another version than in indexed. An Attachment is indexed only by the node that reads it.
func (s *Service) indexChanged(ctx context.Context, known []string, indexed map[string]int64) error {
	records, err := store.All(s.db.Reader(ctx), (*record).fields, selectCollection)
	if err != nil {
		return err
	}
	exists := map[string]bool{}
	for _, r := range records {
		exists[r.id] = true
	}
	for _, id := range known {
		if isCollection := uuid.Validate(id) == nil; isCollection && !exists[id] {
			s.docs.Drop(id)
			delete(indexed, id)
		}
	}
	var errs []error
	for _, r := range records {
		if r.name == nil || indexed[r.id] == r.version {
			continue
		}
		err := s.docs.Of(nil, s.uploaded(r).Stored).RefreshStored(ctx)
		if err == nil {
			indexed[r.id] = r.version
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
