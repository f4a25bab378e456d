// Package store opens and migrates the database, runs transactions on it, and
// holds the job client. Each feature keeps its own SQL.
package store

import (
	"context"
	"crypto/cipher"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"krawl/internal/chrono"
)

// DB is an open database. Its tables are the truth; jobs and signals only say
// when to look at them.
type DB struct {
	writer, readers *sql.DB
	lock            *flock.Flock
	aead            cipher.AEAD // nil without an encryption key
	clock           func() time.Time
	log             *slog.Logger

	writes  chan *write
	closing chan struct{}
	closed  chan struct{}
	signals signals

	driver   *jobDriver
	workers  *river.Workers
	queues   map[string]river.QueueConfig
	jobs     *river.Client[*sql.Tx]
	stopping chan struct{}
}

// Open opens the database at path for one server, making and migrating it as
// needed. Every time that Krawl stores or compares comes from clock.
func Open(ctx context.Context, path string, clock func() time.Time, log *slog.Logger) (*DB, error) {
	return open(ctx, path, owner, clock, log)
}

// Share is Open for a command that works beside a server, if one is running.
func Share(ctx context.Context, path string, clock func() time.Time, log *slog.Logger) (*DB, error) {
	return open(ctx, path, sharer, clock, log)
}

// Visit is Share for a command that has no use for a new database.
func Visit(ctx context.Context, path string, clock func() time.Time, log *slog.Logger) (*DB, error) {
	return open(ctx, path, visitor, clock, log)
}

// role is what a process wants of a database.
type role int

const (
	owner role = iota
	sharer
	visitor
)

func open(ctx context.Context, path string, as role, clock func() time.Time, log *slog.Logger) (*DB, error) {
	db := &DB{
		clock: clock, log: log,
		writes: make(chan *write), closing: make(chan struct{}), closed: make(chan struct{}),
		workers: river.NewWorkers(), queues: map[string]river.QueueConfig{}, stopping: make(chan struct{}),
	}
	if err := db.openSQLite(ctx, path, as); err != nil {
		return nil, fmt.Errorf("the database %s: %w", path, err)
	}
	db.driver = newJobDriver(db.writer)
	go db.commitLoop()
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("the database %s: %w", path, err), db.Close())
	}
	if as != owner {
		return db, db.lock.Unlock()
	}
	return db, nil
}

// Close waits for the transaction in hand, then releases the database.
func (db *DB) Close() error {
	close(db.closing)
	<-db.closed
	return errors.Join(db.readers.Close(), db.writer.Close(), db.lock.Unlock())
}

// Clock returns the present time.
func (db *DB) Clock() time.Time { return db.clock() }

// Now returns the present time as it is stored.
func (db *DB) Now() chrono.Time { return chrono.At(db.clock()) }

// NewID returns a UUID that sorts after every earlier one.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Setting returns a fact that the database keeps about itself, or nil.
func Setting(q Querier, name string) ([]byte, error) {
	value, err := Value[[]byte](q, `SELECT value FROM settings WHERE name = $1`, name)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

// Set stores a fact for [Setting].
func (tx *Tx) Set(name string, value []byte) error {
	return tx.Exec(`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2`, name, value)
}
