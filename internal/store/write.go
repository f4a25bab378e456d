package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"krawl/internal/chrono"
)

// maxGroup bounds how many writes share one commit, and so how long each waits.
const maxGroup = 256

var errClosed = errors.New("the database is closed")

// Tx is a transaction: all of its writes, jobs and signals happen, or none.
type Tx struct {
	// Now is the time of everything that the transaction stores.
	Now chrono.Time

	db        *DB
	sql       *sql.Tx
	committed []func()
}

type write struct {
	fn   func(*Tx) error
	tx   Tx
	err  error
	done chan struct{}
}

// Write runs fn in a transaction, and returns nil once that is on disk. Writes
// that arrive together share one sync, each inside its own savepoint, so fn
// must be quick and must not wait for anything but its Tx.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	w := &write{fn: fn, done: make(chan struct{})}
	select {
	case db.writes <- w:
		<-w.done
		return w.err
	case <-db.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Persist is Write for work that has nobody to give an error to: while the
// database is unavailable it tries again, until ctx ends.
func (db *DB) Persist(ctx context.Context, fn func(*Tx) error) error {
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := db.Write(ctx, fn)
		if !Unavailable(err) || errors.Is(err, errClosed) {
			return err
		}
		if pause == 50*time.Millisecond {
			db.log.Error("the database is unavailable; work waits for it", "error", err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}

func (db *DB) commitLoop() {
	defer close(db.closed)
	for {
		select {
		case <-db.closing:
			return
		case first := <-db.writes:
			group, err := db.commit(first)
			for _, w := range group {
				// A refusal may rest on a neighbour's write, so it falls with the commit.
				if err != nil {
					w.err = err
				}
				if w.err == nil {
					for _, fn := range w.tx.committed {
						fn()
					}
				}
				close(w.done)
			}
		}
	}
}

// commit runs first, and the writes that come while it does, in one transaction.
func (db *DB) commit(first *write) (group []*write, err error) {
	group = []*write{first}
	shared, err := db.writer.Begin()
	if err != nil {
		return group, err
	}
	for w := first; w != nil; {
		w.tx = Tx{Now: db.Now(), db: db, sql: shared}
		if err := w.run(); err != nil {
			_ = shared.Rollback()
			return group, err
		}
		if w = nil; len(group) < maxGroup {
			select {
			case w = <-db.writes:
				group = append(group, w)
			default:
			}
		}
	}
	return group, shared.Commit()
}

// run keeps the write's own error in w.err, and returns one that dooms the group.
func (w *write) run() error {
	if err := w.tx.Exec(`SAVEPOINT one_write`); err != nil {
		return err
	}
	if w.err = w.call(); Unavailable(w.err) {
		return w.err // SQLite may have rolled everything back
	} else if w.err != nil {
		if err := w.tx.Exec(`ROLLBACK TO one_write`); err != nil {
			return err
		}
	}
	return w.tx.Exec(`RELEASE one_write`)
}

func (w *write) call() (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic in a transaction: %v\n%s", p, debug.Stack())
		}
	}()
	return w.fn(&w.tx)
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.sql.Exec(query, args...)
	return err
}

// Count runs a statement, and returns how many rows it changed.
func (tx *Tx) Count(query string, args ...any) (int, error) {
	result, err := tx.sql.Exec(query, args...)
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}

// AfterCommit calls fn, which must not block, if and when the transaction commits.
func (tx *Tx) AfterCommit(fn func()) { tx.committed = append(tx.committed, fn) }
