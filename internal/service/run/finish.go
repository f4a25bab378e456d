package run

import (
	"cmp"
	"context"
	"fmt"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/webhook"
)

// The errors that a run can end in, besides those of research.
const (
	serverBusy = "server_busy"
	timedOut   = "research engine timeout"
	cancelled  = "cancelled"
	// InternalError is Krawl's own failure.
	InternalError = "internal_error"
)

// IsCancelled reports whether an error's code is that of a run that its client cancelled.
func IsCancelled(code string) bool { return code == cancelled }

// Outcome is how a run ends: with a report, or with an error's code and detail.
type Outcome struct {
	Report *report.Report
	Code   string
	Detail string

	// The next five are for a lookout's run.
	Diff     *webhook.Diff
	Changes  []change.Change
	SetAside []change.SetAside
	// Notable says that the run has news for a client that wants only changes.
	Notable bool
	// Baseline, if set, stores what the lookout knows now.
	Baseline func(*store.Tx) error

	// result is set if Report is.
	result *preparedResult
	// spool holds writes that the result and the baseline may refer to.
	spool *Spool
}

func (o Outcome) status() Status {
	switch {
	case o.Report != nil:
		return Completed
	case o.Code == cancelled:
		return Cancelled
	default:
		return Failed
	}
}

// finish is the only way that a run ends. The caller has read r in tx and found
// it not final, so the result, the status and the event are each written once.
func (s *Service) finish(tx *store.Tx, r *record, outcome Outcome) error {
	if r.Status == Queued {
		if err := s.leaveQueue(tx, r, 0); err != nil {
			return err
		}
	}
	if err := r.saveOutcome(tx, outcome); err != nil {
		return fmt.Errorf("ending run %s: %w", r.ID, err)
	}
	tx.Signal(runTopic(r.ID))
	tx.AfterCommit(func() {
		s.log.Info("a run ended", "run_id", r.ID, "status", r.Status, "error", outcome.Code)
		took := r.FinishedAt.Sub(cmp.Or(r.StartedAt, r.FinishedAt))
		s.metrics.RunEnded(cmp.Or(outcome.Code, string(Completed)), took)
	})
	if r.lookoutID == nil {
		return s.emit(tx, r, finalEvent(r, outcome))
	}
	notable, err := s.lookouts.Ended(tx, *r.lookoutID, r.ResultID, outcome)
	if err != nil {
		return fmt.Errorf("updating the lookout of run %s: %w", r.ID, err)
	}
	return s.emitNews(tx, r, finalEvent(r, outcome), News{Notable: notable, URLs: changedURLs(outcome.Changes)})
}

// saveOutcome stores r's result and final status, and deletes what only an unfinished run needs.
func (r *record) saveOutcome(tx *store.Tx, outcome Outcome) error {
	if outcome.spool != nil {
		if err := outcome.spool.writeRest(tx); err != nil {
			return err
		}
	}
	r.Status = outcome.status()
	r.FinishedAt = tx.Now
	if r.Status == Completed {
		r.ResultID = &outcome.result.id
		r.Confidence = outcome.Report.Confidence
		if err := outcome.result.insert(tx, r.account); err != nil {
			return err
		}
		if err := r.saveCited(tx, citedBy(outcome.Report)); err != nil {
			return err
		}
	} else {
		r.Error = &outcome.Code
		r.Detail = &outcome.Detail
	}

	var hasChanges *bool
	var summary *string
	var setAside int
	kept := false
	if outcome.Diff != nil {
		hasChanges = &outcome.Diff.HasChanges
		summary = &outcome.Diff.Summary
		setAside = outcome.Diff.SetAside
		kept = outcome.Diff.HasChanges
	}
	err := tx.Exec(`UPDATE runs SET status = $2, result_id = $3, error = $4, detail = $5, steps_completed = $6,
		finished_at = $7, has_changes = $8, summary = $9, kept = $10, confidence = $11, set_aside = $12 WHERE id = $1`,
		r.ID, r.Status, r.ResultID, r.Error, r.Detail, r.StepsCompleted, r.FinishedAt, hasChanges, summary, kept,
		r.Confidence, setAside)
	if err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM outcomes WHERE run_id = $1`, r.ID); err != nil {
		return err
	}
	return unpinTexts(tx, r.ID)
}

// Cancel ends a run that is queued or running.
func (s *Service) Cancel(ctx context.Context, account, id string) (Task, error) {
	var r record
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		r, err = loadRun(tx, id)
		if err != nil {
			return store.OrNotFound(err, "task")
		}
		if r.account != account {
			return apierr.NotFound("task")
		}
		if r.Status.Final() {
			return apierr.Conflict("This task has already ended as %s; only a queued or running one can be cancelled.",
				r.Status)
		}
		return s.finish(tx, &r, Outcome{Code: cancelled, Detail: "The task was cancelled by its client."})
	})
	return r.Task, err
}
