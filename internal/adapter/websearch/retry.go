package websearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"krawl/internal/platform/pause"
	"krawl/internal/platform/timeutil"
)

const (
	maxAttempts  = 3
	firstBackoff = 250 * time.Millisecond
	// maxFrozenRetries bounds the extra attempts, should the process be frozen again and again.
	maxFrozenRetries = 3
)

// decodeFunc reads a response whose status is 200. It returns an error if that holds no search results.
type decodeFunc func(response) error

// searchResult is a service's JSON. It is valid if it has what even an empty search
// brings, so that no other object is mistaken for "nothing found".
type searchResult interface{ isValid() bool }

// callJSON is call for a service that answers in JSON. With an error, the result is zero.
func callJSON[T searchResult](ctx context.Context, c *client, req request) (T, error) {
	var result T
	err := c.call(ctx, req, func(resp response) error {
		var decoded T
		if json.Unmarshal(resp.body, &decoded) != nil || !decoded.isValid() {
			return c.bodyError(resp)
		}
		result = decoded
		return nil
	})
	return result, err
}

// call repeats a request until decode accepts its response, or another attempt is of no use.
func (c *client) call(ctx context.Context, req request, decode decodeFunc) error {
	for attempt := 1; ; attempt++ {
		err := c.attemptUnfrozen(ctx, &req, decode)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return fmt.Errorf("had not answered when the search ended: %w", ctx.Err())
		}
		if errors.Is(err, errQueueTimeout) {
			text := fmt.Sprintf("%s within %gs", err, c.queueTimeout().Seconds())
			return &requestError{text: text, advice: c.limitAdvice}
		}
		if attempt == maxAttempts || !c.shouldRetry(req, err) {
			return err
		}
		// A pause that the service asked for is added by the limiter, in the next attempt.
		if timeutil.Sleep(ctx, firstBackoff<<(attempt-1)) != nil {
			return err
		}
	}
}

// shouldRetry reports whether an error is temporary, and its pause will end while the request may still wait.
func (c *client) shouldRetry(req request, err error) bool {
	reqErr, ok := errors.AsType[*requestError](err)
	if !ok || !reqErr.retryable {
		return false
	}
	if reqErr.pause <= shortPause {
		return true
	}
	if reqErr.pause > c.maxPauseWait() {
		return false
	}
	return req.deadline.IsZero() || reqErr.pause <= time.Until(req.deadline)
}

// attemptUnfrozen repeats an attempt that failed while the process was frozen, since
// its timeout then ran out through no fault of the service. It moves the
// request's deadline by the time lost.
func (c *client) attemptUnfrozen(ctx context.Context, req *request, decode decodeFunc) error {
	for retries := 0; ; retries++ {
		watcher := pause.Watch()
		err := c.attempt(ctx, *req, decode)
		watcher.Stop()
		if !req.deadline.IsZero() {
			req.deadline = req.deadline.Add(watcher.Frozen())
		}
		unanswered := errors.Is(err, errNoResponse) || errors.Is(err, errQueueTimeout)
		causedByFreeze := unanswered && watcher.Interrupted()
		if !causedByFreeze || ctx.Err() != nil || retries == maxFrozenRetries {
			return err
		}
	}
}
