package hub

import (
	"context"
	"maps"
	"sync"
	"time"
)

// waitLimits lets a run spend half of its remaining time on waiting for downloads, and keeps
// the rest for going on by words. A run asks for models many times, and all its waits share
// that half. It is known by its deadline.
type waitLimits struct {
	mu       sync.Mutex
	giveUpAt map[time.Time]time.Time // by deadline
}

func newWaitLimits() *waitLimits { return &waitLimits{giveUpAt: map[time.Time]time.Time{}} }

// limit returns a context that ends when its caller should stop waiting.
func (w *waitLimits) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline {
		return context.WithCancel(ctx)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	giveUpAt, known := w.giveUpAt[deadline]
	if !known {
		now := time.Now()
		maps.DeleteFunc(w.giveUpAt, func(deadline, _ time.Time) bool { return deadline.Before(now) })
		giveUpAt = now.Add(deadline.Sub(now) / 2)
		w.giveUpAt[deadline] = giveUpAt
	}
	return context.WithDeadline(ctx, giveUpAt)
}
