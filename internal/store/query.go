package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"

	"krawl/internal/fault"
)

// Querier is where a query runs: a *Tx, or a *DB to read what is committed.
type Querier interface {
	query(query string, args []any) (*sql.Rows, error)
}

func (db *DB) query(query string, args []any) (*sql.Rows, error) {
	return db.readers.Query(query, args...)
}

func (tx *Tx) query(query string, args []any) (*sql.Rows, error) {
	return tx.sql.Query(query, args...)
}

// All returns a T for each row. fields says where in a T each column goes.
func All[T any](q Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.query(query, args)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// One is All for a single row. With none it returns sql.ErrNoRows.
func One[T any](q Querier, fields func(*T) []any, query string, args ...any) (item T, err error) {
	items, err := All(q, fields, query, args...)
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, sql.ErrNoRows
	}
	return items[0], nil
}

// Values is All for a single column.
func Values[T any](q Querier, query string, args ...any) ([]T, error) {
	return All(q, whole[T], query, args...)
}

// Value is One for a single column.
func Value[T any](q Querier, query string, args ...any) (T, error) {
	return One(q, whole[T], query, args...)
}

func whole[T any](value *T) []any { return []any{value} }

// OrNotFound turns a missing row into the refusal that a client gets for it.
func OrNotFound(err error, thing string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fault.NotFound(thing)
	}
	return err
}

// Nullable returns nil for a zero value, which is NULL in SQL and null in JSON.
func Nullable[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// JSON encodes a value for a column or an answer. It leaves <, > and & alone, so
// that a client's own JSON comes back as it was sent.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
