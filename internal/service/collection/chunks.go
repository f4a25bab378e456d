package collection

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/store"
	"krawl/internal/text/document"
)

const (
	// chunkSize is small, since on SQLite every other write waits for a chunk's.
	chunkSize = 256 << 10
	// chunksPerDeletion is the same for deleting them.
	chunksPerDeletion = 8
)

// writeChunks stores a body under a file's ID, and sets its Size and SHA256. It calls check before each chunk.
func (s *Service) writeChunks(ctx context.Context, file *File, body io.Reader, check func() error) error {
	hash := sha256.New()
	var chunk bytes.Buffer
	for n := 0; ; n++ {
		chunk.Reset()
		size, err := chunk.ReadFrom(io.LimitReader(body, chunkSize))
		file.Size += int(size)
		if file.Size > document.MaxFileBytes || errors.As(err, new(*http.MaxBytesError)) {
			return errTooLarge
		}
		if err != nil {
			return errCutOff
		}
		if size == 0 {
			file.SHA256 = hex.EncodeToString(hash.Sum(nil))
			return nil
		}
		if err := check(); err != nil {
			return err
		}
		hash.Write(chunk.Bytes())
		if err := s.writeChunk(ctx, file.ID, n, chunk.Bytes()); err != nil {
			return fmt.Errorf("storing a file: %w", err)
		}
	}
}

func (s *Service) writeChunk(ctx context.Context, id string, n int, chunk []byte) error {
	return s.db.WriteUnlocked(ctx, func(tx *store.Tx) error {
		if n == 0 {
			err := tx.Exec(`INSERT INTO loose_files (id, delete_at) VALUES ($1, $2)`, id, tx.Now.Add(2*UploadTimeout))
			if err != nil {
				return err
			}
		}
		return tx.Exec(`INSERT INTO file_chunks (file_id, n, body) VALUES ($1, $2, $3)`, id, n, chunk)
	})
}

// claimChunks keeps Sweep from a file's chunks, unless that may have begun on them.
func claimChunks(tx *store.Tx, id string) error {
	claimed, err := tx.ExecRows(
		`DELETE FROM loose_files WHERE id = $1 AND delete_at > $2`,
		id,
		tx.Now.Add(UploadTimeout/2),
	)
	if err == nil && claimed == 0 {
		return errCutOff
	}
	return err
}

// discard has Sweep delete the chunks of a file, unless it was committed. If that fails, they go later.
func (s *Service) discard(ctx context.Context, id string) {
	_ = s.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		return tx.Exec(`UPDATE loose_files SET delete_at = $2 WHERE id = $1`, id, tx.Now)
	})
}

// Sweep deletes the chunks of the files that were deleted, or that never arrived whole.
func (s *Service) Sweep(ctx context.Context) error {
	for {
		ids, err := store.Values[string](s.db.Reader(ctx),
			`SELECT id FROM loose_files WHERE delete_at <= $1 LIMIT 100`, s.db.Now())
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.db.WriteUnlocked(ctx, func(tx *store.Tx) error { return deleteSomeChunks(tx, ids) }); err != nil {
			return fmt.Errorf("deleting a file's chunks: %w", err)
		}
	}
}

func deleteSomeChunks(tx *store.Tx, ids []string) error {
	slices.Sort(ids) // so that two nodes do not deadlock
	left := chunksPerDeletion
	for _, id := range ids {
		deleted, err := tx.ExecRows(`DELETE FROM file_chunks WHERE file_id = $1
			AND n IN (SELECT n FROM file_chunks WHERE file_id = $1 ORDER BY n LIMIT $2)`, id, left)
		left -= deleted
		if err != nil || left == 0 {
			return err
		}
		if err := tx.Exec(`DELETE FROM loose_files WHERE id = $1`, id); err != nil {
			return err
		}
	}
	return nil
}

// chunkReader is an io.ReaderAt of a stored file, which holds one chunk at a time.
type chunkReader struct {
	ctx context.Context
	db  *store.DB
	id  string

	mu    sync.Mutex
	n     int64
	chunk []byte
	// err is the first failure, which a parser would take for a fault of the file.
	err error
}

func (s *Service) newChunkReader(ctx context.Context, id string) *chunkReader {
	return &chunkReader{ctx: ctx, db: s.db, id: id, n: -1}
}

func (r *chunkReader) section(size int) *io.SectionReader {
	return io.NewSectionReader(r, 0, int64(size))
}

// ReadAt implements io.ReaderAt.
func (r *chunkReader) ReadAt(p []byte, offset int64) (read int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for read < len(p) && r.err == nil {
		at := offset + int64(read)
		if at/chunkSize != r.n {
			r.load(at / chunkSize)
			continue
		}
		if at%chunkSize >= int64(len(r.chunk)) {
			return read, io.EOF
		}
		read += copy(p[read:], r.chunk[at%chunkSize:])
	}
	return read, r.err
}

func (r *chunkReader) load(n int64) {
	r.n = n
	r.err = r.db.RetryWhileUnavailable(r.ctx, func() (err error) {
		r.chunk, err = store.Value[[]byte](r.db.Reader(r.ctx),
			`SELECT body FROM file_chunks WHERE file_id = $1 AND n = $2`, r.id, n)
		return err
	})
	if errors.Is(r.err, sql.ErrNoRows) {
		r.err = index.ErrGone
	}
}
