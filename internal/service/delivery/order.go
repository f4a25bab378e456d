package delivery

import (
	"fmt"
	"math"
	"slices"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/webhook"
)

const (
	// finalSeq puts a run's final event after started (0) and progress (its steps).
	finalSeq = math.MaxInt32
	// skipAfter is how many failed attempts let a final event pass an earlier one.
	skipAfter = 3
)

// seqOf returns an event's position among those of its run. It is stored in the column place.
func seqOf(event webhook.Event) int {
	if event.Type == webhook.Started || event.Type == webhook.Progress {
		return event.StepsCompleted
	}
	return finalSeq
}

// runEvent is a pending event of a lookout's run.
type runEvent struct {
	id, endpointID string
	seq, tries     int
	nextAttemptAt  timeutil.Time // 0 while it waits for an earlier event
}

func (e *runEvent) fields() []any {
	return []any{&e.id, &e.endpointID, &e.seq, &e.tries, &e.nextAttemptAt}
}

// releaseNextInOrder keeps each run's events to each endpoint in order: only the first that is pending has
// a time for its next attempt. A final event passes those before it once one of them has
// failed too often. Call it whenever one of a run's events changes.
func (s *Service) releaseNextInOrder(tx *store.Tx, runIDs ...string) error {
	for _, runID := range runIDs {
		if err := s.releaseNextOfRun(tx, runID); err != nil {
			return fmt.Errorf("ordering the events of run %s: %w", runID, err)
		}
	}
	return nil
}

func (s *Service) releaseNextOfRun(tx *store.Tx, runID string) error {
	pending, err := store.All(tx, (*runEvent).fields, `SELECT id, endpoint_id, place, tries, next_attempt_at
		FROM deliveries WHERE run_id = $1 AND status = 'pending' ORDER BY place`, runID)
	if err != nil {
		return err
	}
	byEndpoint := map[string][]runEvent{}
	for _, event := range pending {
		byEndpoint[event.endpointID] = append(byEndpoint[event.endpointID], event)
	}
	for _, events := range byEndpoint {
		if err := s.releaseFirst(tx, runID, events); err != nil {
			return err
		}
	}
	return nil
}

// releaseFirst is given a run's pending events to one endpoint.
func (s *Service) releaseFirst(tx *store.Tx, runID string, pending []runEvent) error {
	if finalMayPass(pending) {
		err := s.finishWhere(tx, Skipped, `run_id = $3 AND status = 'pending' AND place < $4 AND endpoint_id = $5`,
			runID, finalSeq, pending[0].endpointID)
		if err != nil {
			return err
		}
		pending = slices.DeleteFunc(pending, func(e runEvent) bool { return e.seq != finalSeq })
	}

	// Two destinations under one endpoint each have an event at the same place.
	firsts := 1
	for firsts < len(pending) && pending[firsts].seq == pending[0].seq {
		firsts++
	}
	for _, first := range pending[:firsts] {
		if first.nextAttemptAt != 0 {
			continue
		}
		if err := tx.Exec(`UPDATE deliveries SET next_attempt_at = $2 WHERE id = $1`, first.id, tx.Now); err != nil {
			return err
		}
		if err := s.wakeByID(tx, first.endpointID); err != nil {
			return err
		}
	}
	for _, later := range pending[firsts:] {
		if later.nextAttemptAt == 0 {
			continue
		}
		if err := tx.Exec(`UPDATE deliveries SET next_attempt_at = NULL WHERE id = $1`, later.id); err != nil {
			return err
		}
	}
	return nil
}

// finalMayPass reports whether a run's final event waits behind one that has failed too often.
func finalMayPass(pending []runEvent) bool {
	last := len(pending) - 1
	if pending[last].seq != finalSeq {
		return false
	}
	return slices.ContainsFunc(pending[:last], func(e runEvent) bool { return e.tries >= skipAfter })
}

// pendingRuns lists the lookout runs that have an event pending for an endpoint.
func pendingRuns(tx *store.Tx, endpointID string) ([]string, error) {
	return store.Values[string](tx, `SELECT DISTINCT run_id FROM deliveries
		WHERE endpoint_id = $1 AND status = 'pending' AND lookout_id IS NOT NULL`, endpointID)
}
