package task

import (
	"context"
	"database/sql"

	"krawl/internal/fault"
	"krawl/internal/research"
	"krawl/internal/store"
	"krawl/webhook"
)

// The errors that a run can end in, besides those of research.
const (
	serverBusy    = "server_busy"
	timedOut      = "research engine timeout"
	cancelled     = "cancelled"
	internalError = "internal_error"
)

// ending is how a run ends: with a report, or with an error's code and detail.
type ending struct {
	report       *research.Report
	code, detail string
}

// finish is the only way that a run ends. The caller has read r in tx and found
// it not final, so the result, the status and the event are each written once.
func (s *Service) finish(tx *store.Tx, r *run, end ending) error {
	if r.Status == Queued {
		if _, err := countWaiting(tx, r.account, -1); err != nil {
			return err
		}
	}
	event := webhook.Event{TaskID: r.ID}
	if string(r.Metadata) != "{}" {
		event.Metadata = r.Metadata
	}
	if r.FinishedAt = tx.Now; end.report != nil {
		resultID, err := saveResult(tx, r, end.report)
		if err != nil {
			return err
		}
		r.Status, r.ResultID = Completed, &resultID
		event.Type, event.ResultID, event.Query = webhook.Completed, resultID, r.Query
	} else {
		r.Status, r.Error, r.Detail = Failed, &end.code, &end.detail
		if end.code == cancelled {
			r.Status = Cancelled
		}
		event.Type, event.Error, event.Detail = webhook.Error, end.code, end.detail
	}
	err := tx.Exec(`UPDATE runs SET status = $2, result_id = $3, error = $4, detail = $5, steps_completed = $6, finished_at = $7
		WHERE id = $1`, r.ID, r.Status, r.ResultID, r.Error, r.Detail, r.StepsCompleted, r.FinishedAt)
	if err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM outcomes WHERE run_id = $1`, r.ID); err != nil {
		return err
	}
	tx.Signal(runTopic(r.ID))
	tx.AfterCommit(func() { s.log.Info("a run ended", "run_id", r.ID, "status", r.Status, "error", end.code) })
	if r.webhookURL == "" {
		return nil
	}
	return s.deliveries.Emit(tx, r.account, r.webhookURL, event)
}

// Cancel ends a task that is queued or running.
func (s *Service) Cancel(ctx context.Context, account, id string) (Task, error) {
	var r run
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if r, err = loadRun(tx, id); err == nil && r.account != account {
			err = sql.ErrNoRows
		}
		if err != nil {
			return store.OrNotFound(err, "task")
		}
		if r.Status.Final() {
			return fault.Conflict("This task has already ended as %s; only a queued or running one can be cancelled.", r.Status)
		}
		return s.finish(tx, &r, ending{code: cancelled, detail: "The task was cancelled by its client."})
	})
	return r.Task, err
}
