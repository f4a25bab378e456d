package account

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"krawl/internal/platform/apierr"
)

// Allowance is the state of a caller's rate limit.
type Allowance struct {
	Limit     int // 0 if there is none
	Remaining int
	Reset     time.Time     // when all of it is back
	Wait      time.Duration // above 0 if the request was refused
}

// TakeRateLimit counts one request against a caller's rate limit, on this node. The
// Allowance is valid with an error too.
func (s *Service) TakeRateLimit(caller Caller) (Allowance, error) {
	if caller.rateLimit == 0 {
		return Allowance{}, nil
	}
	a := s.requests.take(caller.Account, caller.rateLimit, s.db.Clock())
	if a.Wait > 0 {
		return a, apierr.Limited(apierr.KindRateLimited, a.Wait,
			"This account may send %d requests a minute; wait retry_after seconds.", a.Limit)
	}
	return a, nil
}

// buckets is a token bucket for each name, which holds a minute's worth.
type buckets struct {
	mu       sync.Mutex
	byName   map[string]*rate.Limiter
	prunedAt time.Time
}

// get returns a name's bucket. One whose size has changed starts full.
func (b *buckets) get(name string, perMinute, size int, now time.Time) *rate.Limiter {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byName == nil {
		b.byName = map[string]*rate.Limiter{}
	}
	if now.Sub(b.prunedAt) > time.Minute {
		// A full bucket is the same as a new one.
		maps.DeleteFunc(b.byName, func(_ string, bucket *rate.Limiter) bool {
			return bucket.TokensAt(now) >= float64(bucket.Burst())
		})
		b.prunedAt = now
	}
	bucket := b.byName[name]
	if bucket == nil || bucket.Burst() != size {
		bucket = rate.NewLimiter(rate.Limit(perMinute)/60, size)
		b.byName[name] = bucket
	}
	return bucket
}

// take removes a token from a name's bucket, if there is one.
func (b *buckets) take(name string, perMinute int, now time.Time) Allowance {
	bucket := b.get(name, perMinute, perMinute, now)
	allowed := bucket.AllowN(now, 1)
	left := bucket.TokensAt(now)
	timeToRefill := func(tokens float64) time.Duration {
		return time.Duration(tokens / float64(perMinute) * float64(time.Minute))
	}
	a := Allowance{
		Limit:     perMinute,
		Remaining: max(int(left), 0),
		Reset:     now.Add(timeToRefill(float64(perMinute) - left)),
	}
	if !allowed {
		a.Wait = max(timeToRefill(1-left), time.Millisecond)
	}
	return a
}

// isEmpty reports whether a name's bucket has no token left.
func (b *buckets) isEmpty(name string, now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	bucket := b.byName[name]
	return bucket != nil && bucket.TokensAt(now) < 1
}

// TakeRefresh counts a request with which an open page brings itself up to date. Those have a limit of their own,
// so that a page that is left open cannot use up the rate limit of the account's programs.
func (s *Service) TakeRefresh(caller Caller) error {
	const perMinute = 300
	if a := s.refreshes.take(caller.Account, perMinute, s.db.Clock()); a.Wait > 0 {
		return apierr.Limited(apierr.KindRateLimited, a.Wait, "Too many pages are open; wait retry_after seconds.")
	}
	return nil
}
