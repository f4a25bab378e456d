package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/text/document"
)

var (
	errUnsupported  = errors.New("its name does not end in the extension of a format that Krawl reads")
	errLinkedFolder = errors.New("it is a link to a folder, and those are not followed")
)

// fileState is what the index remembers of a file.
type fileState struct {
	version    fileVersion
	skipReason string // empty for a document
}

// fileChange is a file that is not as the index remembers it.
type fileChange struct {
	file    file
	known   fileState // zero for a new file
	version fileVersion
	// skipCause is set if the file is to be skipped without being read.
	skipCause error
	isGone    bool
}

// walker compares a folder with its index, one directory at a time. It passes over hidden files.
type walker struct {
	folder   *folder
	onChange func(fileChange)
	isFirst  bool // of this process

	listed  map[string]bool // the directories so far
	files   int
	rootErr error // set if the folder itself cannot be listed
}

// walk calls onChange for each difference. Its error is the index's or the context's.
func (w *walker) walk(ctx context.Context) error {
	w.listed = map[string]bool{}
	entries, err := w.list(".")
	if err != nil {
		w.rootErr = unreadableFolder(w.folder.path, err)
	}
	if err := w.compare(ctx, ".", entries); err != nil {
		return err
	}

	var directories []string
	err = w.folder.storage.read(ctx, func(c *conn) (err error) {
		directories, err = values[string](c, `SELECT DISTINCT directory FROM files`)
		return err
	})
	for _, directory := range directories {
		if err == nil && !w.listed[directory] {
			err = w.compare(ctx, directory, nil)
		}
	}
	return err
}

func (w *walker) list(directory string) ([]fs.DirEntry, error) {
	return os.ReadDir(w.folder.file(directory).fullPath())
}

// compare finds the changes in a directory that has these entries, and in those below it.
func (w *walker) compare(ctx context.Context, directory string, entries []fs.DirEntry) error {
	w.listed[directory] = true
	known, err := w.folder.knownFiles(ctx, directory)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		change := fileChange{file: w.folder.file(path.Join(directory, entry.Name()))}
		if entry.IsDir() {
			children, listErr := w.list(change.file.path)
			if listErr == nil {
				if err := w.compare(ctx, change.file.path, children); err != nil {
					return err
				}
				continue
			}
			change.skipCause = fmt.Errorf("the folder cannot be read: %w", apierr.WithoutPath(listErr))
		} else {
			change.version, change.skipCause = inspect(change.file, entry)
		}
		w.files++
		state, isKnown := known[entry.Name()]
		delete(known, entry.Name())
		change.known = state
		isWorthRetrying := w.isFirst && state.skipReason == document.ErrPDFTimeout.Error()
		if !isKnown || change.differs() || isWorthRetrying {
			w.onChange(change)
		}
	}
	for name := range known {
		w.onChange(fileChange{file: w.folder.file(path.Join(directory, name)), isGone: true})
	}
	return nil
}

func (c fileChange) differs() bool {
	if c.skipCause != nil {
		return c.skipCause.Error() != c.known.skipReason
	}
	return c.version != c.known.version
}

// inspect returns a file's version, or why it is not to be read.
func inspect(f file, entry fs.DirEntry) (fileVersion, error) {
	if entry.Type()&fs.ModeSymlink != 0 {
		if target, err := os.Stat(f.fullPath()); err == nil && target.IsDir() {
			return fileVersion{}, errLinkedFolder
		}
	}
	if !document.Supported(entry.Name()) {
		return fileVersion{}, errUnsupported
	}
	return f.stat()
}

// knownFiles returns what the index remembers of the files in a directory, by name.
func (f *folder) knownFiles(ctx context.Context, directory string) (map[string]fileState, error) {
	known := map[string]fileState{}
	var name string
	var state fileState
	targets := []any{&name, &state.version.size, &state.version.modified, &state.version.changed, &state.skipReason}
	keep := func() bool {
		known[name] = state
		return true
	}
	err := f.storage.read(ctx, func(c *conn) error {
		return c.each(targets, keep,
			`SELECT name, size, modified, changed, skip_reason FROM files WHERE directory = ?`, directory)
	})
	return known, err
}
