package collection_test

import (
	"bytes"
	"database/sql"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
	"krawl/internal/text/passage"
)

const (
	postgresVariable = "KRAWL_TEST_POSTGRES"
	embedder         = "model@1"
	day              = 24 * time.Hour
)

var quiet = slog.New(slog.DiscardHandler)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cluster is an empty database, on the PostgreSQL server that postgresVariable names or else in SQLite.
type cluster struct {
	t       *testing.T
	address string
	ahead   atomic.Int64 // of the system's clock
}

func newCluster(t *testing.T) *cluster {
	server := os.Getenv(postgresVariable)
	if server == "" {
		return &cluster{t: t, address: filepath.Join(t.TempDir(), "krawl.db")}
	}
	admin, err := sql.Open("pgx", server)
	must(t, err)
	schema := "test_" + strings.ReplaceAll(store.NewID(), "-", "")
	_, err = admin.Exec(`CREATE SCHEMA ` + schema)
	must(t, err)
	t.Cleanup(func() {
		_, _ = admin.Exec(`DROP SCHEMA ` + schema + ` CASCADE`)
		_ = admin.Close()
	})
	address, err := url.Parse(server)
	must(t, err)
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return &cluster{t: t, address: address.String()}
}

func newPostgresCluster(t *testing.T) *cluster {
	if os.Getenv(postgresVariable) == "" {
		t.Skip(postgresVariable + " is not set")
	}
	return newCluster(t)
}

func (c *cluster) pass(duration time.Duration) { c.ahead.Add(int64(duration)) }

func (c *cluster) startNode() *store.DB {
	clock := func() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }
	db, err := store.OpenServer(c.t.Context(), c.address, clock, quiet)
	must(c.t, err)
	c.t.Cleanup(func() { _ = db.Close() })
	must(c.t, db.Heartbeat(c.t.Context()))
	return db
}

// passages returns the IDs with the numbers from first up to end.
func passages(first, end byte) []passage.ID {
	var ids []passage.ID
	for n := first; n < end; n++ {
		ids = append(ids, passage.ID{n})
	}
	return ids
}

func vectorsFor(ids []passage.ID) index.Vectors {
	vectors := index.Vectors{}
	for _, id := range ids {
		vectors[id] = bytes.Repeat(id[:1], index.VectorBytes)
	}
	return vectors
}

func wantClaimed(t *testing.T, vectors *collection.Vectors, when string, want int) {
	t.Helper()
	claimed, err := vectors.Claim(t.Context(), embedder, passages(0, 70))
	must(t, err)
	if len(claimed) != want {
		t.Errorf("%s, %d passages were claimed, want %d", when, len(claimed), want)
	}
}

func wantStored(t *testing.T, vectors *collection.Vectors, embedder string, want []passage.ID) {
	t.Helper()
	stored, err := vectors.Load(t.Context(), embedder, passages(0, 70))
	must(t, err)
	for id, vector := range vectorsFor(want) {
		if !bytes.Equal(stored[id], vector) {
			t.Errorf("passage %d has the vector %.8x", id[0], stored[id])
		}
	}
	if len(stored) != len(want) {
		t.Errorf("%s has %d vectors, want %d", embedder, len(stored), len(want))
	}
}

func TestASavedVectorIsLoadedAndNeverClaimed(t *testing.T) {
	c := newCluster(t)
	vectors := collection.NewVectors(c.startNode())
	wantClaimed(t, vectors, "at first", 70)
	wantStored(t, vectors, embedder, nil)

	must(t, vectors.Save(t.Context(), embedder, vectorsFor(passages(0, 40))))
	must(t, vectors.Release(t.Context(), embedder, passages(0, 70)))
	c.pass(day)
	wantClaimed(t, vectors, "after a save", 30)
	wantStored(t, vectors, embedder, passages(0, 40))
	wantStored(t, vectors, "model@2", nil)

	must(t, vectors.Save(t.Context(), embedder, index.Vectors{{39}: []byte("cut short")}))
	wantStored(t, vectors, embedder, passages(0, 39))
	wantClaimed(t, vectors, "with a damaged vector", 31)
}

func TestARestartDoesNotWaitForItsOldClaims(t *testing.T) {
	c := newCluster(t)
	first := c.startNode()
	wantClaimed(t, collection.NewVectors(first), "at first", 70)
	must(t, first.RemoveNode(t.Context()))
	must(t, first.Close())
	wantClaimed(t, collection.NewVectors(c.startNode()), "after a restart", 70)
}

func TestAClaimHoldsOffOtherNodesForAWhile(t *testing.T) {
	c := newPostgresCluster(t)
	first := collection.NewVectors(c.startNode())
	second := collection.NewVectors(c.startNode())
	wantClaimed(t, first, "at first", 70)
	wantClaimed(t, second, "while another node has them", 0)
	must(t, first.Release(t.Context(), embedder, passages(0, 10)))
	wantClaimed(t, second, "after a release", 10)
	c.pass(time.Hour)
	wantClaimed(t, second, "after an hour", 70)
}

func TestVectorsThatNobodyRenewsArePruned(t *testing.T) {
	c := newCluster(t)
	vectors := collection.NewVectors(c.startNode())
	must(t, vectors.Save(t.Context(), embedder, vectorsFor(passages(0, 250))))
	c.pass(20 * day)
	missing, err := vectors.Renew(t.Context(), embedder, append(passages(0, 40), passage.ID{255}))
	must(t, err)
	if len(missing) != 1 || missing[0] != (passage.ID{255}) {
		t.Errorf("%x are missing", missing)
	}
	must(t, vectors.Prune(t.Context()))
	wantStored(t, vectors, embedder, passages(0, 70))
	c.pass(20 * day)
	must(t, vectors.Prune(t.Context()))
	wantStored(t, vectors, embedder, passages(0, 40))
}
