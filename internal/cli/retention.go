package cli

import (
	"context"
	"log/slog"
	"time"

	"krawl/internal/chrono"
	"krawl/internal/store"
)

// pruner forgets what ended before a time.
type pruner func(ctx context.Context, cutoff chrono.Time) error

// retain prunes what is older than retention, now and then, until ctx ends.
func retain(ctx context.Context, db *store.DB, retention time.Duration, log *slog.Logger, pruners ...pruner) {
	for retention > 0 {
		for _, prune := range pruners {
			if err := prune(ctx, db.Now().Add(-retention)); err != nil && ctx.Err() == nil {
				log.Error("pruning", "error", err)
			}
		}
		select {
		case <-time.After(min(max(retention/10, time.Second), 10*time.Minute)):
		case <-ctx.Done():
			return
		}
	}
}
