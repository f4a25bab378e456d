package collection

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/text/passage"
)

const (
	// claimLifetime is how long a claim holds off other nodes, unless its node dies first. A batch takes seconds.
	claimLifetime = 2 * time.Minute
	// A vector's time of use is rewritten only after renewAfter, and it is deleted after maxUnused.
	renewAfter = 7 * 24 * time.Hour
	maxUnused  = 30 * 24 * time.Hour

	// rowsPerStatement is small because a connection keeps a statement for each number of rows.
	rowsPerStatement = 32
	pruneBatch       = 200
)

// Vectors is the index.VectorStore of a database. It writes outside PostgreSQL's
// writer lock, and always in the order of the passages, so that two nodes do not deadlock.
type Vectors struct {
	db *store.DB
}

// NewVectors returns the vectors in a database.
func NewVectors(db *store.DB) *Vectors {
	return &Vectors{db: db}
}

// Load implements index.VectorStore.
func (v *Vectors) Load(ctx context.Context, embedder string, ids []passage.ID) (index.Vectors, error) {
	type row struct{ id, vector []byte }
	vectors := index.Vectors{}
	for _, chunk := range inChunks(ids) {
		rows, err := store.All(v.db.Reader(ctx), func(r *row) []any { return []any{&r.id, &r.vector} },
			`SELECT passage, vector FROM vectors
			 WHERE embedder = $1 AND length(vector) = $2 AND passage IN `+store.Tuples(3, 1, len(chunk)),
			withIDs(chunk, embedder, index.VectorBytes)...)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			vectors[passage.ID(r.id)] = r.vector
		}
	}
	return vectors, nil
}

// Claim implements index.VectorStore. A claim is a row without a vector, or with one that is damaged.
func (v *Vectors) Claim(ctx context.Context, embedder string, ids []passage.ID) ([]passage.ID, error) {
	liveNodes, err := v.db.LiveNodes(ctx)
	if err != nil {
		return nil, err
	}
	var claimed []passage.ID
	err = v.db.WriteUnlocked(ctx, func(tx *store.Tx) error {
		claimed = nil
		for _, chunk := range inChunks(ids) {
			won, err := v.claim(tx, embedder, chunk, liveNodes)
			if err != nil {
				return err
			}
			for _, id := range won {
				claimed = append(claimed, passage.ID(id))
			}
		}
		return nil
	})
	return claimed, err
}

func (v *Vectors) claim(tx *store.Tx, embedder string, ids []passage.ID, liveNodes []string) ([][]byte, error) {
	// This node is among the live ones even before its first heartbeat, so the list is never empty.
	args := []any{v.db.Node(), tx.Now.Add(-claimLifetime), index.VectorBytes}
	for _, node := range append(liveNodes, v.db.Node()) {
		args = append(args, node)
	}
	nodeList := store.Tuples(4, 1, len(liveNodes)+1)
	rows := store.Tuples(len(args)+1, len(ids), 4)
	for _, id := range ids {
		args = append(args, embedder, id[:], v.db.Node(), tx.Now)
	}
	return store.Values[[]byte](tx,
		`INSERT INTO vectors (embedder, passage, claimed_by, used_at) VALUES `+rows+`
		 ON CONFLICT (embedder, passage) DO UPDATE
		 SET vector = NULL, claimed_by = excluded.claimed_by, used_at = excluded.used_at
		 WHERE length(vectors.vector) <> $3
		 OR vectors.claimed_by = $1
		 OR vectors.claimed_by NOT IN `+nodeList+`
		 OR vectors.claimed_by IS NOT NULL AND vectors.used_at < $2
		 RETURNING passage`, args...)
}

// Release implements index.VectorStore.
func (v *Vectors) Release(ctx context.Context, embedder string, ids []passage.ID) error {
	return v.writeChunks(ctx, ids, func(tx *store.Tx, chunk []passage.ID) error {
		return tx.Exec(
			`DELETE FROM vectors WHERE embedder = $1 AND claimed_by = $2 AND passage IN `+store.Tuples(3, 1, len(chunk)),
			withIDs(chunk, embedder, v.db.Node())...)
	})
}

