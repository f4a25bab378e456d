package run

import (
	"context"

	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/webhook"
)

// LookoutRunner is what makes a lookout's run differ from a task.
type LookoutRunner interface {
	// Execute does a run's research. It changes nothing that the lookout knows: Outcome.Baseline does.
	Execute(ctx context.Context, attempt Attempt) (Outcome, error)
	// Ended is called in the transaction that ends a run, however it ends. It says
	// whether a client that wants only changes should hear of it.
	Ended(tx *store.Tx, lookoutID string, resultID *string, outcome Outcome) (notable bool, err error)
	// Tell passes an event on to those of its lookout's destinations that want it.
	Tell(tx *store.Tx, account string, event webhook.Event, notable bool) error
}

// Attempt is one try at a lookout's run.
type Attempt struct {
	LookoutID string
	Account   string
	// Input is that of the run's LookoutRunParams.
	Input   []byte
	Journal research.Journal
	Spool   *Spool
}

// SetLookoutRunner makes the service able to run lookouts. Call it before jobs start.
func (s *Service) SetLookoutRunner(lookouts LookoutRunner) { s.lookouts = lookouts }

// LookoutRunParams asks for one run of a lookout.
type LookoutRunParams struct {
	RunID     string
	LookoutID string
	Number    int
	Request   Request
	// Input is what LookoutRunner.Execute is given, so an edit does not reach a run under way.
	Input []byte
	// Format is the webhook_format of its events.
	Format string
	// OnlyChanges leaves out all events but the notable final ones.
	OnlyChanges     bool
	HasDestinations bool
	// Rejection, if set, ends the run before it begins.
	Rejection *Outcome
	// Scheduled says that no client waits to hear of a full queue, so the run waits its turn.
	Scheduled bool
	// AfterError says that the lookout's last run did not complete.
	AfterError bool
}

// Start queues a lookout's run. One that is rejected has ended when it returns.
func (s *Service) Start(tx *store.Tx, account string, params LookoutRunParams) (Task, error) {
	r := newRecord(tx, params.RunID, account, params.Request)
	r.request = params.Input
	r.lookoutID = &params.LookoutID
	r.number = params.Number
	r.onlyChanges = params.OnlyChanges
	r.hasDestinations = params.HasDestinations
	r.webhook.Format = params.Format
	r.scheduled = params.Scheduled
	if params.AfterError {
		crashes, err := inheritedCrashes(tx, params.LookoutID)
		if err != nil {
			return Task{}, err
		}
		r.crashes = crashes
	}
	if err := s.admit(tx, params.Rejection, r); err != nil {
		return Task{}, err
	}
	return r.Task, nil
}

// Abandon ends the run of a lookout that is being deleted.
func (s *Service) Abandon(tx *store.Tx, runID string) error {
	r, err := loadRun(tx, runID)
	if err != nil {
		return err
	}
	return s.finish(tx, &r, Outcome{Code: cancelled, Detail: "The lookout was deleted."})
}

// ReleaseRuns leaves the runs of a lookout that is being deleted to retention.
func (s *Service) ReleaseRuns(tx *store.Tx, lookoutID string) error {
	return tx.Exec(`UPDATE runs SET kept = FALSE WHERE lookout_id = $1 AND has_changes`, lookoutID)
}

// LookoutRun is a lookout's run as its client sees it.
type LookoutRun struct {
	ID             string        `json:"id"`
	Number         int           `json:"run_number"`
	Status         Status        `json:"status" enum:"queued,running,completed,failed,cancelled"`
	ResultID       *string       `json:"result_id"`
	HasChanges     *bool         `json:"has_changes" doc:"Null unless it completed."`
	Summary        *string       `json:"summary" doc:"Of its diff."`
	SetAside       int           `json:"set_aside" doc:"How many differences were no change."`
	Error          *string       `json:"error"`
	Detail         *string       `json:"detail"`
	StepsCompleted int           `json:"steps_completed"`
	CreatedAt      timeutil.Time `json:"created_at"`
	StartedAt      timeutil.Time `json:"started_at"`
	FinishedAt     timeutil.Time `json:"finished_at"`
}

const lookoutRunColumns = `id, number, status, result_id, has_changes, summary, error, detail, steps_completed,
	created_at, started_at, finished_at, set_aside`

func (r *LookoutRun) fields() []any {
	return []any{
		&r.ID, &r.Number, &r.Status, &r.ResultID, &r.HasChanges, &r.Summary, &r.Error, &r.Detail, &r.StepsCompleted,
		&r.CreatedAt, &r.StartedAt, &r.FinishedAt, &r.SetAside,
	}
}

// Runs lists a lookout's runs, or only those that found changes.
func (s *Service) Runs(
	ctx context.Context, lookoutID string, onlyChanged bool, paging store.Paging,
) (store.Page[LookoutRun], error) {
	query := `SELECT ` + lookoutRunColumns + ` FROM runs WHERE lookout_id = $1`
	if onlyChanged {
		query += ` AND has_changes`
	}
	return store.List(s.db.Reader(ctx), (*LookoutRun).fields, query, lookoutID, paging)
}

// ChangedRun is a run that found changes, and its lookout.
type ChangedRun struct {
	LookoutRun
	LookoutID string
}

// ChangedRuns lists the runs with changes of all the lookouts that an account has.
func (s *Service) ChangedRuns(
	ctx context.Context, account string, paging store.Paging,
) (store.Page[ChangedRun], error) {
	fields := func(r *ChangedRun) []any { return append(r.fields(), &r.LookoutID) }
	query := `SELECT ` + lookoutRunColumns + `, lookout_id FROM runs WHERE account = $1 AND has_changes AND kept`
	return store.List(s.db.Reader(ctx), fields, query, account, paging)
}

// LastCompletedStart returns when the latest of a lookout's completed runs was made, or 0 if none is kept.
func LastCompletedStart(q store.Querier, lookoutID string) (timeutil.Time, error) {
	return store.Value[timeutil.Time](q,
		`SELECT max(created_at) FROM runs WHERE lookout_id = $1 AND status = 'completed'`, lookoutID)
}
