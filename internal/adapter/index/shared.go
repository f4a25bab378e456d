package index

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/passage"
)

const (
	// storeTimeout bounds each call to a VectorStore, since the index can do without it.
	storeTimeout = 10 * time.Second
	// renewalBatch is the number of vectors in one call to Renew.
	renewalBatch = 500
)

// Vectors holds vectors of VectorBytes each, by their passages.
type Vectors map[passage.ID][]byte

// VectorStore keeps vectors for all nodes, so that a passage is embedded only once. An embedder is given by its ID.
type VectorStore interface {
	// Load returns those of the vectors that it has.
	Load(ctx context.Context, embedder string, ids []passage.ID) (Vectors, error)
	// Claim returns those of the passages that have no vector and that no other node is
	// embedding. They are this node's until it saves or releases them, or stops.
	Claim(ctx context.Context, embedder string, ids []passage.ID) ([]passage.ID, error)
	// Release gives up the claims on these passages.
	Release(ctx context.Context, embedder string, ids []passage.ID) error
	// Save stores vectors, whether or not they were claimed.
	Save(ctx context.Context, embedder string, vectors Vectors) error
	// Renew records that vectors are still in use, and returns the passages for which it has none.
	Renew(ctx context.Context, embedder string, ids []passage.ID) (missing []passage.ID, err error)
}

// ShareVectors makes the index look for vectors in a store, and put there those that it makes.
// It must be called before any other method.
func (d *Docs) ShareVectors(store VectorStore) {
	d.shared.store = store
}

// sharedVectors is a VectorStore whose failures cost only repeated work.
type sharedVectors struct {
	store     VectorStore // nil if there is none
	log       *slog.Logger
	isFailing atomic.Bool
}

// getOrMake returns the vectors of passages, less those that another node is making.
func (s *sharedVectors) getOrMake(
	ctx context.Context, embedder string, ids []passage.ID, embed func([]passage.ID) (Vectors, error),
) (Vectors, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if s.store == nil {
		return embed(ids)
	}
	vectors := Vectors{}
	var claimed []passage.ID
	isReachable := s.try(ctx, func(ctx context.Context) error {
		stored, err := s.store.Load(ctx, embedder, ids)
		if err != nil {
			return err
		}
		maps.Copy(vectors, stored)
		ids = slices.DeleteFunc(ids, func(id passage.ID) bool { return stored[id] != nil })
		if len(ids) > 0 {
			claimed, err = s.store.Claim(ctx, embedder, ids)
		}
		return err
	})
	if !isReachable {
		claimed = ids
	}
	if len(claimed) == 0 {
		return vectors, nil
	}

	made, err := embed(claimed)
	if isReachable {
		s.try(ctx, func(ctx context.Context) error {
			if err != nil {
				return s.store.Release(ctx, embedder, claimed)
			}
			return s.store.Save(ctx, embedder, made)
		})
	}
	maps.Copy(vectors, made)
	return vectors, err
}

// try reports whether a call to the store succeeded, and logs the first of a series of failures.
// The call outlives ctx, so that no claim is left behind.
func (s *sharedVectors) try(ctx context.Context, call func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	err := call(ctx)
	wasFailing := s.isFailing.Swap(err != nil)
	if err != nil && !wasFailing {
		s.log.Warn("vectors cannot be shared through the database, so this node makes its own", "error", err)
	}
	return err == nil
}

// RenewSharedVectors renews the index's vectors in the VectorStore, and saves those that it lacks.
func (d *Docs) RenewSharedVectors(ctx context.Context) error {
	if d.shared.store == nil || d.modelsAreOff() {
		return nil
	}
	for _, f := range slices.Concat(d.folders, d.stored.all()) {
		for family := range infer.Families {
			err := d.scopeOf(f).whenReady(ctx, func() error { return f.renewVectors(ctx, family, d.shared.store) })
			if err != nil && !errors.Is(err, errClosed) {
				return err
			}
		}
	}
	return nil
}

// sharedName returns the name that a folder's vectors have in the VectorStore. Stored documents share theirs with
// no others, since the speed of indexing would tell their owner which passages another has.
func (f *folder) sharedName(embedder string) string {
	if f.stored == nil {
		return embedder
	}
	return f.stored.id + "/" + embedder
}

func (f *folder) renewVectors(ctx context.Context, family infer.Family, store VectorStore) error {
	var after passage.ID
	for {
		embedder, ids, err := f.vectorIDsAfter(ctx, family, after)
		if err != nil || len(ids) == 0 {
			return err
		}
		after = ids[len(ids)-1]
		missing, err := store.Renew(ctx, f.sharedName(embedder), ids)
		if err != nil {
			return err
		}
		vectors := Vectors{}
		if err := f.copyVectors(ctx, family, embedder, missing, vectors); err != nil {
			return err
		}
		if len(vectors) == 0 {
			continue
		}
		if err := store.Save(ctx, f.sharedName(embedder), vectors); err != nil {
			return err
		}
	}
}

// vectorIDsAfter returns the next passages that have a vector, in order, and the embedder that made those.
func (f *folder) vectorIDsAfter(
	ctx context.Context, family infer.Family, after passage.ID,
) (embedder string, ids []passage.ID, err error) {
	err = f.read(ctx, func(c *conn) (err error) {
		embedder, err = embedderOf(c, family)
		if err != nil {
			return err
		}
		hashes, err := values[[]byte](c,
			`SELECT hash FROM vectors WHERE family = ? AND hash > ? ORDER BY hash LIMIT 0 + ?`,
			family, after[:], renewalBatch)
		ids = make([]passage.ID, len(hashes))
		for i, hash := range hashes {
			copy(ids[i][:], hash)
		}
		return err
	})
	return embedder, ids, err
}
