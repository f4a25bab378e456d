package fetch

import (
	"cmp"
	"context"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"krawl/internal/platform/timeutil"
)

const (
	// maxRetryAfter bounds how long a Retry-After delays a host's other pages, since a run waits for them.
	maxRetryAfter = 5 * time.Second
	// maxInterval keeps a tiny rate from overflowing a Duration.
	maxInterval = 24 * time.Hour
)

// hostLimiter spaces the requests to each host.
type hostLimiter struct {
	interval time.Duration

	mu      sync.Mutex
	hosts   map[string]*hostQueue
	sweepAt int // the number of hosts at which the idle ones are removed
}

// hostQueue holds the reads that wait for one host. None reserves a time in
// advance, so a read that gives up delays no other.
type hostQueue struct {
	front chan struct{} // a lock, held by the read that goes next

	// These are guarded by hostLimiter.mu.
	notBefore time.Time // of the next request
	waiting   int
}

func newHostLimiter(rate float64) *hostLimiter {
	l := &hostLimiter{hosts: map[string]*hostQueue{}}
	if rate > 0 {
		l.interval = time.Duration(min(float64(time.Second)/rate, float64(maxInterval)))
	}
	return l
}

// wait returns when a request may be sent to u's host.
func (l *hostLimiter) wait(ctx context.Context, u *url.URL) error {
	q := l.join(u)
	defer l.leave(q)
	select {
	case q.front <- struct{}{}:
		defer func() { <-q.front }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		delay := l.tryTake(q)
		if delay <= 0 {
			return nil
		}
		// A Retry-After may add to the delay meanwhile.
		if err := timeutil.Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

func (l *hostLimiter) join(u *url.URL) *hostQueue {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := l.queueOf(u)
	q.waiting++
	return q
}

func (l *hostLimiter) leave(q *hostQueue) {
	l.mu.Lock()
	defer l.mu.Unlock()
	q.waiting--
}

// tryTake counts a request if one may be sent now. Otherwise it returns how long to wait.
func (l *hostLimiter) tryTake(q *hostQueue) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	delay := time.Until(q.notBefore)
	if delay <= 0 {
		q.notBefore = time.Now().Add(l.interval)
	}
	return delay
}

// honourRetryAfter delays a host's next request if its response asks for that.
func (l *hostLimiter) honourRetryAfter(response *http.Response) {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return
	}
	now := time.Now()
	delay, _ := timeutil.RetryAfter(response.Header.Get("Retry-After"), now)
	until := now.Add(min(delay, maxRetryAfter))

	l.mu.Lock()
	defer l.mu.Unlock()
	q := l.queueOf(response.Request.URL)
	if until.After(q.notBefore) {
		q.notBefore = until
	}
}

// queueOf is called with mu held. The map never outgrows twice the hosts that were busy at its last sweep.
func (l *hostLimiter) queueOf(u *url.URL) *hostQueue {
	host := canonicalHost(u)
	if q, ok := l.hosts[host]; ok {
		return q
	}
	if len(l.hosts) >= l.sweepAt {
		now := time.Now()
		maps.DeleteFunc(l.hosts, func(_ string, q *hostQueue) bool { return q.waiting == 0 && !q.notBefore.After(now) })
		l.sweepAt = 2*len(l.hosts) + 1
	}
	q := &hostQueue{front: make(chan struct{}, 1)}
	l.hosts[host] = q
	return q
}

// canonicalHost returns u's host and port in one spelling.
func canonicalHost(u *url.URL) string {
	defaultPort := "80"
	if u.Scheme == "https" {
		defaultPort = "443"
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	return net.JoinHostPort(host, cmp.Or(u.Port(), defaultPort))
}
