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
func (s *Service) Replay(ctx context.Context, account, id string) (Delivery, error) {
	return store.Once(ctx, s.db, func(tx *store.Tx) (Delivery, error) {
		d, err := ownDelivery(tx, account, id)
		if err != nil {
			return d, err
		}
		e, err := endpointByID(tx, d.EndpointID)
		if errors.Is(err, sql.ErrNoRows) {
			return d, fault.Conflict("This delivery's endpoint was deleted, and its secret with it, so it cannot be sent again.")
		}
		if err == nil {
			err = readyForReplay(tx, e)
		}
		if err == nil {
			err = tx.Exec(requeue+` WHERE id = $2`, tx.Now, id)
		}
		if err == nil && d.run != nil {
			err = s.arrange(tx, *d.run)
		}
		if err != nil {
			return d, err
		}
		return ownDelivery(tx, account, id)
	})
}

// ReplayFailed queues again an endpoint's failed deliveries of events that
// happened at or after since, and says how many those are.
func (s *Service) ReplayFailed(ctx context.Context, account, endpointID string, since chrono.Time) (int, error) {
	return store.Once(ctx, s.db, func(tx *store.Tx) (int, error) {
		e, err := ownEndpoint(tx, account, endpointID)
		if err == nil {
			err = readyForReplay(tx, e)
		}
		if err != nil {
			return 0, err
		}
		n, err := tx.Count(requeue+` WHERE endpoint_id = $2 AND status = 'failed' AND created_at >= $3`, tx.Now, e.ID, int64(since))
		if err != nil {
			return 0, err
		}
		runs, err := waitingRuns(tx, e.ID)
		if err != nil {
			return 0, err
		}
		return n, s.arrange(tx, runs...)
	})
}

func readyForReplay(tx *store.Tx, e endpoint) error {
	if !e.Enabled {
		return fault.Conflict(`Endpoint %s is disabled; enable it first, with krawl endpoints enable, or with PATCH /webhooks/endpoints/%[1]s and {"enabled": true}.`, e.ID)
	}
	return resume(tx, e.ID)
}
