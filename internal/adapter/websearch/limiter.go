package websearch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"krawl/internal/platform/timeutil"
)

const (
	// defaultQueueTimeout is how long a request queues behind others, unless its provider sets maxWait.
	defaultQueueTimeout = 20 * time.Second
	// shortPause is the longest pause, asked for by a service, that is waited out, unless its provider sets maxWait.
	shortPause = 5 * time.Second
)

var errQueueTimeout = errors.New("was not asked, as its rate limit left no turn")

// rateLimit is how many requests may start in any window of time, and how many may be under way at once.
type rateLimit struct {
	requests   int
	window     time.Duration
	concurrent int64
}

// limiter keeps all the runs on a node within one service's rate limit. It counts over a
// sliding window, since a token bucket with the same burst, such as x/time/rate's, lets twice
// the number through in a service's own window.
type limiter struct {
	slots        *semaphore.Weighted
	maxPauseWait time.Duration

	mu          sync.Mutex
	limit       rateLimit
	starts      []time.Time // of the requests in the window, oldest first
	pausedUntil time.Time
	pauseReason string
}

func newLimiter(limit rateLimit, maxPauseWait time.Duration) *limiter {
	return &limiter{slots: semaphore.NewWeighted(limit.concurrent), maxPauseWait: maxPauseWait, limit: limit}
}

// acquire takes one of the slots for concurrent requests. The caller must release it.
func (l *limiter) acquire(ctx context.Context, deadline time.Time) error {
	if l.slots.TryAcquire(1) { // a free slot is taken even after the deadline
		return nil
	}
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, errQueueTimeout)
	defer cancel()
	if l.slots.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	return nil
}

func (l *limiter) release() { l.slots.Release(1) }

// wait returns when a request may start, and fails as soon as it is known that this
// will not be by the deadline. A wait that is given up does not count against the limit.
func (l *limiter) wait(ctx context.Context, deadline time.Time) error {
	for {
		delay, err := l.tryStart()
		if err != nil {
			return err
		}
		if delay == 0 {
			return nil
		}
		if delay > time.Until(deadline) {
			return errQueueTimeout
		}
		if err := timeutil.Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

// tryStart counts a request and returns zero, or returns how long to wait before trying again.
func (l *limiter) tryStart() (time.Duration, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	pauseLeft := l.pausedUntil.Sub(now)
	if pauseLeft > l.maxPauseWait {
		return 0, fmt.Errorf("earlier %s; %s", l.pauseReason, describePause(pauseLeft))
	}
	if pauseLeft > 0 {
		return pauseLeft, nil
	}
	if l.remaining(now) <= 0 {
		return l.limit.window - now.Sub(l.starts[0]), nil
	}
	l.starts = append(l.starts, now)
	return 0, nil
}

// hasSpare reports whether a request could start now and leave reserve requests for others.
func (l *limiter) hasSpare(reserve int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	return !l.pausedUntil.After(now) && l.remaining(now) > reserve
}

// remaining moves the window up to now, and returns how many more requests it allows. The caller holds mu.
func (l *limiter) remaining(now time.Time) int {
	for len(l.starts) > 0 && now.Sub(l.starts[0]) >= l.limit.window {
		l.starts = l.starts[1:]
	}
	return l.limit.requests - len(l.starts)
}

// pause holds back every request for a while. It never shortens a pause.
func (l *limiter) pause(duration time.Duration, reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	until := time.Now().Add(duration)
	if until.After(l.pausedUntil) {
		l.pausedUntil = until
		l.pauseReason = reason
	}
}

func (l *limiter) setRequests(requests int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.limit.requests = requests
}

func describePause(duration time.Duration) string {
	unit := time.Second
	if duration > 2*time.Minute {
		unit = time.Minute
	}
	return "it will not be asked again for " + timeutil.FormatDuration(duration.Round(unit))
}
