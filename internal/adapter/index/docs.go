// Package index searches and reads the documents of local folders, and those that are [Stored] elsewhere.
//
// Each folder has a SQLite file of its own, which holds its passages, their words in FTS5 and
// their vectors for sqlite-vec. The file is only a cache, and is made again whenever it is of no use.
package index

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"krawl/internal/adapter/infer"
)

// Config says which folders to index, and with what.
type Config struct {
	Folders []string
	// CacheDir keeps the indexes between starts. Without it they are temporary.
	CacheDir string
	// StoreName tells the place that Stored documents are in from others whose indexes share CacheDir.
	StoreName string
	Models    infer.Provider // nil is infer.Off
	Log       *slog.Logger
}

// Docs is the index of some folders. It is safe for concurrent use, and other processes may share its files.
type Docs struct {
	log      *slog.Logger
	models   infer.Provider
	cache    cacheDir
	folders  []*folder
	families [infer.Families]*familyEmbedder
	shared   sharedVectors
	stored   *storedFolders

	refreshLock *semaphore.Weighted // not a mutex, so that a context can end the wait
	walks       throttle
	refreshErr  atomic.Pointer[error] // of the latest refresh
	ready       chan struct{}         // closed after the first refresh
	markReady   func()

	isRunning  atomic.Bool // Run follows the folders
	walkWanted signal
}

// Open checks the folders and opens their indexes. It reads none of their files: Refresh does.
func Open(config Config) (*Docs, error) {
	folders, err := openFolders(config.Folders)
	if err != nil {
		return nil, err
	}
	ready := make(chan struct{})
	d := &Docs{
		log:         config.Log,
		models:      config.Models,
		cache:       cacheDir(config.CacheDir),
		folders:     folders,
		shared:      sharedVectors{log: config.Log},
		refreshLock: semaphore.NewWeighted(1),
		ready:       ready,
		markReady:   sync.OnceFunc(func() { close(ready) }),
		walkWanted:  newSignal(),
		stored:      newStoredFolders(config.StoreName),
	}
	if len(folders) == 0 {
		d.markReady()
	}
	if d.models == nil {
		d.models = infer.Off{}
	}
	for family := range infer.Families {
		d.families[family] = newFamilyEmbedder(d, family)
	}
	for _, f := range folders {
		f.storage, err = openStorage(d.cache, f.path, d.log.With("folder", f.name))
		if err != nil {
			return nil, errors.Join(err, d.Close())
		}
	}
	return d, nil
}

// Ready reports whether the first Refresh is done, so that every document can be found by its words.
func (d *Docs) Ready() bool {
	select {
	case <-d.ready:
		return true
	default:
		return false
	}
}

func (d *Docs) waitUntilReady(ctx context.Context) error {
	select {
	case <-d.ready:
		return ctx.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Names returns the names of the folders, in the order of Config.Folders.
func (d *Docs) Names() []string {
	names := make([]string, len(d.folders))
	for i, f := range d.folders {
		names[i] = f.name
	}
	return names
}

// In returns the folders with these names, or all of them if there is none. An unknown name adds nothing.
func (d *Docs) In(names ...string) *Scope {
	scope := &Scope{docs: d}
	for _, f := range d.folders {
		if len(names) == 0 || slices.Contains(names, f.name) {
			scope.folders = append(scope.folders, f)
		}
	}
	return scope
}

// Close closes the indexes, once the transactions under way have ended. Later calls fail.
func (d *Docs) Close() error {
	defer d.markReady()
	var errs []error
	for _, f := range slices.Concat(d.folders, d.stored.close()) {
		if f.storage != nil {
			errs = append(errs, f.storage.close())
		}
	}
	return errors.Join(errs...)
}

func (d *Docs) modelsAreOff() bool {
	_, isOff := d.models.(infer.Off)
	return isOff
}
