// Package queue runs jobs that are stored in the database, in the same transaction as
// the work that they stand for. It is the only package that uses River, and it uses
// only River's public API.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

const (
	// stopGrace is how long jobs may go on after a stop was asked for. Then their
	// contexts end, and they are left to another node or the next start.
	stopGrace = 5 * time.Second
	// maxAttempts is as good as no limit: jobs decide for themselves when to give up.
	maxAttempts = 30_000
	// pollInterval bounds the wait of a job that River does not announce: one that is
	// retried, or inserted within fetchCooldown of another.
	pollInterval  = 500 * time.Millisecond
	fetchCooldown = time.Millisecond
)

// Queue is this node's part in the job queue. Register its workers, and then Start it.
type Queue struct {
	db       *store.DB
	log      *slog.Logger
	listener listeningDriver
	client   *river.Client[*sql.Tx] // nil until Start

	workers   *river.Workers
	queues    map[string]river.QueueConfig
	replacers map[string]replacer // by kind
	// working holds the ids of the jobs that this node's workers are running.
	working sync.Map

	// startMu keeps a delayed start from overtaking Stop.
	startMu  sync.Mutex
	started  atomic.Bool
	stopping chan struct{}

	stopBackground context.CancelFunc
	background     sync.WaitGroup
}

// New returns a queue on db that has no workers yet.
func New(db *store.DB, log *slog.Logger) *Queue {
	q := &Queue{
		db:        db,
		log:       log,
		workers:   river.NewWorkers(),
		queues:    map[string]river.QueueConfig{},
		replacers: map[string]replacer{},
		stopping:  make(chan struct{}),
	}
	q.registerTakeover()
	return q
}

// Start starts the workers. If the database cannot be written, they start when it can.
func (q *Queue) Start(ctx context.Context) error {
	if err := q.newClient(ctx); err != nil {
		return err
	}
	ctx, q.stopBackground = context.WithCancel(context.WithoutCancel(ctx))
	err := q.startWorkers(ctx)
	if err != nil && !store.Unavailable(err) {
		q.stopBackground()
		q.listener.close()
		return err
	}
	q.background.Go(func() {
		q.retryStart(ctx)
		q.monitor(ctx)
	})
	return nil
}

func (q *Queue) newClient(ctx context.Context) error {
	var err error
	q.listener, err = newListeningDriver(ctx, q.db)
	if err != nil {
		return err
	}
	q.client, err = river.NewClient(q.listener.driver, &river.Config{
		ID:                q.db.Node(),
		Workers:           q.workers,
		Queues:            q.queues,
		Logger:            riverLogger(q.log),
		FetchCooldown:     fetchCooldown,
		FetchPollInterval: pollInterval,
		// Jobs keep their own deadlines. With no timeout River's rescuer, which
		// takes minutes, leaves them alone, and takeover.go finds those that are lost.
		JobTimeout:                  -1,
		MaxAttempts:                 maxAttempts,
		RetryPolicy:                 linearRetries{},
		CompletedJobRetentionPeriod: time.Minute,
		SoftStopTimeout:             stopGrace,
	})
	if err != nil {
		q.listener.close()
		return fmt.Errorf("configuring the job queue: %w", err)
	}
	return nil
}

// retryStart returns once the workers have started, or the queue stops.
func (q *Queue) retryStart(ctx context.Context) {
	for !q.Started() && !q.IsStopping() {
		err := q.db.RetryWhileUnavailable(ctx, func() error { return q.startWorkers(ctx) })
		if err == nil || ctx.Err() != nil {
			return
		}
		q.log.Error("the workers failed to start", "error", err)
		_ = timeutil.Sleep(ctx, time.Second)
	}
}

// startWorkers may be called again after it has failed.
func (q *Queue) startWorkers(ctx context.Context) error {
	if err := q.db.Probe(ctx); err != nil {
		return err
	}
	q.startMu.Lock()
	defer q.startMu.Unlock()
	if q.IsStopping() {
		return nil
	}
	if err := Migrate(ctx, q.db); err != nil {
		return err
	}
	// Other nodes must know this one before it takes a job, or they would take that job over.
	if err := q.db.Heartbeat(ctx); err != nil {
		return err
	}
	// River stops at once when this context ends, and Stop wants it to stop gently.
	if err := q.client.Start(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("starting the job queue: %w", store.Classify(err))
	}
	q.started.Store(true)
	return nil
}

// Started reports whether this node's workers have started.
func (q *Queue) Started() bool { return q.started.Load() }

// Stop takes no more jobs, and returns when the running ones have ended or been put back.
func (q *Queue) Stop(ctx context.Context) error {
	q.startMu.Lock()
	close(q.stopping)
	q.startMu.Unlock()

	err := q.client.Stop(ctx)
	q.stopBackground()
	q.background.Wait()
	q.listener.close()
	if err != nil {
		return fmt.Errorf("stopping the job queue: %w", err)
	}
	// If this fails, the other nodes notice the missing heartbeat.
	_ = q.db.RemoveNode(ctx)
	return nil
}

// Stopping is closed once Stop has been called.
func (q *Queue) Stopping() <-chan struct{} { return q.stopping }

// IsStopping reports whether Stop has been called.
func (q *Queue) IsStopping() bool {
	select {
	case <-q.stopping:
		return true
	default:
		return false
	}
}
