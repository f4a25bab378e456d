package lookout

import (
	"context"
	"encoding/json"
	"time"

	"krawl/internal/chrono"
	"krawl/internal/store"
)

const (
	scheduleTopic = "schedule"
	dueBatch      = 50
	// A lookout that is later than overdue has missed its time, as when the server
	// was off. Those catch up with one run each, catchUpGap apart.
	overdue    = time.Minute
	catchUpGap = 200 * time.Millisecond
)

// Schedule starts runs as they come due, until ctx ends. Their times are in the
// database, and move in the transaction that starts the run, so each fires once.
func (s *Service) Schedule(ctx context.Context) {
	var catchUp chrono.Time // the latest time that was given to one that was overdue
	s.db.Tend(ctx, scheduleTopic, `SELECT min(next_run) FROM lookouts WHERE next_run IS NOT NULL`, func(tx *store.Tx) error {
		due, err := store.All(tx, (*lookout).fields, selectLookout+` WHERE next_run <= $1 ORDER BY next_run LIMIT $2`, tx.Now, dueBatch)
		for i := 0; err == nil && i < len(due); i++ {
			err = s.fire(tx, due[i], &catchUp)
		}
		return err
	})
}

// fire moves a due lookout's time on, and starts its run unless one is going or
// it must wait its turn to catch up.
func (s *Service) fire(tx *store.Tx, l lookout, catchUp *chrono.Time) error {
	if err := json.Unmarshal(l.raw, &l.spec); err != nil {
		return err
	}
	next, err := l.after(tx.Now)
	if err != nil {
		// One lookout must not stop the others, as when its zone has left the system's database.
		s.log.Error("a lookout's schedule cannot be read; it runs daily until it is edited", "lookout_id", l.ID, "error", err)
		next = tx.Now.Add(chrono.Day)
	}
	late := tx.Now.Sub(l.NextRun) > overdue
	if turn := max(catchUp.Add(catchUpGap), tx.Now); late && turn < next {
		next, *catchUp = turn, turn
	}
	if err := tx.Exec(`UPDATE lookouts SET next_run = $2 WHERE id = $1`, l.ID, next); err != nil || late || l.RunningID != nil {
		return err
	}
	return s.startUnasked(tx, l)
}
