package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// jobDriver is River's SQLite driver, except that new jobs are announced in
// memory. River's own way is a table that it polls every 50 ms, which delays
// each job and keeps an idle server busy. One process owns the file, so no other
// needs to hear.
type jobDriver struct {
	*riversqlite.Driver
	queues chan string
}

func newJobDriver(writer *sql.DB) *jobDriver {
	return &jobDriver{riversqlite.New(writer), make(chan string, 4*maxGroup)}
}

// announce says that a queue has a new job. One that is dropped is found by the next poll.
func (d *jobDriver) announce(queue string) {
	select {
	case d.queues <- queue:
	default:
	}
}

// SupportsListenNotify is false so that River writes no notifications of its own.
func (d *jobDriver) SupportsListenNotify() bool { return false }

func (d *jobDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return jobListener(d.queues)
}

type jobListener <-chan string

// WaitForNotification gives what River's Client.InsertTx would have sent.
func (l jobListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case queue := <-l:
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue":%q}`, queue)}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (jobListener) Connect(context.Context) error          { return nil }
func (jobListener) Close(context.Context) error            { return nil }
func (jobListener) Listen(context.Context, string) error   { return nil }
func (jobListener) Unlisten(context.Context, string) error { return nil }
func (jobListener) Ping(context.Context) error             { return nil }
func (jobListener) Schema() string                         { return "" }
func (jobListener) SetAfterConnectExec(string)             {}
