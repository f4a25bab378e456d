package collection_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/engine/research"
	"krawl/internal/platform/metrics"
	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
)

// countingModels is a Provider, and its own Embedder, that counts the texts that it embeds.
type countingModels struct {
	infer.Off
	texts       atomic.Int64
	beforeFirst func() // is called before the first batch
}

func (m *countingModels) Embedder(context.Context, infer.Family) (infer.Embedder, error) {
	return m, nil
}

func (m *countingModels) ID() string { return embedder }

func (m *countingModels) Embed(_ context.Context, texts []string) ([][]float32, error) {
	isFirst := m.texts.Add(int64(len(texts))) == int64(len(texts))
	if isFirst && m.beforeFirst != nil {
		m.beforeFirst()
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = make([]float32, infer.Dimensions)
		vectors[i][len(text)%infer.Dimensions] = 1
	}
	return vectors, nil
}

func newFolder(t *testing.T, passages int) string {
	var text strings.Builder
	for i := range passages {
		fmt.Fprintf(&text, "# Part %d\n\nThe otters swim in the river.\n\n", i)
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a.md"), []byte(text.String()), 0o644))
	return dir
}

// node is a server's index, with an empty cache folder.
type node struct {
	t       *testing.T
	docs    *index.Docs
	models  *countingModels
	service *collection.Service
}

func newNode(t *testing.T, folder string) *node {
	models := &countingModels{}
	docs, err := index.Open(index.Config{Folders: []string{folder}, CacheDir: t.TempDir(), Models: models, Log: quiet})
	must(t, err)
	t.Cleanup(func() { must(t, docs.Close()) })
	return &node{t: t, docs: docs, models: models}
}

func (n *node) connect(db *store.DB) *node {
	n.service = collection.New(collection.Deps{DB: db, Engine: &research.Engine{Docs: n.docs}, Metrics: metrics.New()})
	return n
}

// embed gives every passage its vector, and returns how many the node has made itself.
func (n *node) embed() int {
	n.t.Helper()
	must(n.t, n.docs.Refresh(n.t.Context()))
	must(n.t, n.docs.In().WaitForVectors(n.t.Context(), math.MaxInt))
	status, err := n.docs.In().Status(n.t.Context())
	must(n.t, err)
	if status.EmbeddedPassages != status.Passages {
		n.t.Errorf("the status is %+v", status)
	}
	return int(n.models.texts.Load())
}

func TestANewNodeTakesItsVectorsFromTheDatabase(t *testing.T) {
	db := newCluster(t).startNode()
	folder := newFolder(t, 100)
	first := newNode(t, folder).connect(db).embed()
	second := newNode(t, folder).connect(db).embed()
	if first != 100 || second != 0 {
		t.Errorf("the nodes embedded %d and %d passages", first, second)
	}
}

func TestTendingUploadsAndKeepsWhatANodeUses(t *testing.T) {
	c := newCluster(t)
	db := c.startNode()
	folder := newFolder(t, 600)
	first := newNode(t, folder)
	first.embed() // without the database, as krawl research does
	first.connect(db)
	for range 3 {
		must(t, first.service.TendVectors(t.Context()))
		c.pass(20 * day)
	}
	if made := newNode(t, folder).connect(db).embed(); made != 0 {
		t.Errorf("a new node embedded %d passages", made)
	}
}

func TestWithoutTheDatabaseANodeEmbedsByItself(t *testing.T) {
	db := newCluster(t).startNode()
	n := newNode(t, newFolder(t, 10)).connect(db)
	must(t, db.Close())
	if made := n.embed(); made != 10 {
		t.Errorf("it embedded %d passages", made)
	}
}

func TestNodesThatStartTogetherShareTheWork(t *testing.T) {
	const passages = 2100 // more than two of the largest batches
	c := newPostgresCluster(t)
	folder := newFolder(t, passages)
	nodes := []*node{newNode(t, folder).connect(c.startNode()), newNode(t, folder).connect(c.startNode())}
	var haveClaimed, areDone sync.WaitGroup
	haveClaimed.Add(len(nodes))
	var made atomic.Int64
	for _, n := range nodes {
		n.models.beforeFirst = func() {
			haveClaimed.Done()
			haveClaimed.Wait()
		}
		areDone.Go(func() { made.Add(int64(n.embed())) })
	}
	areDone.Wait()
	if made.Load() != passages {
		t.Errorf("they embedded %d passages of %d", made.Load(), passages)
	}
}
