package delivery

import (
	"context"
	"fmt"

	"krawl/internal/platform/store"
)

// Reasons why an endpoint is disabled. They are stored, and shown to its owner.
const (
	disabledByHand       = "It was disabled by hand."
	disabledAfterDelete  = "It was deleted while a task or lookout still used it, and has a new secret."
	disabledAfterFailing = "Every attempt failed for five days."
)

// disable stops all sending, and keeps what was waiting as failed, for replay.
func (s *Service) disable(tx *store.Tx, endpointID, reason string) error {
	if err := tx.Exec(`UPDATE endpoints SET disabled_reason = $2 WHERE id = $1`, endpointID, reason); err != nil {
		return fmt.Errorf("disabling an endpoint: %w", err)
	}
	runIDs, err := pendingRuns(tx, endpointID)
	if err != nil {
		return err
	}
	if err := s.finishWhere(tx, Failed, `endpoint_id = $3 AND status = 'pending'`, endpointID); err != nil {
		return err
	}
	// A run's later events may belong to an endpoint that was registered meanwhile.
	return s.releaseNextInOrder(tx, runIDs...)
}

// enable forgets an endpoint's failures, which does not make it healthy.
func enable(tx *store.Tx, id string) error {
	return tx.Exec(`UPDATE endpoints SET confirmed = confirmed AND failures = 0 AND disabled_reason IS NULL,
		disabled_reason = NULL, failures = 0, failing_since = NULL WHERE id = $1`, id)
}

// Delete forgets an endpoint and its secrets. Its deliveries stay in the log,
// and those that were waiting fail.
func (s *Service) Delete(ctx context.Context, account, id string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		e, err := ownEndpoint(tx, account, id)
		if err != nil {
			return err
		}
		lookoutIDs, err := s.lookoutIDs(tx, account, []endpoint{e})
		if err != nil {
			return err
		}
		if err := s.lookouts.EndpointDeleted(tx, lookoutIDs[id]); err != nil {
			return err
		}
		if err := s.disable(tx, id, ""); err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM endpoints WHERE id = $1`, id)
	})
}
