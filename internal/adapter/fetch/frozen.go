package fetch

import (
	"context"
	"errors"
	"net/http"

	"krawl/internal/platform/pause"
)

// maxFrozenRetries bounds the extra attempts, should the process be frozen again and again.
const maxFrozenRetries = 3

// retryIfFrozen repeats an attempt that failed while the process was frozen. Its
// timeout has then run out, or the site has given up on it, through no fault of the site.
func retryIfFrozen[T any](ctx context.Context, attempt func() (T, error)) (T, error) {
	for retries := 0; ; retries++ {
		result, frozen, err := runWatchingForFreeze(attempt)
		failedByFreeze := frozen && !isDefinite(err)
		if !failedByFreeze || ctx.Err() != nil || retries == maxFrozenRetries {
			return result, err
		}
	}
}

func runWatchingForFreeze[T any](attempt func() (T, error)) (result T, frozen bool, err error) {
	watch := pause.Watch()
	defer watch.Stop()
	result, err = attempt()
	return result, watch.Interrupted(), err
}

// isDefinite reports whether an outcome is the site's own answer, which a freeze cannot have caused.
func isDefinite(err error) bool {
	status, answered := errors.AsType[*StatusError](err)
	if answered {
		return status.Code != http.StatusRequestTimeout
	}
	switch {
	case err == nil, errors.Is(err, ErrNotModified), errors.Is(err, ErrBlocked), errors.Is(err, ErrDisallowed):
		return true
	}
	return false
}
