package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"krawl/internal/platform/apierr"
)

// folder is known by its path and not held open, so one that is replaced
// whole, as a deployment does, is followed.
type folder struct {
	name    string
	path    string
	storage *storage
	summary atomic.Pointer[summary]
	scrubs  throttle
	// stored is set, in place of path, if its documents are kept elsewhere.
	stored *storedState
}

func openFolders(paths []string) ([]*folder, error) {
	var folders []*folder
	for _, path := range paths {
		opened, err := openFolder(path)
		if err != nil {
			return nil, err
		}
		for _, other := range folders {
			if other.name == opened.name {
				return nil, fmt.Errorf("the docs folders %s and %s are both named %q, so their docs:// URLs would clash; "+
					"rename one, or give a link to it under another name", other.path, opened.path, opened.name)
			}
		}
		folders = append(folders, opened)
	}
	return folders, nil
}

func openFolder(path string) (*folder, error) {
	if path == "" {
		return nil, errors.New("a docs folder has an empty name; check --docs for a stray comma")
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("the docs folder %s cannot be found: %w", path, err)
	}
	info, err := os.Stat(abs)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the docs folder %s does not exist; create it, or correct --docs", path)
	case err != nil:
		return nil, unreadableFolder(path, err)
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file, not a folder; give --docs the folder that holds it", path)
	}
	dir, err := os.Open(abs)
	if err != nil {
		return nil, unreadableFolder(path, err)
	}
	opened := &folder{name: filepath.Base(abs), path: abs}
	opened.summary.Store(&summary{})
	return opened, dir.Close()
}

func unreadableFolder(path string, err error) error {
	return fmt.Errorf("the docs folder %s cannot be read: %w", path, apierr.WithoutPath(err))
}

// urlPrefix is how the URLs of the folder's files start.
func (f *folder) urlPrefix() string {
	if f.stored != nil {
		return f.stored.urlPrefix
	}
	return "docs://" + f.name + "/"
}

// file returns the file at a path inside the folder.
func (f *folder) file(path string) file {
	return file{folder: f, path: path}
}

// read calls fn with the index. It fails with errReplaced while that is empty after a replacement.
func (f *folder) read(ctx context.Context, fn func(*conn) error) error {
	return f.storage.read(ctx, func(c *conn) error {
		if f.storage.isUnfilled.Load() {
			return errReplaced
		}
		return fn(c)
	})
}
