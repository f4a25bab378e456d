package task

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"krawl/internal/chrono"
	"krawl/internal/research"
	"krawl/internal/store"
)

const (
	// maxAttempts keeps one poisonous page from crashing the server for ever.
	maxAttempts = 10
	// progressEvery is how often the steps that are cheap to repeat are stored.
	progressEvery = 100 * time.Millisecond
)

// errOver tells a worker that its run has ended, or is another worker's now.
var errOver = errors.New("the run is over")

type runJob struct {
	RunID string `json:"run_id"`
}

func (runJob) Kind() string { return "run" }

func replaceJob(tx *store.Tx, _ int64, job runJob) error {
	_, err := tx.Enqueue(job, store.First)
	return err
}

func (s *Service) work(ctx context.Context, jobID int64, job runJob) error {
	changed, stop := s.db.Watch(runTopic(job.RunID))
	defer stop()
	r, err := s.claim(ctx, jobID, job.RunID)
	if err == nil && !r.Status.Final() {
		err = s.execute(ctx, r, changed)
	}
	if errors.Is(err, errOver) || errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// claim begins an attempt, which fences off every earlier one.
func (s *Service) claim(ctx context.Context, jobID int64, id string) (r run, err error) {
	err = s.db.Persist(ctx, func(tx *store.Tx) error {
		if r, err = loadRun(tx, id); err != nil || r.Status.Final() {
			return err
		}
		// A node that was paused before it came here must not take the run from its heir.
		if ours, err := tx.HasJob(jobID); err != nil || !ours {
			return cmp.Or(err, errOver)
		}
		if r.attempt >= maxAttempts {
			detail := fmt.Sprintf("The run was cut short %d times, so Krawl gave it up; the server's log has the cause.", maxAttempts)
			return s.finish(tx, &r, Ending{Code: internalError, Detail: detail})
		}
		if r.resumed = r.Status == Running; !r.resumed {
			if err := s.leaveQueue(tx, &r); err != nil {
				return err
			}
			r.Status, r.StartedAt = Running, tx.Now
		}
		r.attempt++
		return tx.Exec(`UPDATE runs SET status = $2, attempt = $3, started_at = $4 WHERE id = $1`, id, r.Status, r.attempt, r.StartedAt)
	})
	return r, err
}

// stillOurs reads r afresh, and fails unless r's attempt is the one under way.
func stillOurs(q store.Querier, r run) (run, error) {
	now, err := loadRun(q, r.ID)
	if err == nil && (now.Status != Running || now.attempt != r.attempt) {
		return now, errOver
	}
	return now, err
}

// execute sees one attempt to its end. Research has a goroutine of its own, so a
// timeout or a cancel takes effect even while it is stuck.
func (s *Service) execute(ctx context.Context, r run, changed <-chan struct{}) error {
	j, err := s.openJournal(r)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	done := make(chan Ending, 1)
	go func() { done <- s.research(limited, r, j.Journal) }()

	progress := time.NewTicker(progressEvery)
	defer progress.Stop()
	for {
		var end Ending
		select {
		case end = <-done:
		case <-limited.Done():
		case <-changed:
			if _, err := stillOurs(s.db, r); errors.Is(err, errOver) {
				return err
			}
			continue
		case <-progress.C:
			if err := j.flush(limited); errors.Is(err, errOver) {
				return err
			}
			continue
		}
		if end.Report == nil && ctx.Err() != nil {
			return errors.Join(ctx.Err(), s.db.Write(context.WithoutCancel(ctx), r.handBack))
		}
		if end.outage != nil && limited.Err() == nil {
			return errors.Join(end.outage, s.db.Persist(ctx, r.handBack))
		}
		if end.Report == nil && limited.Err() != nil {
			end = Ending{Code: timedOut, Detail: fmt.Sprintf(
				"The run took longer than the server's --task-timeout of %s; ask for fewer urls or a lower depth.", chrono.FormatDuration(s.config.Timeout))}
		}
		return j.save(ctx, func(tx *store.Tx, now *run) error { return s.finish(tx, now, end) })
	}
}

// handBack uncounts an attempt that an orderly stop or an outage cut short.
func (r run) handBack(tx *store.Tx) error {
	return tx.Exec(`UPDATE runs SET attempt = attempt - 1 WHERE id = $1 AND attempt = $2`, r.ID, r.attempt)
}

// research turns whatever comes of a run, a panic too, into an ending.
func (s *Service) research(ctx context.Context, r run, journal research.Journal) (end Ending) {
	broken := Ending{Code: internalError, Detail: "Krawl failed while working on this; the server's log has the cause, under the run's id."}
	defer func() {
		if p := recover(); p != nil {
			s.log.Error("a run panicked", "run_id", r.ID, "panic", p, "stack", string(debug.Stack()))
			end = broken
		}
	}()
	var req research.Request
	var err error
	if r.lookoutID != nil {
		end, err = s.lookouts.Look(ctx, *r.lookoutID, r.request, journal)
	} else if err = json.Unmarshal(r.request, &req); err == nil {
		end.Report, err = s.engine.Run(ctx, req, journal)
	}
	if refusal, ok := errors.AsType[*research.Error](err); ok {
		return Ending{Code: refusal.Code, Detail: refusal.Detail, Baseline: end.Baseline}
	}
	if err == nil {
		return end
	}
	if store.Unavailable(err) {
		broken.outage = err
	} else if ctx.Err() == nil && !errors.Is(err, errOver) {
		s.log.Error("a run failed", "run_id", r.ID, "error", err)
	}
	return broken
}
