package collection

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
	"unicode"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

const (
	maxPathBytes = 1000
	maxFiles     = 100_000
	// deletionGrace lets a read of a file end that began before it was deleted or replaced.
	deletionGrace = time.Minute
)

var errNoFile = apierr.New(apierr.KindNotFound, "The collection has no file with this path; its list has them all.")

// File is an uploaded file.
type File struct {
	ID         string        `json:"id" doc:"Of this version."`
	Path       string        `json:"path" doc:"Inside the collection."`
	URL        string        `json:"url" doc:"What a report calls it."`
	Size       int           `json:"size" doc:"In bytes."`
	SHA256     string        `json:"sha256" doc:"Of its bytes, in lower-case hex."`
	CreatedAt  timeutil.Time `json:"created_at" doc:"When the path was first uploaded."`
	UploadedAt timeutil.Time `json:"uploaded_at"`
}

const selectFile = `SELECT id, path, size, sha256, created_at, uploaded_at FROM files WHERE collection_id = $1`

func (f *File) fields() []any {
	return []any{&f.ID, &f.Path, &f.Size, &f.SHA256, &f.CreatedAt, &f.UploadedAt}
}

func urlPrefix(collection string) string { return "docs://" + collection + "/" }

// CheckPath refuses what cannot be a file's path in a collection.
func CheckPath(path string) error {
	switch {
	case len(path) > maxPathBytes:
		return apierr.Invalid("path", "it is longer than the limit of %d bytes", maxPathBytes)
	case !fs.ValidPath(path), path == ".", strings.Contains(path, `\`), strings.ContainsFunc(path, unicode.IsControl):
		return apierr.Invalid("path", "it must be names in UTF-8 with / between them, such as guides/setup.md, "+
			"with no .. or . among them, and no backslash or control character")
	}
	return nil
}

func findFile(q store.Querier, collectionID, path string) (File, error) {
	file, err := store.One(q, (*File).fields, selectFile+` AND path = $2`, collectionID, path)
	if errors.Is(err, sql.ErrNoRows) {
		return file, errNoFile
	}
	return file, err
}

// Files lists a collection's files, the last uploaded first. words, if any, must all be in a file's path.
func (s *Service) Files(
	ctx context.Context,
	account, name, words string,
	paging store.Paging,
) (store.Page[File], error) {
	r, err := s.find(s.db.Reader(ctx), account, name)
	if err != nil {
		return store.Page[File]{}, err
	}
	page, err := store.List(s.db.Reader(ctx), (*File).fields, selectFile, r.id, paging, store.HasWords("path", words)...)
	for i, file := range page.Items {
		page.Items[i].URL = urlPrefix(name) + file.Path
	}
	return page, err
}

// Open returns a file and its bytes, which are read from the database as they are needed.
func (s *Service) Open(ctx context.Context, account, name, path string) (File, io.Reader, error) {
	r, err := s.find(s.db.Reader(ctx), account, name)
	if err != nil {
		return File{}, nil, err
	}
	file, err := findFile(s.db.Reader(ctx), r.id, path)
	return file, s.newChunkReader(ctx, file.ID).section(file.Size), err
}

// Put stores a file, in place of any that has its path. Once it has returned nil the file is on disk, and until
// then the old one stays. size is what the body is announced to have, or -1.
func (s *Service) Put(
	ctx context.Context, account, name, path string, body io.Reader, size int64,
) (file File, isNew bool, err error) {
	q := s.db.Reader(ctx)
	r, err := s.find(q, account, name)
	if err != nil {
		return File{}, false, err
	}
	old, err := findFile(q, r.id, path)
	if err != nil && !errors.Is(err, errNoFile) {
		return File{}, false, err
	}
	file, err = s.receive(ctx, upload{account: account, path: path, body: body, size: size, freed: old.Size})
	if err != nil {
		return File{}, false, err
	}

	file.URL = urlPrefix(name) + path
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := s.find(tx, account, name)
		if err != nil {
			return err
		}
		isNew, err = s.commit(tx, account, r, &file)
		return err
	})
	if err != nil {
		s.discard(ctx, file.ID)
	}
	return file, isNew, err
}

// commit puts a file that has been received into a collection.
func (s *Service) commit(tx *store.Tx, account string, r record, file *File) (isNew bool, err error) {
	old, err := findFile(tx, r.id, file.Path)
	isNew = errors.Is(err, errNoFile)
	if err != nil && !isNew {
		return false, err
	}
	if isNew && r.files >= maxFiles {
		return false, apierr.Limited(apierr.KindStorageLimit, time.Hour,
			"A collection may have %d files; delete some, or use another.", maxFiles)
	}
	if err := s.makeRoom(tx, account, file.Size-old.Size); err != nil {
		return false, err
	}
	if err := claimChunks(tx, file.ID); err != nil {
		return false, err
	}
	if err := deleteFiles(tx, `id = $1`, old.ID); err != nil {
		return false, err
	}

	file.UploadedAt = tx.Now
	file.CreatedAt = cmp.Or(old.CreatedAt, tx.Now)
	err = tx.Exec(`INSERT INTO files (id, collection_id, path, size, sha256, created_at, uploaded_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		file.ID, r.id, file.Path, file.Size, file.SHA256, file.CreatedAt, file.UploadedAt)
	if err != nil {
		return false, err
	}
	added := 0
	if isNew {
		added = 1
	}
	return isNew, noteChange(tx, r.id, added, file.Size-old.Size)
}

// DeleteFile deletes a file. No search that starts afterwards finds it.
func (s *Service) DeleteFile(ctx context.Context, account, name, path string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := s.find(tx, account, name)
		if err != nil {
			return err
		}
		file, err := findFile(tx, r.id, path)
		if err != nil {
			return err
		}
		if err := deleteFiles(tx, `id = $1`, file.ID); err != nil {
			return err
		}
		return noteChange(tx, r.id, -1, -file.Size)
	})
}

// deleteFiles deletes those that meet a condition on $1, and leaves their chunks to Sweep.
func deleteFiles(tx *store.Tx, condition, value string) error {
	err := tx.Exec(`INSERT INTO loose_files (id, delete_at) SELECT id, CAST($2 AS BIGINT) FROM files WHERE `+condition,
		value, tx.Now.Add(deletionGrace))
	if err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM files WHERE `+condition, value)
}

// UploadTimes returns when each file that an account has was first uploaded, by its URL.
func UploadTimes(q store.Querier, account string) (map[string]timeutil.Time, error) {
	type row struct {
		name, path string
		at         timeutil.Time
	}
	rows, err := store.All(q, func(r *row) []any { return []any{&r.name, &r.path, &r.at} },
		`SELECT name, path, files.created_at FROM collections JOIN files ON collection_id = collections.id
		 WHERE account = $1 AND name IS NOT NULL`, account)
	times := map[string]timeutil.Time{}
	for _, r := range rows {
		times[urlPrefix(r.name)+r.path] = r.at
	}
	return times, err
}
