package delivery

import (
	"context"
	"slices"
	"time"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// dueDelivery is a delivery whose time has come.
type dueDelivery struct {
	id      string
	to      Target
	runID   *string // set for a lookout's run, whose events keep their order
	tries   int
	dueAt   timeutil.Time
	payload []byte
}

func (d *dueDelivery) fields() []any {
	return []any{
		&d.id, store.Sealed(&d.id, &d.to.URL), &d.to.Format, &d.to.Account,
		&d.runID, &d.tries, &d.dueAt, &d.payload,
	}
}

// key is shared by deliveries that must not be under way together.
func (d *dueDelivery) key() string {
	if d.runID != nil {
		return *d.runID
	}
	return d.id
}

// attemptResult is what came of one attempt.
type attemptResult struct {
	dueDelivery
	notify.Result
	startedAt timeutil.Time
	duration  time.Duration
}

func allSucceeded(outcomes []attemptResult) bool {
	return !slices.ContainsFunc(outcomes, func(o attemptResult) bool { return !o.Succeeded() })
}

// startDue starts the attempts that may start now. It returns how long the lane can
// wait, at most linger, before it must look again.
func (l *lane) startDue(ctx context.Context) (time.Duration, error) {
	if l.sending >= l.window {
		return linger, nil
	}
	q := l.db.Reader(ctx)
	e, err := l.loadEndpoint(q)
	if err != nil {
		return 0, err
	}
	now := l.db.Clock()
	if wait := e.heldUntil(l.pacedUntil).Sub(now); wait > 0 {
		return min(wait, linger), nil
	}
	limit, order := l.nextBatch(e)
	if limit == 0 {
		return linger, nil
	}
	// Rows that are under way are still pending, so ask for that many more.
	ids, err := store.Values[string](q, `SELECT id FROM deliveries
		WHERE endpoint_id = $1 AND status = 'pending' AND next_attempt_at <= $2 ORDER BY `+order+` LIMIT $3`,
		e.ID, timeutil.At(now), limit+len(l.busy))
	if err != nil {
		return 0, err
	}
	started, err := l.startAttempts(ctx, e, ids, limit)
	if err != nil {
		return 0, err
	}
	if started == limit {
		return 0, nil // more may be due
	}

	next, err := store.Value[timeutil.Time](q, `SELECT min(next_attempt_at) FROM deliveries
		WHERE endpoint_id = $1 AND status = 'pending' AND next_attempt_at > $2`, e.ID, timeutil.At(now))
	if err != nil {
		return 0, err
	}
	if next == 0 {
		return linger, nil
	}
	return min(next.Std().Sub(now), linger), nil
}

// nextBatch returns how many attempts may start at once, and the ORDER BY that picks their deliveries.
func (l *lane) nextBatch(e endpoint) (limit int, order string) {
	if failures := e.Health.ConsecutiveFailures; l.retries.probing(failures) {
		if len(l.busy) > 0 {
			return 0, ""
		}
		return 1, probeOrder(failures)
	}
	if e.pace().limited() {
		return 1, `next_attempt_at`
	}
	return l.window - l.sending, `next_attempt_at`
}

// startAttempts sends up to limit of the deliveries with these ids, and returns how many.
func (l *lane) startAttempts(ctx context.Context, e endpoint, ids []string, limit int) (int, error) {
	candidates, err := l.loadDue(ctx, ids)
	if err != nil || len(candidates) == 0 {
		return 0, err
	}
	c, err := l.credentials(e)
	if err != nil {
		return 0, err
	}
	signing := notify.Credentials{Secret: c.Secret, OldSecret: c.OldSecret, Headers: c.Headers}
	started := 0
	for _, d := range candidates {
		if started == limit {
			break
		}
		if l.busy[d.key()] {
			continue
		}
		l.busy[d.key()] = true
		l.sending++
		l.pacedUntil = e.pace().afterAttempt(l.pacedUntil, l.db.Clock())
		started++
		go func() { l.outcomes <- l.send(ctx, d, signing) }()
	}
	return started, nil
}

// loadDue reads the deliveries with these ids that are not under way, and still have an attempt to come.
func (l *lane) loadDue(ctx context.Context, ids []string) ([]dueDelivery, error) {
	var args []any
	for _, id := range ids {
		if !l.busy[id] && len(args) < MaxWindow {
			args = append(args, id)
		}
	}
	if len(args) == 0 {
		return nil, nil
	}
	return store.All(l.db.Reader(ctx), (*dueDelivery).fields,
		`SELECT id, url, format, account, CASE WHEN lookout_id IS NOT NULL THEN run_id END, tries, next_attempt_at,
		payload FROM deliveries WHERE id IN `+store.Tuples(1, 1, len(args))+` AND next_attempt_at IS NOT NULL
		ORDER BY next_attempt_at, id`, args...)
}

// send makes one attempt.
func (s *Service) send(ctx context.Context, d dueDelivery, signing notify.Credentials) attemptResult {
	o := attemptResult{dueDelivery: d, startedAt: s.db.Now()}
	began := time.Now()
	o.Result = s.sender.Send(ctx, notify.Message{
		ID:          d.id,
		To:          d.to,
		Body:        d.payload,
		Credentials: signing,
		Timeout:     s.config.Timeout,
	})
	o.duration = time.Since(began)
	return o
}
