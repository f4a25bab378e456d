package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// A job is lost if the database has it as running and no worker does: its node has died,
// or an outage hid its start or its end. A lost job is completed, and its work given to a
// new one. Were the same job run again, a node that had only been paused could complete
// it while it ran elsewhere.
//
// River completes a running job only from inside a worker, so a takeover is itself a job.

// takeoverBatch is how many jobs one transaction replaces.
const takeoverBatch = 200

type takeoverJob struct {
	Jobs []runningJob `json:"jobs"`
}

func (takeoverJob) Kind() string { return "takeover" }

func (q *Queue) registerTakeover() {
	Register(q, Worker[takeoverJob]{
		Slots: 1,
		Do: func(ctx context.Context, _ int64, job takeoverJob) error {
			return q.db.Write(ctx, func(tx *store.Tx) error { return q.replaceJobs(ctx, tx, job.Jobs) })
		},
		// The jobs of a lost takeover are still lost, and are found again.
		Replace: func(*store.Tx, int64, takeoverJob) error { return nil },
	})
}

// monitor sends heartbeats, and looks for lost jobs after each, until ctx ends. The search
// has a goroutine of its own, since it may wait for the writer lock and a heartbeat must not.
func (q *Queue) monitor(ctx context.Context) {
	beats := make(chan struct{}, 1)
	defer close(beats)
	q.background.Go(func() {
		finder := lostJobFinder{queue: q}
		for range beats {
			err := finder.enqueueTakeovers(ctx)
			if err != nil && ctx.Err() == nil {
				q.log.Error("the search for lost jobs failed", "error", err)
			}
		}
	})
	for ctx.Err() == nil {
		err := q.db.Heartbeat(ctx)
		if err == nil && len(beats) == 0 {
			beats <- struct{}{}
		}
		if err != nil && ctx.Err() == nil {
			q.log.Error("a heartbeat failed", "error", err)
		}
		_ = timeutil.Sleep(ctx, store.HeartbeatInterval)
	}
}

type lostJobFinder struct {
	queue *Queue
	// suspects are this node's jobs that had no worker at the last look. River takes a
	// moment to start a job and to record its end, so one is lost only at the second look.
	suspects map[int64]bool
}

func (f *lostJobFinder) enqueueTakeovers(ctx context.Context) error {
	lost, err := f.find(ctx)
	if err != nil || len(lost) == 0 {
		return err
	}
	return f.queue.db.Write(ctx, func(tx *store.Tx) error {
		for batch := range slices.Chunk(lost, takeoverBatch) {
			if _, err := f.queue.Enqueue(tx, takeoverJob{Jobs: batch}, First); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *lostJobFinder) find(ctx context.Context) ([]runningJob, error) {
	q := f.queue
	earlierSuspects := f.suspects
	f.suspects = map[int64]bool{}

	// The jobs are read first, so that none belongs to a node that joined after the nodes were read.
	running, err := q.runningJobs(ctx)
	if err != nil || len(running) == 0 {
		return nil, err
	}
	liveNodes, err := q.db.LiveNodes(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the nodes: %w", err)
	}

	var lost []runningJob
	for _, job := range running {
		if job.Node != q.db.Node() {
			if !slices.Contains(liveNodes, job.Node) {
				lost = append(lost, job)
			}
			continue
		}
		if _, working := q.working.Load(job.ID); working {
			continue
		}
		if earlierSuspects[job.ID] {
			lost = append(lost, job)
		} else {
			f.suspects[job.ID] = true
		}
	}
	return lost, nil
}

type runningJob struct {
	ID   int64  `json:"id"`
	Node string `json:"node"`
}

// nodeOf returns the node that last started a job.
func nodeOf(job *rivertype.JobRow) string { return job.AttemptedBy[len(job.AttemptedBy)-1] }

func (q *Queue) runningJobs(ctx context.Context) ([]runningJob, error) {
	// Ordered by id, the query would walk the completed jobs too.
	params := river.NewJobListParams().
		States(rivertype.JobStateRunning).
		OrderBy(river.JobListOrderByScheduledAt, river.SortOrderAsc)
	var running []runningJob
	err := q.db.RawRead(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return eachJob(ctx, q.client, tx, params, func(job *rivertype.JobRow) error {
			running = append(running, runningJob{ID: job.ID, Node: nodeOf(job)})
			return nil
		})
	})
	return running, err
}

// replaceJobs replaces those of some jobs that are still running on the same node.
// workCtx must be a worker's.
func (q *Queue) replaceJobs(workCtx context.Context, tx *store.Tx, lost []runningJob) error {
	// River needs the values of the worker's context, but only the transaction may end a statement.
	txCtx, raw := tx.Raw()
	ctx, cancel := context.WithCancel(context.WithoutCancel(workCtx))
	defer cancel()
	stop := context.AfterFunc(txCtx, cancel)
	defer stop()

	for _, lostJob := range lost {
		id := lostJob.ID
		job, err := q.client.JobGetTx(ctx, raw, id)
		if errors.Is(err, river.ErrNotFound) {
			continue
		}
		if err != nil {
			return fmt.Errorf("reading job %d: %w", id, store.Classify(err))
		}
		if job.State != rivertype.JobStateRunning || nodeOf(job) != lostJob.Node {
			continue
		}
		_, err = river.JobCompleteTx[riverdriver.Driver[*sql.Tx]](ctx, raw, &river.Job[encodedArgs]{JobRow: job})
		if err != nil {
			return fmt.Errorf("completing job %d: %w", id, store.Classify(err))
		}
		replace, known := q.replacers[job.Kind]
		if !known {
			return fmt.Errorf("job %d is of the kind %q, which this release does not know", id, job.Kind)
		}
		if err := replace(tx, job); err != nil {
			return fmt.Errorf("replacing job %d: %w", id, err)
		}
	}
	return nil
}
