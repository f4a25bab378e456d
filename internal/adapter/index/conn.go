package index

import (
	"context"
	"database/sql"
)

// conn is a connection that keeps its prepared statements, because parsing one costs more than
// running it. Statements take no context: they are short, and watching one costs a goroutine.
type conn struct {
	raw        *sql.Conn
	statements map[string]*sql.Stmt
	memo       *memo // nil for a connection that writes
}

func (c *conn) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	statement, err := c.raw.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, err
	}
	c.statements[query] = statement
	return statement, nil
}

// script runs statements that are not worth keeping.
func (c *conn) script(statements string) error {
	_, err := c.raw.ExecContext(context.Background(), statements)
	return err
}

func (c *conn) exec(query string, args ...any) error {
	_, err := c.execResult(query, args...)
	return err
}

func (c *conn) execResult(query string, args ...any) (sql.Result, error) {
	statement, err := c.prepare(query) //nolint:sqlclosecheck // the connection keeps it
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(context.Background(), args...)
}

// execEach runs several statements with the same arguments.
func (c *conn) execEach(queries []string, args ...any) error {
	for _, query := range queries {
		if err := c.exec(query, args...); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) transaction(begin string, fn func(*conn) error) error {
	if err := c.exec(begin); err != nil {
		return err
	}
	err := fn(c)
	if err == nil {
		err = c.exec(`COMMIT`)
	}
	if err != nil {
		_ = c.exec(`ROLLBACK`) // it fails if SQLite has rolled back by itself
	}
	return err
}

// each scans a query's rows into targets, and calls more after each one until that returns false.
func (c *conn) each(targets []any, more func() bool, query string, args ...any) error {
	statement, err := c.prepare(query) //nolint:sqlclosecheck // the connection keeps it
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(context.Background(), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if !more() {
			break
		}
	}
	return rows.Err()
}

// row scans a query's first row into targets, and reports whether there was one.
func (c *conn) row(targets []any, query string, args ...any) (found bool, err error) {
	stop := func() bool {
		found = true
		return false
	}
	err = c.each(targets, stop, query, args...)
	return found, err
}

// all returns a query's rows. fields lists where an item's columns go.
func all[T any](c *conn, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var items []T
	var item T
	keep := func() bool {
		items = append(items, item)
		return true
	}
	err := c.each(fields(&item), keep, query, args...)
	return items, err
}

// values is all for a single column.
func values[T any](c *conn, query string, args ...any) ([]T, error) {
	return all(c, func(v *T) []any { return []any{v} }, query, args...)
}

// value returns the single column of a query's first row, or zero if there is none.
func value[T any](c *conn, query string, args ...any) (T, error) {
	var v T
	_, err := c.row([]any{&v}, query, args...)
	return v, err
}
