package store

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// stopGrace is how long jobs may go on after a stop was asked for. Then their
// contexts end, and they are resumed at the next start.
const stopGrace = 5 * time.Second

// Work registers fn for the jobs of one kind, which has a queue of its own where
// up to slots run at once. A job can run more than once, so fn must fence its
// writes. Call it before StartJobs.
func Work[T river.JobArgs](db *DB, slots int, fn func(ctx context.Context, jobID int64, args T) error) {
	river.AddWorker(db.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		err := fn(ctx, job.ID, job.Args)
		if err != nil && db.IsStopping() {
			return river.JobSnooze(0)
		}
		if err != nil {
			db.log.Error("a job failed and will run again", "kind", job.Kind, "error", err)
		}
		return err
	}))
	if slots > 0 {
		var args T
		db.queues[args.Kind()] = river.QueueConfig{MaxWorkers: slots}
	}
}

// Priority orders the jobs of a queue, from First to First+3.
type Priority int

// First is the priority of the jobs that are taken before all others.
const First Priority = 1

// Enqueue adds a job, and returns its id.
func (tx *Tx) Enqueue(args river.JobArgs, priority Priority) (int64, error) {
	inserted, err := tx.db.jobs.InsertTx(context.Background(), tx.sql, args, &river.InsertOpts{Queue: args.Kind(), Priority: int(priority)})
	if err != nil {
		return 0, err
	}
	tx.AfterCommit(func() { tx.db.driver.announce(args.Kind()) })
	return inserted.Job.ID, nil
}

// StartJobs starts the workers, first of all on what the last server left
// unfinished. The file lock proves that server dead, so there is no need to
// wait for River's rescuer.
func (db *DB) StartJobs(ctx context.Context) error {
	err := db.Write(ctx, func(tx *Tx) error {
		return tx.Exec(`UPDATE river_job SET state = 'available' WHERE state IN ('running', 'retryable')`)
	})
	if err != nil {
		return err
	}
	db.jobs, err = river.NewClient[*sql.Tx](db.driver, &river.Config{
		Workers: db.workers,
		Queues:  db.queues,
		Logger:  slog.New(warningsOnly{db.log.Handler()}),
		// A commit announces its jobs, so polling is only for retries.
		FetchCooldown:     time.Millisecond,
		FetchPollInterval: 5 * time.Second,
		// Jobs keep their own deadlines, and decide for themselves when to give up.
		JobTimeout:                  -1,
		MaxAttempts:                 30_000,
		RetryPolicy:                 steadyRetries{},
		CompletedJobRetentionPeriod: time.Minute,
		SoftStopTimeout:             stopGrace,
	})
	if err != nil {
		return err
	}
	return db.jobs.Start(context.WithoutCancel(ctx))
}

// StopJobs takes no more jobs, and returns when the running ones have ended or
// been handed back.
func (db *DB) StopJobs(ctx context.Context) error {
	close(db.stopping)
	return db.jobs.Stop(ctx)
}

// Stopping is closed once StopJobs has been called.
func (db *DB) Stopping() <-chan struct{} { return db.stopping }

// IsStopping reports whether StopJobs has been called.
func (db *DB) IsStopping() bool {
	select {
	case <-db.stopping:
		return true
	default:
		return false
	}
}

// steadyRetries waits a second longer after each failure, up to a minute.
// River's default would soon wait for hours.
type steadyRetries struct{}

func (steadyRetries) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(min(time.Duration(len(job.Errors)+1)*time.Second, time.Minute))
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
