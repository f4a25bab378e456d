package collection

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"krawl/internal/adapter/index"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/text/document"
)

// attachmentName stands for the collection in the URL of a file that came with a task.
const attachmentName = "upload"

// Collections implements research.Library.
func (s *Service) Collections(ctx context.Context, account string) ([]research.Uploaded, error) {
	return s.listUploaded(ctx, ` WHERE account = $1 AND name IS NOT NULL ORDER BY name`, account)
}

// Attachment implements research.Library.
func (s *Service) Attachment(ctx context.Context, account, id string) ([]research.Uploaded, error) {
	return s.listUploaded(ctx, ` WHERE account = $1 AND id = $2`, account, id)
}

func (s *Service) listUploaded(ctx context.Context, condition string, args ...any) ([]research.Uploaded, error) {
	records, err := store.All(s.db.Reader(ctx), (*record).fields, selectCollection+condition, args...)
	var all []research.Uploaded
	for _, r := range records {
		all = append(all, s.uploaded(r))
	}
	return all, err
}

func (s *Service) uploaded(r record) research.Uploaded {
	name := attachmentName
	if r.name != nil {
		name = *r.name
	}
	stored := index.Stored{ID: r.id, URLPrefix: urlPrefix(name), Version: r.version, Documents: documents{s, r.id}}
	return research.Uploaded{Name: name, Stored: stored}
}

// documents is a collection as the index reads it. Each part of a long file is a document.
type documents struct {
	service *Service
	id      string
}

// entriesOf returns a file's documents. The first has its path, which keeps its URL as the file grows.
func entriesOf(file File) []index.Entry {
	entries := make([]index.Entry, document.CountParts(file.Path, int64(file.Size)))
	for part := range entries {
		entries[part] = index.Entry{Path: file.Path, Key: file.ID, Size: int64(file.Size), StoredAt: file.UploadedAt.Std()}
		if part > 0 {
			entries[part].Path += research.PartMark + strconv.Itoa(part)
		}
	}
	return entries
}

// splitPart undoes entriesOf. A file's own path ends in an extension, so it cannot pass for a part's.
func splitPart(path string) (filePath string, part int) {
	at := strings.LastIndex(path, research.PartMark)
	if at < 0 || document.Supported(path) {
		return path, 0
	}
	part, _ = strconv.Atoi(path[at+len(research.PartMark):]) // entriesOf wrote it
	return path[:at], part
}

func (d documents) List(ctx context.Context) (entries []index.Entry, err error) {
	db := d.service.db
	var files []File
	err = db.RetryWhileUnavailable(ctx, func() error {
		files, err = store.All(db.Reader(ctx), (*File).fields, selectFile, d.id)
		return err
	})
	for _, file := range files {
		entries = append(entries, entriesOf(file)...)
	}
	return entries, err
}

func (d documents) Find(ctx context.Context, path string) (index.Entry, error) {
	db := d.service.db
	filePath, part := splitPart(path)
	var file File
	err := db.RetryWhileUnavailable(ctx, func() (err error) {
		file, err = findFile(db.Reader(ctx), d.id, filePath)
		return err
	})
	entries := entriesOf(file)
	if errors.Is(err, errNoFile) || err == nil && part >= len(entries) {
		return index.Entry{}, index.ErrGone
	}
	if err != nil {
		return index.Entry{}, err
	}
	return entries[part], nil
}

func (d documents) Read(ctx context.Context, entry index.Entry, options index.ReadOptions) (*index.Original, error) {
	path, part := splitPart(entry.Path)
	return d.service.parse(ctx, File{ID: entry.Key, Path: path, Size: int(entry.Size)}, part, options)
}

func (s *Service) parse(ctx context.Context, file File, part int, options index.ReadOptions) (*index.Original, error) {
	chunks := s.newChunkReader(ctx, file.ID)
	content := document.File{Name: file.Path, Content: chunks.section(file.Size)}
	if err := options.Permit.Acquire(ctx, content.Weight()); err != nil {
		return nil, err
	}
	original := &index.Original{Hint: document.Hint{Name: file.Path}}
	if options.Original {
		original.Body = content.Bytes(part)
	}
	var err error
	original.Document, err = content.Read(part)
	switch {
	case chunks.err != nil:
		return nil, chunks.err
	case errors.Is(err, document.ErrTooLarge):
		err = fmt.Errorf("%w for its format; only text, Markdown, CSV, PDF and office files may be larger", err)
		return nil, &index.UnreadableError{Cause: err}
	case err != nil:
		return nil, &index.UnreadableError{Cause: err}
	}
	return original, nil
}
