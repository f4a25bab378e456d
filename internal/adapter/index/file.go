package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/timeutil"
	"krawl/internal/text/document"
)

var (
	errEmpty        = errors.New("the file is empty")
	errOnlyHeadings = errors.New("the file holds no text besides headings")
)

// isBlank reports whether an error says only that a file has no text.
func isBlank(err error) bool {
	return errors.Is(err, errEmpty) || errors.Is(err, errOnlyHeadings) || errors.Is(err, document.ErrEmpty)
}

// file is a path in a folder.
type file struct {
	folder *folder
	path   string // inside the folder, with slashes
}

// fileVersion changes when a file does.
type fileVersion struct {
	size     int64
	modified int64
	// changed shows an edit that kept the size and the time of modification, as reproducible builds do.
	changed int64
}

func (v fileVersion) changedAt() time.Time { return time.Unix(0, cmp.Or(v.changed, v.modified)) }

// The longest steps of a file system's clock: that of most, and that of those which keep whole seconds.
const (
	fineClockStep   = 20 * time.Millisecond
	coarseClockStep = 2 * time.Second
)

// waitUntilSettled waits until another edit would give the file another version. One in the same step
// of the clock would not, so a text that was read before it would stay in the index for good.
func (v fileVersion) waitUntilSettled(ctx context.Context) {
	changed := v.changedAt()
	step := fineClockStep
	if changed.Nanosecond() == 0 {
		step = coarseClockStep
	}
	if age := time.Since(changed); age >= 0 && age < step {
		_ = timeutil.Sleep(ctx, step-age)
	}
}

// url differs from the path if that is not UTF-8.
func (f file) url() string {
	return strings.ToValidUTF8(f.folder.urlPrefix()+f.path, "\ufffd")
}

// key returns the directory and the name that the index has the file under.
func (f file) key() (directory, name string) {
	if f.folder.stored != nil {
		return "", f.path
	}
	return path.Dir(f.path), path.Base(f.path)
}

func (f file) fullPath() string {
	return filepath.Join(f.folder.path, filepath.FromSlash(f.path))
}

// stat returns the version that is on the disk now.
func (f file) stat() (fileVersion, error) {
	version, err := statVersion(f.fullPath())
	return version, apierr.WithoutPath(err)
}

// read acquires the permit for a file of that size, then reads and parses the file.
func (f file) read(ctx context.Context, size int64, permit *document.Permit) (*Original, error) {
	if err := permit.Acquire(ctx, document.WeightOfFile(f.path, size)); err != nil {
		return nil, err
	}
	body, err := f.readBytes()
	if err != nil {
		return nil, apierr.WithoutPath(err)
	}
	hint := document.Hint{Name: f.path}
	doc, err := document.Read(body, hint)
	if err != nil {
		return nil, err
	}
	return &Original{Body: body, Hint: hint, Document: doc}, nil
}

// readBytes opens the file through an os.Root, which refuses a link that leaves the
// folder, and without blocking, as opening a pipe would.
func (f file) readBytes() ([]byte, error) {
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
