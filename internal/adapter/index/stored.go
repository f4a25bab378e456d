package index

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/document"
)

// maxOpenStored bounds the indexes of Stored documents that are open at once.
const maxOpenStored = 16

// storedKeyPrefix starts what stands for the folder's path in the cache of Stored documents.
const storedKeyPrefix = "stored:"

func isStoredKey(folderPath string) bool { return strings.HasPrefix(folderPath, storedKeyPrefix) }

// Stored is a set of documents that are kept elsewhere, such as in a database. It has an index of its own.
type Stored struct {
	// ID is the same on every node, and is never that of another set.
	ID string
	// URLPrefix and a document's path make its URL.
	URLPrefix string
	// Version rises with each change. With 0, the documents are listed at each refresh.
	Version   int64
	Documents Documents
}

// Documents reads a Stored set. It is safe for concurrent use.
type Documents interface {
	List(ctx context.Context) ([]Entry, error)
	// Find returns ErrGone for a document that is not there.
	Find(ctx context.Context, path string) (Entry, error)
	// Read parses a document under the options' Permit. It may leave Body out unless they ask for the Original.
	// A fault of the document itself is an *UnreadableError, and one that is no longer there is ErrGone.
	Read(ctx context.Context, entry Entry, options ReadOptions) (*Original, error)
}

// Entry is one version of a Stored document.
type Entry struct {
	Path string
	// Key differs from that of every other version.
	Key      string
	Size     int64
	StoredAt time.Time
}

func (e Entry) version() fileVersion {
	sum := sha256.Sum256([]byte(e.Key))
	return fileVersion{size: e.Size, modified: int64(binary.BigEndian.Uint64(sum[:]))}
}

// UnreadableError reports a Stored document that cannot be parsed.
type UnreadableError struct{ Cause error }

func (e *UnreadableError) Error() string { return e.Cause.Error() }
func (e *UnreadableError) Unwrap() error { return e.Cause }

// storedState is the part of a folder that only one of Stored documents has.
type storedState struct {
	id        string
	urlPrefix string
	documents Documents

	refreshLock *semaphore.Weighted
	// wanted is the highest Version that was seen, and indexed is what the last refresh achieved.
	wanted  atomic.Int64
	indexed atomic.Pointer[indexedState]

	// These spare the background work a look at every index.
	mayBePending [infer.Families]atomic.Bool
	mayNeedScrub atomic.Bool
}

// indexedState says which Version an index was brought up to, and in which opening of its database.
type indexedState struct {
	version     int64
	generation  int
	suspensions int64
}

// storedFolders are the Stored sets that this process has met, by ID.
type storedFolders struct {
	keyPrefix string
	open      *lru.Cache[*storage, struct{}]

	mu       sync.Mutex
	byID     map[string]*folder
	isClosed bool
}

func newStoredFolders(storeName string) *storedFolders {
	// Suspending waits for the transactions under way, which the user of another index should not.
	suspend := func(s *storage, _ struct{}) { go s.suspend() }
	open, _ := lru.NewWithEvict(maxOpenStored, suspend) // the size is positive
	return &storedFolders{keyPrefix: storedKeyPrefix + shortHash(storeName) + "/", open: open, byID: map[string]*folder{}}
}

func (s *storedFolders) all() []*folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.byID))
}

// close returns the folders for the caller to close. Any that is met later stays closed.
func (s *storedFolders) close() []*folder {
	s.mu.Lock()
	s.isClosed = true
	s.mu.Unlock()
	return s.all()
}

// Of returns the local folders with these names, and some Stored sets, to be searched as one.
func (d *Docs) Of(names []string, sets ...Stored) *Scope {
	scope := &Scope{docs: d}
	for _, set := range sets {
		scope.folders = append(scope.folders, d.storedFolder(set))
	}
	if len(names) > 0 {
		scope.folders = append(scope.folders, d.In(names...).folders...)
	}
	return scope
}

func (d *Docs) scopeOf(f *folder) *Scope { return &Scope{docs: d, folders: []*folder{f}} }

func (d *Docs) storedFolder(set Stored) *folder {
	s := d.stored
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.byID[set.ID]
	if f == nil {
		f = &folder{
			stored: &storedState{
				id:          set.ID,
				urlPrefix:   set.URLPrefix,
				documents:   set.Documents,
				refreshLock: semaphore.NewWeighted(1),
			},
			storage: &storage{
				cache:       d.cache,
				folderPath:  s.keyPrefix + set.ID,
				log:         d.log.With("collection", set.ID),
				isSuspended: !s.isClosed,
			},
		}
		f.storage.onUse = func() { s.open.Add(f.storage, struct{}{}) }
		f.summary.Store(&summary{})
		s.byID[set.ID] = f
	}
	f.stored.wanted.Store(max(f.stored.wanted.Load(), set.Version))
	return f
}

// StoredIDs lists the Stored sets that this process has met.
func (d *Docs) StoredIDs() (ids []string) {
	for _, f := range d.stored.all() {
		ids = append(ids, f.stored.id)
	}
	return ids
}

// CachedIDs lists the Stored sets that have an index in the cache folder.
func (d *Docs) CachedIDs() (ids []string) {
	for _, path := range d.cache.folderPaths() {
		if id, ok := strings.CutPrefix(path, d.stored.keyPrefix); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// Drop deletes the index of a Stored set that is gone.
func (d *Docs) Drop(id string) {
	s := d.stored
	s.mu.Lock()
	f := s.byID[id]
	delete(s.byID, id)
	s.mu.Unlock()
	if f != nil {
		_ = f.storage.close() // its contents are of no more use
	}
	// If another process has it open, that one removes it.
	_ = d.cache.locked(d.cache.file(s.keyPrefix + id).remove)
}

// notePending has the background work look for passages that lack a vector.
func (f *folder) notePending() {
	if f.stored == nil {
		return
	}
	for family := range infer.Families {
		f.stored.mayBePending[family].Store(true)
	}
}

// readStored returns what the index holds of a document if that is its present version, and else parses it.
func (f file) readStored(
	ctx context.Context, content Content, indexed fileVersion, permit *document.Permit,
) (Content, error) {
	documents := f.folder.stored.documents
	entry, err := documents.Find(ctx, f.path)
	if err != nil {
		return Content{}, err
	}
	if content.Info == nil || entry.version() != indexed {
		content = Content{}
		content.Original, err = documents.Read(ctx, entry, ReadOptions{Permit: permit, Original: true})
	}
	content.StoredAt = entry.StoredAt
	return content, err
}
