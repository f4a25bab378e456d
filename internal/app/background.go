package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"krawl/internal/platform/timeutil"
)

// startBackground starts the work that runs beside requests and jobs until ctx ends.
func (s *server) startBackground(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() { s.deliveries.Sweep(ctx) })
	group.Go(func() { s.deliveries.SendDigests(ctx) })
	group.Go(func() { s.lookouts.Schedule(ctx) })
	group.Go(func() { s.models.Prefetch(ctx) })
	group.Go(func() { s.repeat(ctx, time.Minute, "restarting stopped deliveries", s.deliveries.Repair) })
	group.Go(func() { s.repeat(ctx, 10*time.Minute, "pruning idempotency keys", s.db.PruneIdempotencyKeys) })
	group.Go(func() { s.repeat(ctx, 24*time.Hour, "tending vectors", s.collections.TendVectors) })
	if s.config.Retention > 0 {
		period := min(max(s.config.Retention/10, time.Second), 10*time.Minute)
		group.Go(func() { s.repeat(ctx, period, "pruning", s.prune) })
	}
	group.Go(func() { s.engine.Docs.Run(ctx) })
	group.Go(func() { s.collections.Follow(ctx) })
	group.Go(func() { s.repeat(ctx, 30*time.Second, "deleting files", s.collections.Sweep) })
	group.Go(func() { s.repeat(ctx, time.Hour, "indexing memory", s.memory.Refresh) })
	if s.db.PostgresConfig() != nil { // SQLite has one node
		group.Go(func() { s.repeat(ctx, 2*time.Second, "recording the folders", s.collections.PublishCopies) })
	}
}

// repeat calls work at once and then after each period, until ctx ends.
func (s *server) repeat(ctx context.Context, period time.Duration, what string, work func(context.Context) error) {
	for ctx.Err() == nil {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			s.env.Log.Error("background work failed", "work", what, "error", err)
		}
		_ = timeutil.Sleep(ctx, period)
	}
}

// prune deletes what is older than the retention.
func (s *server) prune(ctx context.Context) error {
	cutoff := s.db.Now().Add(-s.config.Retention)
	return errors.Join(
		s.deliveries.Prune(ctx, cutoff),
		s.runs.Prune(ctx, cutoff),
		s.collections.PruneAttachments(ctx),
		s.billing.Prune(ctx, cutoff),
	)
}
