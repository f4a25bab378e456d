package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"krawl/internal/platform/timeutil"
)

const (
	notifyChannel = "krawl"
	// topicsPerNotification keeps a notification under PostgreSQL's 8,000 bytes.
	topicsPerNotification = 100
	reconnectWait         = 250 * time.Millisecond
)

// notify has PostgreSQL send topics to every node, this one too, if tx commits.
func notify(tx *connTx, topics []string) error {
	for chunk := range slices.Chunk(topics, topicsPerNotification) {
		_, err := tx.ExecContext(tx.ctx, `SELECT pg_notify($1, $2)`, notifyChannel, strings.Join(chunk, " "))
		if err != nil {
			return fmt.Errorf("notifying the nodes: %w", err)
		}
	}
	return nil
}

// listen passes notifications on to watchers until ctx ends.
func (p *postgres) listen(ctx context.Context, watchers *signals) {
	for ctx.Err() == nil {
		err := p.listenOnce(ctx, watchers)
		p.log.Debug("not listening to the database", "error", err)
		_ = timeutil.Sleep(ctx, reconnectWait)
	}
}

// listenOnce lasts as long as one connection does.
func (p *postgres) listenOnce(ctx context.Context, watchers *signals) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	err = withConnectTimeout(ctx, func(ctx context.Context) error {
		return conn.PgConn().Exec(ctx, `LISTEN `+notifyChannel).Close()
	})
	if err != nil {
		return err
	}
	watchers.wakeAll() // anything may have been missed

	receive := func(ctx context.Context) error {
		notification, err := conn.WaitForNotification(ctx)
		if notification != nil {
			watchers.wake(strings.Fields(notification.Payload))
		}
		return err
	}
	for {
		err := withConnectTimeout(ctx, receive)
		if pgconn.Timeout(err) {
			// Silence may mean that the connection is gone.
			err = withConnectTimeout(ctx, conn.Ping)
		}
		if err != nil {
			return err
		}
	}
}

func withConnectTimeout(ctx context.Context, fn func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return fn(ctx)
}
