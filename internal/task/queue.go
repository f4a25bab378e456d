package task

import (
	"fmt"

	"krawl/internal/store"
)

func newRun(tx *store.Tx, id, account string, req Request) run {
	return run{
		Task:    Task{ID: id, TaskID: id, Status: Queued, Query: req.Query, Mode: req.Mode, Metadata: req.Metadata, CreatedAt: tx.Now},
		account: account, webhookURL: req.WebhookURL,
	}
}

// enqueue stores a run, and ends it at once if its account has too many waiting.
func (s *Service) enqueue(tx *store.Tx, r *run) error {
	err := tx.Exec(`INSERT INTO runs (id, account, request, query, mode, metadata, webhook_url, status, created_at,
		lookout_id, number, only_changes) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		r.ID, r.account, r.request, r.Query, r.Mode, []byte(r.Metadata), r.webhookURL, r.Status, r.CreatedAt,
		r.lookoutID, r.number, r.onlyChanges)
	if err != nil {
		return err
	}
	w, err := countWaiting(tx, r, +1)
	if err != nil {
		return err
	}
	if waiting := w.tasks + w.lookouts; waiting > s.config.QueueLimit {
		detail := fmt.Sprintf("This account has %d runs waiting, which is the server's --queue-limit; send it again later.", waiting-1)
		return s.finish(tx, r, Ending{Code: serverBusy, Detail: detail})
	}
	_, err = tx.Enqueue(runJob{r.ID}, w.priority(r))
	return err
}

// leaveQueue is called once for each run, as it starts or ends without starting.
func (s *Service) leaveQueue(tx *store.Tx, r *run) error {
	if _, err := countWaiting(tx, r, -1); err != nil {
		return err
	}
	return s.announce(tx, r)
}

// waiting counts an account's queued runs.
type waiting struct{ tasks, lookouts int }

// countWaiting adds to the count of r's kind. Counting the rows instead would
// make each task cost as much as the queue is long.
func countWaiting(tx *store.Tx, r *run, change int) (waiting, error) {
	by := waiting{tasks: change}
	if r.lookoutID != nil {
		by = waiting{lookouts: change}
	}
	return store.One(tx, func(w *waiting) []any { return []any{&w.tasks, &w.lookouts} },
		`UPDATE accounts SET waiting_tasks = waiting_tasks + $2, waiting_lookouts = waiting_lookouts + $3
		WHERE name = $1 RETURNING waiting_tasks, waiting_lookouts`, r.account, by.tasks, by.lookouts)
}

// priority shares the workers out. The more runs of its kind an account has
// waiting, the later a new one is taken, so a backlog delays only its owner, and
// a wave of lookouts no task.
func (w waiting) priority(r *run) store.Priority {
	ahead := w.tasks
	if r.lookoutID != nil {
		ahead = w.lookouts
	}
	switch {
	case ahead <= 4:
		return store.First
	case ahead <= 50:
		return store.First + 1
	case ahead <= 500:
		return store.First + 2
	}
	return store.First + 3
}
