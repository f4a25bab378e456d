package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// With synchronous=FULL a commit survives a power cut, not only a crash.
	writerOptions = "_txlock=immediate&_busy_timeout=5000&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-8000)&_pragma=journal_size_limit(33554432)"
	readerOptions = "_busy_timeout=5000&_query_only=1&_pragma=temp_store(MEMORY)"

	// lockPatience covers a server that was killed a moment ago and is still exiting.
	lockPatience = 500 * time.Millisecond
)

var errReadOnly = errors.New("it is read-only, or its folder is; let this user write to both, or name another file with --db")

// openSQLite gives db one writing connection and a pool of readers.
func (db *DB) openSQLite(ctx context.Context, path string, as role) (err error) {
	if strings.Contains(path, "://") || path == "" || path == ":memory:" {
		return errors.New("--db must be the path of a SQLite file")
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if db.lock, err = claimFile(ctx, path, as); err != nil {
		return err
	}
	// Where it exists, fdatasync is as durable as fsync and spares the timestamps.
	_, _ = sqlite.Fdatasync(true)
	if db.writer, err = openPool(path, writerOptions, 1); err == nil {
		db.readers, err = openPool(path, readerOptions, min(max(2, runtime.GOMAXPROCS(0)), 8))
	}
	if err != nil {
		return errors.Join(err, db.lock.Unlock())
	}
	return nil
}

// claimFile keeps a second server out, and makes the file if it is new, for its
// owner's eyes only: it holds webhook secrets. Only an owner must get the lock.
func claimFile(ctx context.Context, path string, as role) (*flock.Flock, error) {
	switch info, err := os.Stat(path); {
	case err != nil && as == visitor:
		return nil, errors.New("it does not exist; name the server's file with --db")
	case err == nil && info.IsDir():
		return nil, errors.New("it is a folder; give --db the path of a file")
	case err == nil && info.Mode().Perm()&0o222 == 0:
		return nil, errReadOnly
	}
	lock := flock.New(path + ".lock")
	if as != owner {
		if locked, err := lock.TryLock(); !locked {
			return lock, explainOpen(err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, explainOpen(err)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(explainOpen(err), lock.Unlock())
	}
	return lock, file.Close()
}

func explainOpen(err error) error {
	switch code := sqliteCode(err); {
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("it is in use by another Krawl server; stop that one, or name another file with --db")
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("its folder does not exist; make the folder, or name another file with --db")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), code == sqlite3.SQLITE_READONLY:
		return errReadOnly
	case code == sqlite3.SQLITE_NOTADB, code == sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("it is not a SQLite database, or is damaged; restore a backup, or name another file with --db: %w", err)
	}
	return err
}

func openPool(path, options string, size int) (*sql.DB, error) {
	connector, err := sqlite.NewConnector("file:" + url.PathEscape(filepath.ToSlash(path)) + "?" + options)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(cachingConnector{connector})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool, nil
}

// sqliteCode returns the primary result code in err, or SQLITE_OK.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// Unavailable reports whether err means that the database cannot serve for now,
// as on a full disk, so that the same request may work later.
func Unavailable(err error) bool {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN,
		sqlite3.SQLITE_READONLY, sqlite3.SQLITE_NOMEM:
		return true
	}
	return errors.Is(err, errClosed)
}

// scrub rewrites the file and empties its log, so that nothing deleted or
// overwritten can be read from either.
func (db *DB) scrub(ctx context.Context) error {
	_, err := db.writer.ExecContext(ctx, `PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
