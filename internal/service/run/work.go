package run

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"krawl/internal/engine/research"
	"krawl/internal/platform/pause"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// progressInterval is how often the steps that are cheap to repeat are stored.
const progressInterval = 100 * time.Millisecond

// errRetryNow asks for another attempt at once.
var errRetryNow = errors.New("the attempt was released")

// work executes a run to its end. One that runs alone waits for all workers to be free.
func (s *Service) work(ctx context.Context, jobID int64, runID string, alone bool) error {
	workers := int64(1)
	if alone {
		workers = int64(s.config.Workers)
	}
	if err := s.workers.Acquire(ctx, workers); err != nil {
		return err
	}
	defer s.workers.Release(workers)

	changed, stop := s.db.Watch(runTopic(runID))
	defer stop()
	for {
		err := s.attempt(ctx, jobID, runID, changed)
		if errors.Is(err, errSuperseded) {
			return nil
		}
		if !errors.Is(err, errRetryNow) {
			return err
		}
	}
}

// attempt makes one attempt at a run, and either ends the run or releases it.
func (s *Service) attempt(ctx context.Context, jobID int64, runID string, changed <-chan struct{}) error {
	r, err := s.claim(ctx, jobID, runID)
	if err != nil {
		return err
	}
	began := time.Now()
	freezes := pause.Watch()
	defer freezes.Stop()
	runCtx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()

	j := s.newJournal(r)
	outcome, err := s.supervise(runCtx, r, j, changed)
	switch {
	case errors.Is(err, errSuperseded):
		return err
	case outcome.Report != nil:
		// A finished report is stored even if the time is up.
	case ctx.Err() != nil:
		return s.releaseOnStop(ctx, r)
	case runCtx.Err() != nil:
		// Time in which the process was frozen, or waited for the database, was not the run's.
		if freezes.Frozen() > s.config.Timeout/10 || s.db.WriteFailedSince(began) {
			return s.release(ctx, r, errRetryNow)
		}
		outcome = s.timeoutOutcome()
	case store.Unavailable(err):
		return s.release(ctx, r, err)
	case err != nil:
		s.log.Error("a run failed", "run_id", r.ID, "error", err)
		outcome = Outcome{
			Code:   InternalError,
			Detail: "Krawl failed while working on this; the server's log has the cause, under the run's id.",
		}
	}
	err = j.save(ctx, func(tx *store.Tx, current *record) error {
		return s.finish(tx, current, outcome)
	})
	if err != nil && ctx.Err() != nil {
		return s.releaseOnStop(ctx, r)
	}
	return err
}

// releaseOnStop releases r's attempt after ctx has ended, so that the stop does not count as a crash.
func (s *Service) releaseOnStop(ctx context.Context, r record) error {
	return errors.Join(ctx.Err(), s.db.Write(context.WithoutCancel(ctx), r.releaseAttempt))
}

// release releases r's attempt, and returns cause if that worked.
func (s *Service) release(ctx context.Context, r record, cause error) error {
	if err := s.db.WriteWithRetry(ctx, r.releaseAttempt); err != nil {
		return fmt.Errorf("releasing run %s: %w", r.ID, err)
	}
	return cause
}

func (s *Service) timeoutOutcome() Outcome {
	return Outcome{
		Code: timedOut,
		Detail: fmt.Sprintf("The run took longer than the server's --task-timeout of %s; "+
			"ask for fewer urls or a lower depth.", timeutil.FormatDuration(s.config.Timeout)),
	}
}

// supervise executes r in another goroutine, so that a timeout or a cancel takes
// effect even while research is stuck. Meanwhile it stores r's progress.
func (s *Service) supervise(ctx context.Context, r record, j *journal, changed <-chan struct{}) (Outcome, error) {
	if err := j.load(ctx); err != nil {
		return Outcome{}, err
	}
	type result struct {
		outcome Outcome
		err     error
	}
	done := make(chan result, 1)
	go func() {
		outcome, err := s.execute(ctx, r, j.Journal)
		done <- result{outcome, err}
	}()

	progress := time.NewTicker(progressInterval)
	defer progress.Stop()
	for {
		var err error
		select {
		case result := <-done:
			return result.outcome, result.err
		case <-ctx.Done():
			return Outcome{}, ctx.Err()
		case <-changed:
			_, err = checkAttempt(s.db.Reader(ctx), r)
		case <-progress.C:
			err = j.flush(ctx)
		}
		// Any other error is met again when the run ends.
		if errors.Is(err, errSuperseded) {
			return Outcome{}, err
		}
	}
}

// execute does a run's research, and prepares its result. A failure that is the client's
// to know, such as no evidence, is an Outcome. An error is Krawl's own, or the database's.
func (s *Service) execute(ctx context.Context, r record, journal research.Journal) (outcome Outcome, err error) {
	defer func() {
		if p := recover(); p != nil {
			outcome = Outcome{}
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	spool := &Spool{db: s.db, run: r}
	outcome, err = s.research(ctx, r, journal, spool)
	if failure, ok := errors.AsType[*research.Error](err); ok {
		outcome.Code = failure.Code
		outcome.Detail = failure.Detail
		err = nil
	}
	if err != nil {
		return Outcome{}, err
	}
	outcome.spool = spool
	if outcome.Report == nil {
		return outcome, nil
	}
	outcome.result, err = s.prepareResult(ctx, r, outcome)
	if err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

func (s *Service) research(ctx context.Context, r record, journal research.Journal, spool *Spool) (Outcome, error) {
	if r.lookoutID != nil {
		return s.lookouts.Execute(ctx, Attempt{
			LookoutID: *r.lookoutID,
			Account:   r.account,
			Input:     r.request,
			Journal:   journal,
			Spool:     spool,
		})
	}
	request, err := r.decodeRequest()
	if err != nil {
		return Outcome{}, err
	}
	if r.SessionID != r.ID {
		request.Session, err = s.loadSession(ctx, r, request.Inherits)
		if err != nil {
			return Outcome{}, err
		}
	}
	report, err := s.engine.Run(ctx, r.account, request.Request, journal)
	return Outcome{Report: report}, err
}
