package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"krawl/internal/service/account"
)

// needsKey is false for the routes that show nothing of any account, and for the one that Stripe's
// signature guards.
func needsKey(path string) bool {
	return !isProbe(path) && !slices.Contains([]string{openAPIPath, referencePath, llmsPath, billingPath}, path)
}

// authenticate lets through a request with a good key, and counts it against the rate limit.
func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == billingPath && !s.Billing.Enabled() {
			notFound("Billing is off; start the server with --plans and --stripe-webhook-secret.").write(w)
			return
		}
		if !needsKey(r.URL.Path) {
			next.ServeHTTP(w, r)
			return
		}
		caller, err := s.identify(r)
		if err != nil {
			s.problemFor(r.Context(), err).write(w)
			return
		}
		// Metrics are not limited, so that an operator can still read them during a flood.
		if r.URL.Path != metricsPath {
			if err := s.takeRateLimit(w, caller); err != nil {
				s.problemFor(r.Context(), err).write(w)
				return
			}
		}

		ctx := account.NewContext(r.Context(), caller.Account)
		if !isFeed(r) {
			var stop context.CancelFunc
			ctx, stop = s.Accounts.WhileKeyIsValid(ctx, account.KeyOf(r))
			defer stop()
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// identify goes by a request's key or, for a feed, by the token in its URL.
func (s *server) identify(r *http.Request) (account.Caller, error) {
	ctx := r.Context()
	if !isFeed(r) || !r.URL.Query().Has("token") {
		return s.Accounts.Authenticate(ctx, account.KeyOf(r), account.AddressOf(r))
	}
	owner, err := s.feedOwner(r)
	if err != nil {
		return account.Caller{}, err
	}
	return s.Accounts.Caller(ctx, owner)
}

// takeRateLimit counts a request, and sets the headers that say what is left.
func (s *server) takeRateLimit(w http.ResponseWriter, caller account.Caller) error {
	allowance, err := s.Accounts.TakeRateLimit(caller)
	if allowance.Limit > 0 {
		resetSeconds := (allowance.Reset.UnixMilli() + 999) / 1000 // rounded up
		// Header.Set would spell these X-Ratelimit.
		header := w.Header()
		header["X-RateLimit-Limit"] = []string{strconv.Itoa(allowance.Limit)}
		header["X-RateLimit-Remaining"] = []string{strconv.Itoa(allowance.Remaining)}
		header["X-RateLimit-Reset"] = []string{strconv.FormatInt(resetSeconds, 10)}
	}
	return err
}

// keyWasRevoked reports whether a request's context has ended because its key was revoked while it was open.
func keyWasRevoked(ctx context.Context) bool {
	return errors.Is(context.Cause(ctx), account.ErrBadKey)
}
