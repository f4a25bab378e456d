package lookout

import (
	"context"
	"errors"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/run"
)

// Started is a run that a client asked for.
type Started struct {
	RunID   string `json:"run_id"`
	Warning string `json:"webhook_warning,omitempty" doc:"Given when the endpoint is disabled."`
	busy    bool
}

// Busy reports whether the run was rejected because too many were waiting.
func (s Started) Busy() bool { return s.busy }

// trigger is what starts a run. It decides what a full queue does: a client's run fails, and a schedule's waits.
type trigger int

const (
	byClient trigger = iota
	bySchedule
)

// RunNow starts a run outside the schedule, of a paused lookout too.
func (s *Service) RunNow(ctx context.Context, account, id string) (Started, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Started, error) {
		r, err := s.loadIntact(tx, account, id)
		if err != nil {
			return Started{}, err
		}
		if err := s.checkRunNow(tx, r); err != nil {
			return Started{}, err
		}
		task, err := s.start(tx, r, byClient, nil)
		if err != nil {
			return Started{}, err
		}
		warning, err := s.deliveries.Warning(tx, account, r.spec.WebhookURL)
		if err != nil {
			return Started{}, err
		}
		return Started{RunID: task.ID, Warning: warning, busy: task.Busy()}, nil
	})
}

// checkRunNow returns why a client may not start a run now, or nil.
func (s *Service) checkRunNow(tx *store.Tx, r record) error {
	if r.runningID != nil {
		return apierr.Plainly("It is being checked right now.",
			apierr.Conflict("Run %s of this lookout is still going; wait for its end.", *r.runningID))
	}
	wait := r.lastRun.Add(s.config.MinInterval).Sub(tx.Now)
	if wait > 0 && !run.IsBusy(r.lastError) {
		return apierr.Limited(apierr.KindTooSoon, wait,
			"This lookout ran less than %s ago, the server's --lookout-min-interval; try again after retry_after seconds.",
			timeutil.FormatDuration(s.config.MinInterval))
	}
	return s.accounts.CheckRuns(tx, r.account, 1)
}

// startScheduled starts a lookout's first run, or one on its schedule. Such a run has no request of its own
// to reject. So if the account's quota is used up, one failed run says so, and no more are made until it is not.
func (s *Service) startScheduled(tx *store.Tx, r record, by trigger) error {
	var rejection *run.Outcome
	err := s.accounts.CheckRuns(tx, r.account, 1)
	if overQuota, ok := errors.AsType[*apierr.Error](err); ok {
		code := string(overQuota.Kind)
		if r.lastError != nil && *r.lastError == code {
			return nil
		}
		rejection = &run.Outcome{Code: code, Detail: overQuota.Message + " The lookout resumes by itself."}
	} else if err != nil {
		return err
	}
	_, err = s.start(tx, r, by, rejection)
	return err
}

// start begins a run of a lookout that has none under way.
func (s *Service) start(tx *store.Tx, r record, by trigger, rejection *run.Outcome) (run.Task, error) {
	params := run.LookoutRunParams{
		RunID:           store.NewID(),
		LookoutID:       r.id,
		Number:          r.runCount + 1,
		Request:         r.spec.asRun(),
		Input:           r.specJSON,
		Format:          r.spec.webhook().Format,
		OnlyChanges:     r.spec.withDefaults().Notify == notifyChanges,
		HasDestinations: len(r.spec.Destinations) > 0,
		Rejection:       rejection,
		Scheduled:       by == bySchedule,
		AfterError:      r.lastError != nil,
	}
	err := tx.Exec(`UPDATE lookouts SET runs = $2, running = $3, last_run = $4 WHERE id = $1`,
		r.id, params.Number, params.RunID, tx.Now)
	if err != nil {
		return run.Task{}, err
	}
	return s.runs.Start(tx, r.account, params)
}

// Ended implements run.LookoutRunner.
func (s *Service) Ended(tx *store.Tx, id string, resultID *string, outcome run.Outcome) (notable bool, err error) {
	if outcome.Baseline != nil {
		if err := outcome.Baseline(tx); err != nil {
			return false, err
		}
	}
	if err := deleteUnusedSnapshots(tx, id); err != nil {
		return false, err
	}
	lastError, err := store.Value[*string](tx, `SELECT last_error FROM lookouts WHERE id = $1`, id)
	if err != nil {
		return false, err
	}
	err = tx.Exec(
		`UPDATE lookouts SET running = NULL, last_result_id = coalesce($2, last_result_id), last_error = $3 WHERE id = $1`,
		id, resultID, store.Nullable(outcome.Code))
	if err != nil {
		return false, err
	}
	if outcome.Diff != nil && outcome.Diff.HasChanges {
		err = tx.Exec(`UPDATE lookouts SET last_change_at = $2, last_change = $3 WHERE id = $1`,
			id, tx.Now, outcome.Diff.Summary)
	}
	return isNotable(outcome, lastError), err
}
