package delivery

import (
	"context"
	"database/sql"
	"errors"

	"krawl/internal/chrono"
	"krawl/internal/fault"
	"krawl/internal/store"
)

// requeue starts deliveries' schedules afresh. Their bodies and past attempts stay.
const requeue = `UPDATE deliveries SET status = 'pending', tries = 0, next_attempt_at = $1, finished_at = NULL`

// Replay sends a delivery's body again, whatever became of it before.
func (s *Service) Replay(ctx context.Context, account, id string) (d Delivery, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if d, err = ownDelivery(tx, account, id); err != nil {
			return err
		}
		e, err := endpointByID(tx, d.EndpointID)
		if errors.Is(err, sql.ErrNoRows) {
			return fault.Conflict("This delivery's endpoint was deleted, and its secret with it, so it cannot be sent again.")
		} else if err != nil {
			return err
		}
		if err := readyForReplay(tx, e); err != nil {
			return err
		}
		if err := tx.Exec(requeue+` WHERE id = $2`, tx.Now, id); err != nil {
			return err
		}
		if d.run != nil {
			if err := s.arrange(tx, *d.run); err != nil {
				return err
			}
		}
		d, err = ownDelivery(tx, account, id)
		return err
	})
	return d, err
}

// ReplayFailed queues again an endpoint's failed deliveries of events that
// happened at or after since, and says how many those are.
func (s *Service) ReplayFailed(ctx context.Context, account, endpointID string, since chrono.Time) (n int, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		e, err := ownEndpoint(tx, account, endpointID)
		if err != nil {
			return err
		}
		if err := readyForReplay(tx, e); err != nil {
			return err
		}
		n, err = tx.Count(requeue+` WHERE endpoint_id = $2 AND status = 'failed' AND created_at >= $3`, tx.Now, e.ID, int64(since))
		if err != nil {
			return err
		}
		runs, err := waitingRuns(tx, e.ID)
		if err != nil {
			return err
		}
		return s.arrange(tx, runs...)
	})
	return n, err
}

func readyForReplay(tx *store.Tx, e endpoint) error {
	if !e.Enabled {
		return fault.Conflict(`Endpoint %s is disabled; enable it first, with PATCH /webhooks/endpoints/%[1]s and {"enabled": true}.`, e.ID)
	}
	return resume(tx, e.ID)
}
