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
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// With synchronous=FULL a commit survives a power cut, not only a crash. The driver's allocator gives a page twice
	// its size, so the caches are small. A reader's is emptied at every commit in any case.
	writerOptions = "_txlock=immediate&_busy_timeout=5000&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-2500)&_pragma=journal_size_limit(33554432)"
	readerOptions = "_busy_timeout=5000&_query_only=1&_pragma=temp_store(MEMORY)&_pragma=cache_size(-500)"

	// fileLockTimeout covers a server that was killed a moment ago and is still exiting.
	fileLockTimeout = 500 * time.Millisecond
)

var (
	errDiskFull = errors.New("its disk is full, and it has to be made or upgraded; free some space")
	errReadOnly = errors.New("it is read-only, or its folder is; " +
		"let this user write to both, or name another file with --db")
)

// sqliteFile is a database of one node, with one writing connection and a pool of readers.
type sqliteFile struct {
	writer   *sql.DB
	readers  *sql.DB
	lock     *flock.Flock
	mode     openMode
	signals  *signals
	fullDisk fullDisk
}

func openSQLite(ctx context.Context, path string, mode openMode, signals *signals) (*sqliteFile, error) {
	if looksLikeDSN(path) || path == "" || path == ":memory:" {
		return nil, errors.New("--db must be the path of a SQLite file, or a postgres:// URL")
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	// Where it exists, fdatasync is as durable as fsync and spares the timestamps.
	_, _ = sqlite.Fdatasync(true)

	writer, err := openSQLitePool(path, writerOptions, 1)
	if err != nil {
		return nil, err
	}
	readers, err := openSQLitePool(path, readerOptions, readerCount())
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	lock, err := lockFile(ctx, path, mode)
	if err != nil {
		return nil, errors.Join(err, writer.Close(), readers.Close())
	}
	f := &sqliteFile{writer: writer, readers: readers, lock: lock, mode: mode, signals: signals}
	if err := f.fullDisk.detect(ctx, path, readers); err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func readerCount() int { return min(max(2, runtime.GOMAXPROCS(0)), 8) }

// read checks ctx only at the start, since queries are short and watching it costs a goroutine for each.
func (f *sqliteFile) read(ctx context.Context, fn func(context.Context, *sql.DB) error) error {
	if err := ctx.Err(); err != nil {
		return Classify(err)
	}
	return f.fullDisk.read(f.readers, func(pool *sql.DB) error {
		return fn(context.WithoutCancel(ctx), pool)
	})
}

func (f *sqliteFile) begin(context.Context) (*connTx, error) {
	tx, err := f.fullDisk.begin(f.writer)
	if err != nil {
		return nil, err
	}
	return &connTx{Tx: tx, ctx: context.Background(), release: func() {}}, nil
}

func (f *sqliteFile) commit(tx *connTx, topics []string) error {
	if err := tx.Commit(); err != nil {
		return err
	}
	f.signals.wake(topics)
	return nil
}

func (f *sqliteFile) withSchemaLock(ctx context.Context, migrate func(schema) error) error {
	if f.mode != modeServer {
		defer f.lock.Unlock() //nolint:errcheck // close tries again
	}
	if f.fullDisk.active.Load() {
		return explainSQLite(f.read(ctx, func(_ context.Context, pool *sql.DB) error {
			return migrate(schema{pool: pool, dialect: goose.DialectSQLite3, readOnly: true})
		}))
	}
	foreign, err := Value[bool](directQuerier{ctx: ctx, conn: f.readers},
		`SELECT count(*) > 0 AND sum(name = $1) = 0 FROM sqlite_master WHERE type = 'table'`, versionTable)
	if err != nil {
		return explainSQLite(err)
	}
	if foreign {
		return errors.New("it holds another program's tables; name another file with --db")
	}
	return explainSQLite(migrate(schema{pool: f.writer, dialect: goose.DialectSQLite3, shared: !f.lock.Locked()}))
}

func (f *sqliteFile) jobPool() *sql.DB { return f.writer }

// scrub rewrites the whole file, and empties its log.
func (f *sqliteFile) scrub(ctx context.Context, _ []string) error {
	_, err := f.writer.ExecContext(ctx,
		`PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

func (f *sqliteFile) close() error {
	return errors.Join(f.fullDisk.close(), f.readers.Close(), f.writer.Close(), f.lock.Unlock())
}

// lockFile keeps a second server out; other commands go on without the lock if a server has it.
// It creates a missing file, readable by its owner only, since it will hold webhook secrets.
func lockFile(ctx context.Context, path string, mode openMode) (*flock.Flock, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil && mode == modeExisting:
		return nil, ErrNoDatabase
	case err == nil && info.IsDir():
		return nil, errors.New("it is a folder; give --db the path of a file")
	case err == nil && info.Mode().Perm()&0o222 == 0:
		return nil, errReadOnly
	}

	lock := flock.New(path + ".lock")
	if mode != modeServer {
		locked, err := lock.TryLock()
		if !locked {
			return lock, explainSQLite(err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, fileLockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, explainSQLite(err)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(explainSQLite(err), lock.Unlock())
	}
	return lock, file.Close()
}

// explainSQLite turns an error met while opening a file into one that says what to do.
func explainSQLite(err error) error {
	code := sqliteCode(err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("it is in use by another Krawl server; stop that one, or name another file with --db")
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("its folder does not exist; make the folder, or name another file with --db")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), code == sqlite3.SQLITE_READONLY:
		return errReadOnly
	case code == sqlite3.SQLITE_FULL, errors.Is(err, syscall.ENOSPC):
		return outageError{errDiskFull}
	case code == sqlite3.SQLITE_NOTADB, code == sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("it is not a SQLite database, or is damaged; "+
			"restore a backup, or name another file with --db: %w", sqliteCause(err))
	}
	return err
}

func openSQLitePool(path, options string, size int) (*sql.DB, error) {
	connector, err := sqlite.NewConnector("file:" + url.PathEscape(filepath.ToSlash(path)) + "?" + options)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(cachingConnector{connector})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool, nil
}

// sqliteCause returns SQLite's own error in err, or nil.
func sqliteCause(err error) *sqlite.Error {
	cause, _ := errors.AsType[*sqlite.Error](err)
	return cause
}

// sqliteCode returns the primary result code in err, or SQLITE_OK.
func sqliteCode(err error) int {
	cause := sqliteCause(err)
	if cause == nil {
		return sqlite3.SQLITE_OK
	}
	return cause.Code() & 0xff
}
