package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const (
	// The keys of advisory locks: "krawl" in ASCII, then a number.
	writeLock  = 0x6b7261776c01
	schemaLock = 0x6b7261776c02

	connectPatience = 5 * time.Second
	// answerPatience bounds a read and the wait for the write lock, and
	// writePatience a transaction, so that a database that hangs counts as away.
	answerPatience = 10 * time.Second
	writePatience  = time.Minute

	// sessionSettings hold for each connection. A node that freezes inside a
	// transaction loses it, and the write lock with it. Every query is written for
	// an index, and a plan that was cached while its table was empty must use it
	// too. A commit must be on disk whatever the server's default.
	sessionSettings = `SET idle_in_transaction_session_timeout = '5s'; SET default_transaction_isolation = 'read committed';
		SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`
)

// IsPostgres reports whether address is a PostgreSQL URL, and so no file.
func IsPostgres(address string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(address), "://")
	return (scheme == "postgres" || scheme == "postgresql") && len(scheme) < len(address)
}

// Shown returns a database's address without any password in it.
func Shown(address string) string {
	if !strings.Contains(address, "://") && !strings.Contains(address, "password=") {
		return address
	}
	// A password with a bare / or # in it moves the rest of the URL elsewhere.
	if u, err := url.Parse(address); err == nil && u.Scheme != "" && !strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return u.Scheme + "://" + u.Host + u.Path
	}
	return "URL"
}

// postgres is a database that any number of nodes share.
type postgres struct {
	config *pgx.ConnConfig
	// Each use has a pool of its own, so that none can starve another.
	writer, readers, jobs, pulse *sql.DB
	node                         string
	log                          *slog.Logger
	// troubled is when a roll call last failed.
	troubled time.Time

	stopListening context.CancelFunc
	listening     sync.WaitGroup
}

func openPostgres(ctx context.Context, address string, as role, db *DB) (p *postgres, err error) {
	p = &postgres{node: db.Node(), log: db.log}
	_, rest, _ := strings.Cut(address, "://")
	// pgx's own complaint would quote the URL.
	if p.config, err = pgx.ParseConfig("postgres://" + rest); err != nil || Shown(address) == "URL" {
		return nil, errors.New("it cannot be read, or names a file or a setting that cannot; " +
			"write it as postgres://user:password@host:5432/name, with any @ : / ? # % in the password percent-encoded")
	}
	p.config.RuntimeParams["application_name"] = nodePrefix + p.node
	p.config.RuntimeParams["client_encoding"] = "UTF8"
	if p.config.ConnectTimeout == 0 {
		p.config.ConnectTimeout = connectPatience
	}
	first, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return nil, explainPostgres(err)
	}
	encoding := first.PgConn().ParameterStatus("server_encoding")
	if _ = first.Close(ctx); encoding != "UTF8" && encoding != "SQL_ASCII" {
		return nil, fmt.Errorf("its encoding is %s, which cannot hold every text; make one with createdb --encoding UTF8 --template template0", encoding)
	}
	p.writer, p.readers, p.jobs, p.pulse = p.pool(1), p.pool(max(readerCount(), 4)), p.pool(3), p.pool(1)
	ctx, p.stopListening = context.WithCancel(context.WithoutCancel(ctx))
	if as == owner {
		p.listening.Go(func() { p.listen(ctx, &db.signals) })
	}
	return p, nil
}

func (p *postgres) pool(size int) *sql.DB {
	pool := stdlib.OpenDB(*p.config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

// shutDown is the SQLSTATE with which a stopping server ends its connections.
const shutDown = "57P01"

// postgresCode returns the SQLSTATE in err, or "".
func postgresCode(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && len(e.Code) == 5 {
		return e.Code
	}
	return ""
}

func explainPostgres(err error) error {
	_, unreached := errors.AsType[*pgconn.ConnectError](err)
	var remedy string
	switch code := postgresCode(err); {
	case code == "3D000":
		remedy = "it does not exist; make it with createdb"
	case strings.HasPrefix(code, "28"):
		remedy = "it refused the user or the password; check them, and the server's pg_hba.conf"
	case code == "42501", code == "3F000":
		remedy = "this user may not make or use tables in it; make the user its owner"
	case code == "42P07":
		remedy = "it holds another program's tables; give Krawl a database or a schema of its own"
	case code == "25006":
		remedy = "it is read-only; name the primary server"
	case unreached:
		remedy = "it cannot be reached; check that PostgreSQL runs at that host and port"
	default:
		return err
	}
	return fmt.Errorf("%s: %w", remedy, err)
}

func (p *postgres) read(ctx context.Context, fn func(context.Context, *sql.DB) error) error {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	return fn(ctx, p.readers)
}

// begin takes the write lock. Each later statement then sees all earlier commits.
func (p *postgres) begin(ctx context.Context) (*session, error) {
	ctx, cancel := context.WithCancel(ctx)
	limit := time.AfterFunc(answerPatience, cancel)
	s := &session{ctx: ctx, release: func() { limit.Stop(); cancel() }}
	var err error
	if s.Tx, err = p.writer.BeginTx(ctx, nil); err == nil {
		_, err = s.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, writeLock)
	}
	if err != nil {
		s.release() // which rolls back
		return nil, err
	}
	limit.Reset(writePatience)
	return s, nil
}

func (p *postgres) commit(s *session, topics []string) error {
	if err := notify(s, topics); err != nil {
		return err
	}
	return s.Commit()
}

// schema lets nodes that start together on an empty database take turns.
func (p *postgres) schema(ctx context.Context, fn func(schema) error) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return explainPostgres(err)
	}
	defer conn.Close(ctx) // which frees the lock
	var foreign bool
	if _, err = conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, schemaLock); err == nil {
		err = conn.QueryRow(ctx, `SELECT to_regclass('river_job') IS NOT NULL AND to_regclass($1) IS NULL`, versionTable).Scan(&foreign)
	}
	if err == nil && foreign {
		return errors.New("it holds another program's job queue; give Krawl a database or a schema of its own")
	} else if err == nil {
		err = fn(schema{pool: p.jobs, dialect: goose.DialectPostgres})
	}
	return explainPostgres(err)
}

func (p *postgres) jobDriver() riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(p.jobs) }

// scrub rewrites the tables. Their old pages live on in the write-ahead log for a while.
func (p *postgres) scrub(ctx context.Context, tables []string) error {
	_, err := p.jobs.ExecContext(ctx, `VACUUM FULL `+strings.Join(tables, ", "))
	return err
}

func (p *postgres) close() error {
	p.stopListening()
	p.listening.Wait()
	return errors.Join(p.writer.Close(), p.readers.Close(), p.jobs.Close(), p.pulse.Close())
}
