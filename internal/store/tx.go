package store

import (
	"database/sql"
	"strings"

	"krawl/internal/chrono"
)

// Tx is a transaction: all of its writes, jobs and signals happen, or none.
type Tx struct {
	// Now is the time of everything that the transaction stores.
	Now chrono.Time

	db      *DB
	session *session
	// dirty says that it has changed the session, or broken it.
	dirty     bool
	topics    []string
	committed []func()
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.Count(query, args...)
	return err
}

// Count runs a statement, and returns how many rows it changed.
func (tx *Tx) Count(query string, args ...any) (int, error) {
	tx.dirty = true
	result, err := tx.session.ExecContext(tx.session.ctx, query, storable(args)...)
	if err != nil {
		return 0, classify(err)
	}
	n, err := result.RowsAffected()
	return int(n), err
}

func (tx *Tx) each(query string, args []any, scan func(*sql.Rows) error) error {
	err := eachRow(tx.session.ctx, tx.session.Tx, query, args, scan)
	tx.dirty = tx.dirty || err != nil || !strings.HasPrefix(query, "SELECT")
	return err
}

// AfterCommit calls fn, which must not block, if and when the transaction commits.
func (tx *Tx) AfterCommit(fn func()) { tx.committed = append(tx.committed, fn) }

// Signal wakes those who watch topic, on any node, once the transaction has
// committed. A topic is a short word with no spaces.
func (tx *Tx) Signal(topic string) { tx.topics = append(tx.topics, topic) }
