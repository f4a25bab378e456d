package index

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"

	"modernc.org/sqlite"
	_ "modernc.org/sqlite/vec" // adds sqlite-vec's functions to every connection
)

//go:embed schema.sql
var schema string

const (
	// maxReaders and the sizes of the page caches bound an index's memory. The operating system caches the rest.
	maxReaders = 4

	// layoutSettings need the write lock, so only a new database gets them.
	layoutSettings = `PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL`
	// A power cut may lose the last commits, which the next refresh makes again.
	writerSettings = `PRAGMA busy_timeout = 30000; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608;
		PRAGMA secure_delete = ON; PRAGMA cache_size = -1024; PRAGMA temp_store = MEMORY`
	// shortBusyTimeout is the writer's once it is open, because a context cannot end SQLite's wait.
	shortBusyTimeout = `PRAGMA busy_timeout = 200`
	readerSettings   = `PRAGMA busy_timeout = 30000; PRAGMA query_only = ON;
		PRAGMA cache_size = -512; PRAGMA temp_store = MEMORY`
)

// The names of the databases that belong to one connection, and end with it.
const (
	temporaryDatabase = "" // SQLite moves it to a file without a name when it outgrows its cache
	memoryDatabase    = ":memory:"
)

// database is one open SQLite database. Its channels hold the connections that are idle.
type database struct {
	pool    *sql.DB
	conns   []*conn
	writer  chan *conn
	readers chan *conn
}

// openFileDatabase opens a file that other processes may use too.
func openFileDatabase(path string) (*database, error) {
	readers := min(max(runtime.GOMAXPROCS(0), 2), maxReaders)
	return openDatabase(url.PathEscape(filepath.ToSlash(path)), readers)
}

// openDatabase opens a database, and makes its tables if it has none. With no readers, the writer also reads.
func openDatabase(name string, readers int) (*database, error) {
	connector, err := sqlite.NewConnector("file:" + name)
	if err != nil {
		return nil, err
	}
	db := &database{pool: sql.OpenDB(connector), writer: make(chan *conn, 1)}
	db.readers = db.writer
	if readers > 0 {
		db.readers = make(chan *conn, readers)
	}
	if err := db.connectAll(readers); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (db *database) connectAll(readers int) error {
	if err := db.connect(db.writer, writerSettings); err != nil {
		return err
	}
	writer := db.conns[0]
	if err := createTables(writer); err != nil {
		return err
	}
	if err := writer.script(shortBusyTimeout); err != nil {
		return err
	}
	for range readers {
		if err := db.connect(db.readers, readerSettings); err != nil {
			return err
		}
	}
	return nil
}

func (db *database) connect(idle chan *conn, settings string) error {
	raw, err := db.pool.Conn(context.Background())
	if err != nil {
		return err
	}
	c := &conn{raw: raw, statements: map[string]*sql.Stmt{}}
	db.conns = append(db.conns, c)
	idle <- c
	return c.script(settings)
}

func createTables(c *conn) error {
	exist, err := value[bool](c, `SELECT count(*) > 0 FROM sqlite_schema`)
	if err != nil || exist {
		return err
	}
	if err := c.script(layoutSettings); err != nil {
		return err
	}
	return c.transaction(`BEGIN IMMEDIATE`, func(c *conn) error { return c.script(schema) })
}

// withConn calls fn with one of the idle connections.
func withConn(ctx context.Context, idle chan *conn, fn func(*conn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case c := <-idle:
		defer func() { idle <- c }()
		return fn(c)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (db *database) close() error {
	var errs []error
	for _, c := range db.conns {
		for _, statement := range c.statements {
			errs = append(errs, statement.Close())
		}
		errs = append(errs, c.raw.Close())
	}
	if err := errors.Join(append(errs, db.pool.Close())...); err != nil {
		return fmt.Errorf("close the index: %w", err)
	}
	return nil
}
