package task

import (
	"fmt"

	"krawl/internal/account"
	"krawl/internal/delivery"
	"krawl/internal/store"
)

func newRun(tx *store.Tx, id, account string, req Request) *run {
	return &run{
		Task:    Task{ID: id, TaskID: id, Status: Queued, Query: req.Query, Mode: req.Mode, Metadata: req.Metadata, CreatedAt: tx.Now},
		account: account, hook: delivery.Target{URL: req.WebhookURL},
	}
}

// enqueue stores runs of one account and one kind. They end at once if there is a
// refusal, or if they do not all fit the queue, and then use no quota.
func (s *Service) enqueue(tx *store.Tx, refusal *Ending, runs ...*run) error {
	w, err := countWaiting(tx, runs[0], len(runs))
	// A wave of lookouts must not turn tasks away.
	waiting := w.tasks
	if runs[0].lookoutID != nil {
		waiting += w.lookouts
	}
	if refusal == nil && waiting > s.config.QueueLimit {
		refusal = &Ending{Code: serverBusy, Detail: fmt.Sprintf(
			"This account has %d runs waiting, and the server's --queue-limit is %d; send this again later.", waiting-len(runs), s.config.QueueLimit)}
	}
	for _, r := range runs {
		if err != nil {
			return err
		}
		err = tx.Exec(`INSERT INTO runs (id, account, request, query, mode, metadata, webhook_url, webhook_format, status, created_at,
			batch_id, lookout_id, number, only_changes) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)`,
			r.ID, r.account, r.request, r.Query, r.Mode, []byte(r.Metadata), r.hook.URL, r.hook.Format, r.Status, r.CreatedAt,
			r.BatchID, r.lookoutID, r.number, r.onlyChanges)
		if err == nil && refusal != nil {
			err = s.finish(tx, r, *refusal)
		} else if err == nil {
			if _, err = tx.Enqueue(runJob{r.ID}, w.priority(r)); err == nil {
				err = account.CountRun(tx, r.account)
			}
		}
	}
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
