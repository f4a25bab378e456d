package run

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/delivery"
)

// Status is how far a run has come.
type Status string

// The statuses of a run. The last three are final.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Final reports whether a run with this status has ended.
func (s Status) Final() bool { return s != Queued && s != Running }

// Task is a run as its client sees it.
type Task struct {
	ID             string            `json:"id"`
	TaskID         string            `json:"task_id" doc:"The same as id."`
	SessionID      string            `json:"session_id" doc:"The first task of its session, which may be itself."`
	Status         Status            `json:"status" enum:"queued,running,completed,failed,cancelled"`
	Query          string            `json:"query"`
	Mode           string            `json:"mode"`
	ResultID       *string           `json:"result_id"`
	Confidence     report.Confidence `json:"confidence" doc:"Of its result."`
	Error          *string           `json:"error" doc:"A code, such as no_evidence."`
	Detail         *string           `json:"detail" doc:"The error as a sentence."`
	StepsCompleted int               `json:"steps_completed"`
	Metadata       json.RawMessage   `json:"metadata"`
	BatchID        *string           `json:"batch_id,omitempty" doc:"Given for a task of a batch."`
	CreatedAt      timeutil.Time     `json:"created_at"`
	StartedAt      timeutil.Time     `json:"started_at"`
	FinishedAt     timeutil.Time     `json:"finished_at"`
}

const taskColumns = `id, id, coalesce(session_id, id), status, query, mode, result_id, confidence, error, detail,
	steps_completed, metadata, batch_id, created_at, started_at, finished_at`

func (t *Task) fields() []any {
	return []any{
		&t.ID, &t.TaskID, &t.SessionID, &t.Status, &t.Query, &t.Mode, &t.ResultID, &t.Confidence, &t.Error, &t.Detail,
		&t.StepsCompleted, (*[]byte)(&t.Metadata), &t.BatchID, &t.CreatedAt, &t.StartedAt, &t.FinishedAt,
	}
}

// record is a Task as it is stored.
type record struct {
	Task
	account string
	request []byte
	webhook delivery.Target
	// attachmentID names the files that it reads in place of any source.
	attachmentID *string
	// attempt is a fence: only the worker that holds its present value may write.
	attempt int
	job     *int64 // the one that may work on it; nil allows any
	claimed bool   // an attempt has begun, and was not released
	crashes int    // attempts that were lost with their node
	resumed bool   // it had begun before this attempt

	lookoutID       *string // nil for a task
	number          int
	onlyChanges     bool
	hasDestinations bool
	scheduled       bool // it is being made by its lookout's schedule
}

const selectRun = `SELECT ` + taskColumns + `, account, request, webhook_url, webhook_format,
	attempt, job, claimed, crashes, lookout_id, number, only_changes, has_destinations, attachment_id FROM runs`

func (r *record) fields() []any {
	return append(r.Task.fields(), &r.account, store.Sealed(&r.ID, &r.request), store.Sealed(&r.ID, &r.webhook.URL),
		&r.webhook.Format, &r.attempt, &r.job, &r.claimed, &r.crashes, &r.lookoutID, &r.number, &r.onlyChanges,
		&r.hasDestinations, &r.attachmentID)
}

func loadRun(q store.Querier, id string) (record, error) {
	return store.One(q, (*record).fields, selectRun+` WHERE id = $1`, id)
}

func runTopic(id string) string { return "run:" + id }

func newRecord(tx *store.Tx, id, account string, req Request) *record {
	return &record{
		Task: Task{
			ID:        id,
			TaskID:    id,
			SessionID: id,
			Status:    Queued,
			Query:     secret.MaskText(req.Query),
			Mode:      req.Mode,
			Metadata:  req.Metadata,
			CreatedAt: tx.Now,
		},
		account: account,
		webhook: delivery.Target{URL: req.WebhookURL},
	}
}

func (r *record) insert(tx *store.Tx) error {
	return tx.Exec(`INSERT INTO runs (id, account, request, query, mode, metadata, webhook_url, webhook_format,
		status, created_at, batch_id, lookout_id, number, only_changes, job, crashes, has_destinations,
		session_id, attachment_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, nullif($18, $1), $19)`,
		r.ID, r.account, tx.Seal(r.ID, r.request), r.Query, r.Mode, []byte(r.Metadata),
		tx.SealText(r.ID, r.webhook.URL), r.webhook.Format,
		r.Status, r.CreatedAt, r.BatchID, r.lookoutID, r.number, r.onlyChanges, r.job, r.crashes, r.hasDestinations,
		r.SessionID, r.attachmentID)
}

// Get returns one of an account's tasks.
func (s *Service) Get(ctx context.Context, account, id string) (Task, error) {
	task, err := store.One(s.db.Reader(ctx), (*Task).fields,
		`SELECT `+taskColumns+` FROM runs WHERE id = $1 AND account = $2`, id, account)
	return task, store.OrNotFound(err, "task")
}

// Filter picks some of an account's tasks.
type Filter struct {
	Status    string `query:"status" enum:"queued,running,completed,failed,cancelled"`
	Text      string `query:"q" doc:"Only those with all these words in their query."`
	SessionID string `query:"session_id" doc:"Only those in the session of this task."`
}

// List lists an account's tasks.
func (s *Service) List(
	ctx context.Context,
	account string,
	filter Filter,
	paging store.Paging,
) (store.Page[Task], error) {
	q := s.db.Reader(ctx)
	filters := append(queryHasWords(filter.Text), store.Filter{Condition: "status =", Value: filter.Status})
	if filter.SessionID == "" {
		return store.List(q, (*Task).fields,
			`SELECT `+taskColumns+` FROM runs WHERE account = $1 AND lookout_id IS NULL`, account, paging, filters...)
	}
	session, err := sessionOf(q, account, filter.SessionID)
	if errors.Is(err, sql.ErrNoRows) {
		return store.Page[Task]{Items: []Task{}}, nil
	}
	if err != nil {
		return store.Page[Task]{}, err
	}
	return store.List(q, (*Task).fields, `SELECT `+taskColumns+` FROM runs WHERE `+inSession, session, paging, filters...)
}

// queryHasWords is store.HasWords for a task's query, in a form that the index tasks_by_account can answer.
func queryHasWords(words string) []store.Filter {
	const start = "lower(substr(query, 1, 500))"
	filters := store.HasWords("query", words)
	for i := range filters {
		filters[i].Condition = "CASE WHEN length(" + start + ") < 500 THEN " + start + " ELSE lower(query) END LIKE lower("
	}
	return filters
}
