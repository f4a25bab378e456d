package timeutil

import (
	"context"
	"time"
)

// Sleep waits for a duration, or until ctx ends. It returns ctx's error.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}
