package delivery

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/webhook"
)

// Status is how far a delivery has come.
type Status string

// The statuses of a delivery.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Failed    Status = "failed"
	Skipped   Status = "skipped"
)

// Emit puts an event in the outbox, giving it its id and its time. It
// goes out if, and only if, tx commits.
func (s *Service) Emit(tx *store.Tx, account string, to Target, event webhook.Event) error {
	a, err := parseAddress(to.URL)
	if err != nil {
		return err
	}
	var newSecret string
	e, err := findEndpoint(tx, account, a)
	if errors.Is(err, sql.ErrNoRows) {
		e, newSecret, err = s.findOrCreateEndpoint(tx, account, addressOfEndpoint(a, to))
	}
	if err != nil {
		return fmt.Errorf("finding an event's endpoint: %w", err)
	}
	if newSecret != "" {
		// Bind made an endpoint when the work was accepted, so it has been deleted. Nobody has this one's secret.
		if err := setFormat(tx, e, to.Format); err != nil {
			return err
		}
		if err := s.disable(tx, e.ID, disabledAfterDelete); err != nil {
			return err
		}
		e.Enabled = false
	}
	to.URL = a.full
	_, err = s.enqueue(tx, account, e, to, a.subpath(e.pattern), event)
	return err
}

// enqueue stores a delivery, and returns its id. subpath is the end of its URL's path that lies below e's /*.
// The delivery to a disabled endpoint is stored as failed, for replay.
func (s *Service) enqueue(
	tx *store.Tx, account string, e endpoint, to Target, subpath string, event webhook.Event,
) (string, error) {
	id := store.NewID()
	event.EventID = id
	event.Timestamp = tx.Now.Std()
	payload, err := notify.FormatOf(to.Format).Render(notify.Notice{Event: event, PublicURL: s.config.PublicURL})
	if err != nil {
		return "", fmt.Errorf("rendering an event: %w", err)
	}

	var status Status
	var nextAttemptAt, finishedAt timeutil.Time
	if e.Enabled {
		status = Pending
		nextAttemptAt = tx.Now
	} else {
		status = Failed
		finishedAt = tx.Now
		tx.AfterCommit(func() { s.metrics.DeliveriesEnded(string(Failed), 1) })
	}
	err = tx.Exec(`INSERT INTO deliveries (id, account, endpoint_id, url, format,
		event, run_id, lookout_id, place,
		status, next_attempt_at, created_at, finished_at, payload, subpath_bytes)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)`,
		id, account, e.ID, tx.SealText(id, to.URL), to.Format,
		event.Type, store.Nullable(cmp.Or(event.TaskID, event.RunID)), store.Nullable(event.LookoutID), seqOf(event),
		status, nextAttemptAt, tx.Now, finishedAt, payload, len(subpath))
	if err != nil {
		return "", fmt.Errorf("storing an event: %w", err)
	}

	if e.Enabled {
		if err := s.wake(tx, e.ID, e.laneJob); err != nil {
			return "", err
		}
	}
	if event.RunID != "" {
		if err := s.releaseNextInOrder(tx, event.RunID); err != nil {
			return "", err
		}
	}
	return id, nil
}

// finishWhere gives a final status to the deliveries that match a condition, whose arguments start at $3.
func (s *Service) finishWhere(tx *store.Tx, status Status, condition string, args ...any) error {
	n, err := tx.ExecRows(`UPDATE deliveries SET status = $1, next_attempt_at = NULL, finished_at = $2 WHERE `+condition,
		append([]any{status, tx.Now}, args...)...)
	if err != nil {
		return fmt.Errorf("marking deliveries as %s: %w", status, err)
	}
	tx.AfterCommit(func() { s.metrics.DeliveriesEnded(string(status), n) })
	return nil
}
