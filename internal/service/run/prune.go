package run

import (
	"context"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// Prune deletes the runs that ended before cutoff, with their results, except those
// that a pending event names, and a lookout's latest result and runs with changes.
func (s *Service) Prune(ctx context.Context, cutoff timeutil.Time) error {
	return s.db.Prune(ctx, "runs", "NOT kept", cutoff, func(tx *store.Tx, span store.Span) error {
		resultIDs, err := store.Values[*string](tx, `DELETE FROM runs
			WHERE id > $1 AND id <= $2 AND finished_at < $3 AND NOT kept
			AND NOT EXISTS (SELECT 1 FROM deliveries WHERE run_id = runs.id AND status = 'pending')
			AND NOT EXISTS (SELECT 1 FROM lookouts WHERE id = runs.lookout_id AND last_result_id = runs.result_id)
			RETURNING result_id`, span.After, span.Through, cutoff)
		if err != nil {
			return err
		}
		for _, id := range resultIDs {
			if id == nil {
				continue
			}
			if err := deleteResult(tx, *id); err != nil {
				return err
			}
		}
		return nil
	})
}

// deleteResult also deletes the texts that nothing else needs.
func deleteResult(tx *store.Tx, id string) error {
	hashes, err := store.Values[string](tx, `DELETE FROM result_sources WHERE result_id = $1 RETURNING sha256`, id)
	if err != nil {
		return err
	}
	if err := deleteUnusedTexts(tx, hashes); err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM cited_sources WHERE result_id = $1`, id); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM results WHERE id = $1`, id)
}
