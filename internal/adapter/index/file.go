package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

var (
	errEmpty        = errors.New("the file is empty")
	errOnlyHeadings = errors.New("the file holds no text besides headings")
)

// isBlank reports whether an error says only that a file has no text.
func isBlank(err error) bool {
	return errors.Is(err, errEmpty) || errors.Is(err, errOnlyHeadings) || errors.Is(err, document.ErrEmpty)
}

// file is one version of a file in a folder.
type file struct {
	folder    *folder
	path      string // inside the folder, with slashes
	url       string
	version   fileVersion
	published time.Time
	obsolete  bool // changed or deleted, and not yet removed from the index
}

// fileVersion changes when a file does.
type fileVersion struct {
	size     int64
	modified int64
}

// stat returns the version that is on the disk now.
func (f *file) stat() (fileVersion, error) {
	info, err := os.Stat(filepath.Join(f.folder.path, filepath.FromSlash(f.path)))
	if err != nil {
		return fileVersion{}, withoutPath(err)
	}
	return fileVersion{size: info.Size(), modified: info.ModTime().UnixNano()}, nil
}

// read acquires the permit for a file of that size, then reads and parses the file.
func (f *file) read(ctx context.Context, size int64, permit *document.Permit) (*Original, error) {
	if err := permit.Acquire(ctx, document.WeightOfFile(f.path, size)); err != nil {
		return nil, err
	}
	body, err := f.readBytes()
	if err != nil {
		return nil, withoutPath(err)
	}
	hint := document.Hint{Name: f.path}
	doc, err := document.Read(body, hint)
	if err != nil {
		return nil, err
	}
	return &Original{Body: body, Hint: hint, Document: doc}, nil
}

// split cuts the file's document into passages. It fails if there is none.
func (f *file) split(doc *document.Document) (*passage.Document, error) {
	passages := passage.Split(f.url, doc)
	if len(passages.Passages) == 0 {
		return nil, errOnlyHeadings
	}
	return passages, nil
}

// readBytes opens the file through an os.Root, which refuses a link that leaves the
// folder, and without blocking, as opening a pipe would.
func (f *file) readBytes() ([]byte, error) {
	root, err := os.OpenRoot(f.folder.path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	handle, err := root.OpenFile(filepath.FromSlash(f.path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	info, err := handle.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() == 0:
		return nil, errEmpty
	case info.Size() > document.MaxBytes:
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", document.MaxBytes>>20)
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(handle, data)
	return data, err
}
