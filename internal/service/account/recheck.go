package account

import (
	"context"
	"errors"
	"time"

	"krawl/internal/platform/timeutil"
)

// recheckEvery is how often a request that is held open, such as a stream, is authenticated again.
const recheckEvery = time.Second

// WhileKeyIsValid returns a context for a request that passed Authenticate. It ends, with the cause ErrBadKey,
// soon after the key is revoked or the server begins to require one. Any other error, such as the database's,
// does not end it. A short request pays only for a timer.
func (s *Service) WhileKeyIsValid(ctx context.Context, key string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(recheckEvery, func() {
		for ctx.Err() == nil {
			if errors.Is(s.recheck(ctx, key), ErrBadKey) {
				cancel(ErrBadKey)
			}
			_ = timeutil.Sleep(ctx, recheckEvery)
		}
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

func (s *Service) recheck(ctx context.Context, key string) error {
	disabled, err := s.AuthDisabled(ctx)
	if err != nil || disabled {
		return err
	}
	if key != "" && key == s.config.APIKey {
		return nil
	}
	_, err = s.keyOwner(ctx, hashKey(key))
	return err
}
