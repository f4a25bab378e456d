package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

// ErrGone reports a file that was deleted from a folder that is still there.
var ErrGone = errors.New("the file is no longer in its collection")

// ErrFolderEmpty reports a file whose folder has nothing in it, like a mount point with nothing mounted.
var ErrFolderEmpty = errors.New("its folder is empty, as if it were not mounted")

// GoneError is an ErrGone, with the time at which the folder that held the file last changed.
type GoneError struct{ FolderChangedAt time.Time }

func (*GoneError) Error() string { return ErrGone.Error() }

func (*GoneError) Unwrap() error { return ErrGone }

// ReadOptions say how a file is to be read.
type ReadOptions struct {
	// Permit is acquired if the file has to be parsed. The caller releases it.
	Permit *document.Permit
	// Original asks for the file's bytes, which are never cached.
	Original bool
}

// Content is what a file holds. A file that is as it was indexed has Info and its text: Text, or from
// 1 MiB CompressedText. Any other file, and one that ReadOptions.Original asks for, has Original alone.
type Content struct {
	Info           *passage.Info
	Text           string
	CompressedText textutil.Compressed
	Original       *Original
	// StoredAt is the time of a Stored document.
	StoredAt time.Time
}

// Original is a file's bytes, and the document that they were parsed into.
type Original struct {
	Body      []byte
	Hint      document.Hint
	Document  *document.Document
	ChangedAt time.Time // zero for a Stored document
}

// Read returns a file as it is now, which may be newer than the index.
func (s *Scope) Read(ctx context.Context, url string, options ReadOptions) (Content, error) {
	f, err := s.locate(url)
	if err != nil {
		return Content{}, err
	}
	row, err := f.folder.readIndexed(ctx, url, options.Original)
	if err != nil && !errors.Is(err, errReplaced) {
		return Content{}, err
	}
	content := row.content
	if row.path != "" && f.folder.stored == nil {
		f.path = row.path // it differs from the URL if it is not UTF-8
	}
	if f.folder.stored != nil {
		return f.readStored(ctx, content, row.version, options.Permit)
	}
	version, err := f.stat()
	if err != nil {
		return Content{}, f.explain(err)
	}
	if content.Info != nil && version == row.version {
		return content, nil
	}
	original, err := f.read(ctx, version.size, options.Permit)
	if err != nil {
		return Content{}, f.explain(err)
	}
	original.ChangedAt = version.changedAt()
	return Content{Original: original}, nil
}

// indexedFile is a file as it was indexed. The zero value is that of one that was not.
type indexedFile struct {
	path    string
	version fileVersion
	content Content
}

// maxRecentBytes bounds the texts that a summary keeps.
const maxRecentBytes = 1 << 20

// readIndexed may return an older version than the index has, since its caller compares that with the file's own.
func (f *folder) readIndexed(ctx context.Context, url string, withoutContent bool) (file indexedFile, err error) {
	summary := f.summary.Load()
	if recent, ok := summary.recentFiles.Load(url); ok && !withoutContent {
		return recent.(indexedFile), nil
	}
	err = f.storage.read(ctx, func(c *conn) error {
		var id int64
		var directory, name string
		v := &file.version
		isIndexed, err := c.row([]any{&id, &directory, &name, &v.size, &v.modified, &v.changed},
			`SELECT id, directory, name, size, modified, changed FROM documents JOIN files USING (id) WHERE url = ?`, url)
		if err != nil || !isIndexed {
			return err
		}
		file.path = path.Join(directory, name)
		if !withoutContent {
			file.content, err = readContent(c, id)
		}
		return err
	})
	size := int64(len(file.content.Text) + len(file.content.CompressedText) + memoEntryBytes)
	if err == nil && file.content.Info != nil && size < maxRecentBytes/8 {
		if summary.recentBytes.Add(size) > maxRecentBytes {
			summary.recentFiles.Clear()
			summary.recentBytes.Store(size)
		}
		summary.recentFiles.Store(url, file)
	}
	return file, err
}

func readContent(c *conn, id int64) (Content, error) {
	var infoJSON, text []byte
	var isCompressed bool
	_, err := c.row([]any{&infoJSON, &isCompressed, &text},
		`SELECT info, compressed, text FROM documents JOIN texts ON document = id WHERE id = ?`, id)
	if err != nil {
		return Content{}, err
	}
	info, err := decodeInfo(infoJSON)
	if err != nil {
		return Content{}, err
	}
	if isCompressed {
		return Content{Info: info, CompressedText: text}, nil
	}
	return Content{Info: info, Text: string(text)}, nil
}

// locate returns the file that a URL names, whether or not it is in the index.
func (s *Scope) locate(url string) (file, error) {
	for _, folder := range s.folders {
		if path, ok := strings.CutPrefix(url, folder.urlPrefix()); ok {
			return folder.file(path), nil
		}
	}
	return file{}, errors.New("its folder is no longer among --docs")
}

// explain tells a file that was deleted from a folder that is unavailable, such as one that is not mounted.
func (f file) explain(cause error) error {
	if _, err := f.folder.file(".").stat(); err != nil {
		return fmt.Errorf("its folder cannot be read: %w", err)
	}
	if !errors.Is(cause, fs.ErrNotExist) {
		return cause
	}
	if entries, err := os.ReadDir(f.folder.path); err == nil && len(entries) == 0 {
		return ErrFolderEmpty
	}
	for directory := path.Dir(f.path); ; directory = path.Dir(directory) {
		if version, err := f.folder.file(directory).stat(); err == nil || directory == path.Dir(directory) {
			return &GoneError{FolderChangedAt: version.changedAt()}
		}
	}
}

// Exists reports whether a local folder has a file with this URL now.
func (s *Scope) Exists(url string) bool {
	f, err := s.locate(url)
	if err != nil || f.folder.stored != nil {
		return false
	}
	_, err = f.stat()
	return err == nil
}
