package index

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	errClosed  = errors.New("the index of the docs folder is closed")
	errDamaged = errors.New("the index of the docs folder is damaged")
	// errReplaced says that an index broke, and that its successor is empty until the next refresh.
	errReplaced = errors.New("the index of the docs folder is being made again")
)

// place is where a database is kept. Each is the fallback of the one before.
type place int

const (
	inCacheDir place = iota
	inTemporaryFile
	inMemory
)

// maxReplacements is enough for an index to be made again, and then to move to each fallback.
const maxReplacements = 3

// maxWriteAttempts times shortBusyTimeout is the half minute that a write waits for another process.
const maxWriteAttempts = 150

// storage holds a folder's database, and replaces it when it is damaged or its disk fails.
type storage struct {
	cache      cacheDir
	folderPath string
	log        *slog.Logger
	// isUnfilled is true from a replacement until a refresh has filled the new database.
	isUnfilled atomic.Bool
	// onUse, if set, is called before each use.
	onUse func()
	// suspensions counts how often the database was closed for now. Another process may remove it meanwhile.
	suspensions atomic.Int64

	mu           sync.RWMutex // held for reading while db is in use
	db           *database    // nil when closed or suspended
	isSuspended  bool
	place        place
	replacements int
	inUse        *flock.Flock // nil unless db is in the cache folder
}

func openStorage(cache cacheDir, folderPath string, log *slog.Logger) (*storage, error) {
	s := &storage{cache: cache, folderPath: folderPath, log: log}
	if err := s.openAnywhere(); err != nil {
		return nil, fmt.Errorf("make an index of %s: %w", folderPath, err)
	}
	return s, nil
}

func (s *storage) openAnywhere() error {
	if err := s.open(); err != nil {
		return s.openAfter(err)
	}
	return nil
}

// suspend closes the database until its next use, unless that would lose it.
func (s *storage) suspend() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil && s.place == inCacheDir {
		_ = s.closeDatabase() // a fault shows again when it is opened
		s.isSuspended = true
		s.suspensions.Add(1)
	}
}

// lockOpen locks mu for reading, with the database resumed. It holds no lock after an error.
func (s *storage) lockOpen() error {
	s.mu.RLock()
	for s.isSuspended {
		s.mu.RUnlock()
		if err := s.resume(); err != nil {
			return err
		}
		s.mu.RLock()
	}
	return nil
}

func (s *storage) resume() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.isSuspended {
		return nil
	}
	err := s.openAnywhere()
	s.isSuspended = err != nil
	return err
}

func (s *storage) open() (err error) {
	switch s.place {
	case inCacheDir:
		s.db, s.inUse, err = s.cache.open(s.folderPath)
	case inTemporaryFile:
		s.db, err = openDatabase(temporaryDatabase, 0)
	case inMemory:
		s.db, err = openDatabase(memoryDatabase, 0)
	}
	return err
}

// openAfter opens an empty database in the place of one that has failed.
func (s *storage) openAfter(cause error) error {
	if s.place == inCacheDir && isDamage(cause) {
		s.log.Warn("the index is damaged, so it is made again", "reason", cause.Error())
		cause = s.cache.locked(s.cache.file(s.folderPath).remove)
		if cause == nil {
			cause = s.open()
		}
	}
	for cause != nil && s.place < inMemory {
		s.place++
		if s.place == inMemory {
			s.log.Warn("the index cannot be kept on disk, so it is in memory", "reason", cause.Error())
		} else {
			s.log.Warn("the index cannot be kept in the cache folder, so it is temporary", "reason", cause.Error())
		}
		cause = s.open()
	}
	return cause
}

// read calls fn in a transaction that sees the index as it was at one moment.
func (s *storage) read(ctx context.Context, fn func(*conn) error) error {
	return s.use(func(db *database) error {
		read := func(c *conn) error {
			if db.readers != db.writer {
				if err := c.checkMemo(); err != nil {
					return err
				}
			}
			return fn(c)
		}
		return withConn(ctx, db.readers, func(c *conn) error { return c.transaction(`BEGIN`, read) })
	})
}

// write calls fn in a transaction, while no other connection of any process writes.
func (s *storage) write(ctx context.Context, fn func(*conn) error) error {
	for attempt := 1; ; attempt++ {
		err := s.withWriter(ctx, func(c *conn) error { return c.transaction(`BEGIN IMMEDIATE`, fn) })
		if sqliteCode(err) != sqlite3.SQLITE_BUSY || attempt == maxWriteAttempts {
			return err
		}
	}
}

func (s *storage) withWriter(ctx context.Context, fn func(*conn) error) error {
	return s.use(func(db *database) error { return withConn(ctx, db.writer, fn) })
}

// use calls fn with the database. It returns errReplaced if fn finds that broken.
func (s *storage) use(fn func(*database) error) error {
	if s.onUse != nil {
		s.onUse()
	}
	if err := s.lockOpen(); err != nil {
		return err
	}
	db := s.db
	err := errClosed
	if db != nil {
		err = fn(db)
	}
	s.mu.RUnlock()
	if isDamage(err) || isDiskFailure(err) {
		return s.replace(db, err)
	}
	return err
}

func (s *storage) replace(broken *database, cause error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != broken {
		return errReplaced // by another caller
	}
	if s.place == inMemory {
		return cause
	}
	_ = s.closeDatabase() // it is broken already
	s.replacements++
	s.isUnfilled.Store(true)
	if err := s.openAfter(cause); err != nil {
		return err
	}
	return errReplaced
}

// generation changes whenever the database is replaced.
func (s *storage) generation() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.replacements
}

// markFilled ends a refresh that began in that generation. It fails if the database was replaced meanwhile.
func (s *storage) markFilled(generation int) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.replacements != generation {
		return errReplaced
	}
	s.isUnfilled.Store(false)
	return nil
}

func (s *storage) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isSuspended = false
	return s.closeDatabase()
}

func (s *storage) closeDatabase() error {
	if s.db == nil {
		return nil
	}
	err := s.db.close()
	if s.inUse != nil {
		s.cache.file(s.folderPath).markUsed()
		err = errors.Join(err, s.inUse.Unlock())
	}
	s.db = nil
	s.inUse = nil
	return err
}

// isDamage reports whether an error shows that a database's contents are wrong. The
// statements are fixed, so SQLITE_ERROR means a missing table or a malformed vector.
func isDamage(err error) bool {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT:
		return true
	}
	return errors.Is(err, errDamaged)
}

func isDiskFailure(err error) bool {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return true
	}
	return false
}

// sqliteCode returns the primary result code in err, or SQLITE_OK.
func sqliteCode(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}
