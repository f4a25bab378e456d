package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	sqlite3 "modernc.org/sqlite/lib"

	"krawl/internal/platform/timeutil"
)

// outageError is an error of the database as a whole, and not of the statement that met it.
type outageError struct{ error }

func (o outageError) Unwrap() error { return o.error }

var errClosed = outageError{errors.New("the database is closed")}

// Unavailable reports whether err means that the database cannot serve for now,
// as on a full disk or in a restart, so that the same request may work later.
// A write that failed in this way may have been stored all the same.
func Unavailable(err error) bool {
	_, ok := errors.AsType[outageError](err)
	return ok
}

// Classify marks an error from a database driver for [Unavailable]. It must be called where
// the error arises, since further up a lost connection might as well be one to a web site.
func Classify(err error) error {
	if err != nil && isOutage(err) {
		return outageError{err}
	}
	return err
}

var (
	sqliteOutageCodes = []int{
		sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY,
		sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_NOMEM,
	}
	// postgresOutageClasses are connections, deadlocks, resources, shutdowns and I/O.
	postgresOutageClasses = []string{"08", "40", "53", "57", "58"}
	postgresOutageCodes   = []string{pgReadOnlyTransaction, pgIdleInTransactionTimeout, pgLockNotAvailable}
	lostConnectionErrors  = []error{
		io.EOF, io.ErrUnexpectedEOF, context.Canceled,
		driver.ErrBadConn, sql.ErrTxDone, sql.ErrConnDone, pgconn.ErrConnClosed,
	}
)

func isOutage(err error) bool {
	if slices.Contains(sqliteOutageCodes, sqliteCode(err)) {
		return true
	}
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if code := postgresCode(err); code != "" {
		return slices.Contains(postgresOutageClasses, code[:2]) || slices.Contains(postgresOutageCodes, code)
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return true
	}
	if pgconn.SafeToRetry(err) {
		return true
	}
	return slices.ContainsFunc(lostConnectionErrors, func(lost error) bool { return errors.Is(err, lost) })
}

// RetryWhileUnavailable calls try again for as long as the database is unavailable, until ctx ends.
func (db *DB) RetryWhileUnavailable(ctx context.Context, try func() error) error {
	const firstWait = 50 * time.Millisecond
	for wait := firstWait; ; wait = min(2*wait, time.Second) {
		err := try()
		if !Unavailable(err) || ctx.Err() != nil || db.lifetime.Err() != nil {
			return err
		}
		if wait == firstWait {
			db.log.Error("the database is unavailable; work waits for it", "error", err)
		}
		if timeutil.Sleep(ctx, wait) != nil {
			return err
		}
	}
}

// WriteWithRetry is Write for background work, which waits out an outage. A commit can
// succeed while its acknowledgement is lost, so fn may find its own earlier writes.
func (db *DB) WriteWithRetry(ctx context.Context, fn func(*Tx) error) error {
	return db.RetryWhileUnavailable(ctx, func() error { return db.Write(ctx, fn) })
}