// Save implements index.VectorStore.
func (v *Vectors) Save(ctx context.Context, embedder string, vectors index.Vectors) error {
	ids := slices.Collect(maps.Keys(vectors))
	return v.writeChunks(ctx, ids, func(tx *store.Tx, chunk []passage.ID) error {
		var args []any
		for _, id := range chunk {
			args = append(args, embedder, id[:], vectors[id], tx.Now)
		}
		return tx.Exec(
			`INSERT INTO vectors (embedder, passage, vector, used_at) VALUES `+store.Tuples(1, len(chunk), 4)+`
			 ON CONFLICT (embedder, passage) DO UPDATE
			 SET vector = excluded.vector, claimed_by = NULL, used_at = excluded.used_at`, args...)
	})
}

// Renew implements index.VectorStore.
func (v *Vectors) Renew(ctx context.Context, embedder string, ids []passage.ID) ([]passage.ID, error) {
	var missing, due []passage.ID
	dueBefore := v.db.Now().Add(-renewAfter)
	for _, chunk := range inChunks(ids) {
		usedAt, err := v.timesOfUse(ctx, embedder, chunk)
		if err != nil {
			return nil, err
		}
		for _, id := range chunk {
			if at, isStored := usedAt[id]; !isStored {
				missing = append(missing, id)
			} else if at < dueBefore {
				due = append(due, id)
			}
		}
	}
	return missing, v.writeChunks(ctx, due, func(tx *store.Tx, chunk []passage.ID) error {
		return tx.Exec(
			`UPDATE vectors SET used_at = $2 WHERE embedder = $1 AND passage IN `+store.Tuples(3, 1, len(chunk)),
			withIDs(chunk, embedder, tx.Now)...)
	})
}

func (v *Vectors) timesOfUse(
	ctx context.Context, embedder string, ids []passage.ID,
) (map[passage.ID]timeutil.Time, error) {
	type row struct {
		id     []byte
		usedAt timeutil.Time
	}
	rows, err := store.All(v.db.Reader(ctx), func(r *row) []any { return []any{&r.id, &r.usedAt} },
		`SELECT passage, used_at FROM vectors
		 WHERE embedder = $1 AND vector IS NOT NULL AND passage IN `+store.Tuples(2, 1, len(ids)),
		withIDs(ids, embedder)...)
	usedAt := map[passage.ID]timeutil.Time{}
	for _, r := range rows {
		usedAt[passage.ID(r.id)] = r.usedAt
	}
	return usedAt, err
}

// Prune deletes the vectors and claims that no node has used for a month.
func (v *Vectors) Prune(ctx context.Context) error {
	cutoff := v.db.Now().Add(-maxUnused)
	for {
		// Reading first spares a write to every server that has nothing to prune.
		isDue, err := store.Value[bool](v.db.Reader(ctx),
			`SELECT EXISTS (SELECT 1 FROM vectors WHERE used_at < $1)`, cutoff)
		if err == nil && isDue {
			err = v.db.WriteUnlocked(ctx, func(tx *store.Tx) error {
				return tx.Exec(`DELETE FROM vectors WHERE used_at < $1 AND (embedder, passage) IN
					(SELECT embedder, passage FROM vectors WHERE used_at < $1 LIMIT $2)`, cutoff, pruneBatch)
			})
		}
		if err != nil {
			return fmt.Errorf("pruning vectors: %w", err)
		}
		if !isDue {
			return nil
		}
	}
}

// writeChunks calls write for each chunk of the passages, all in one transaction.
func (v *Vectors) writeChunks(ctx context.Context, ids []passage.ID, write func(*store.Tx, []passage.ID) error) error {
	if len(ids) == 0 {
		return nil
	}
	return v.db.WriteUnlocked(ctx, func(tx *store.Tx) error {
		for _, chunk := range inChunks(ids) {
			if err := write(tx, chunk); err != nil {
				return err
			}
		}
		return nil
	})
}

// inChunks sorts passages, and cuts them into chunks for one statement each.
func inChunks(ids []passage.ID) [][]passage.ID {
	sorted := slices.SortedFunc(slices.Values(ids), func(a, b passage.ID) int { return bytes.Compare(a[:], b[:]) })
	return slices.Collect(slices.Chunk(sorted, rowsPerStatement))
}

// withIDs returns a statement's arguments: the first ones, and then the passages.
func withIDs(ids []passage.ID, first ...any) []any {
	for _, id := range ids {
		first = append(first, id[:])
	}
	return first
}
