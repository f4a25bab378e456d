package delivery

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// requeue starts deliveries' schedules afresh. Their bodies and past attempts stay.
const requeue = `UPDATE deliveries SET status = 'pending', tries = 0, next_attempt_at = $1, finished_at = NULL`

// Replay sends a delivery's body again, whatever became of it before: to another
// of the account's endpoints, or to its own if endpointID is empty.
func (s *Service) Replay(ctx context.Context, account, id, endpointID string) (Delivery, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Delivery, error) {
		d, err := ownDelivery(tx, account, id)
		if err != nil {
			return Delivery{}, err
		}
		e, err := replayEndpoint(tx, account, d, endpointID)
		if err != nil {
			return Delivery{}, err
		}
		if err := s.resumeIfEnabled(tx, e); err != nil {
			return Delivery{}, err
		}
		if err := s.redirect(tx, d, e); err != nil {
			return Delivery{}, err
		}
		if err := tx.Exec(requeue+` WHERE id = $2`, tx.Now, id); err != nil {
			return Delivery{}, err
		}
		if d.runID != nil {
			if err := s.releaseNextInOrder(tx, *d.runID); err != nil {
				return Delivery{}, err
			}
		}
		return ownDelivery(tx, account, id)
	})
}

// replayEndpoint returns the endpoint that a replay goes to.
func replayEndpoint(tx *store.Tx, account string, d Delivery, endpointID string) (endpoint, error) {
	if endpointID == "" || endpointID == d.EndpointID {
		e, err := endpointByID(tx, d.EndpointID)
		if errors.Is(err, sql.ErrNoRows) {
			return endpoint{}, apierr.Plainly("Its endpoint was deleted. Send it to another one.",
				apierr.Conflict("This delivery's endpoint was deleted, and its secret with it; "+
					"replay it to another one, with endpoint_id."))
		}
		return e, err
	}
	e, err := ownEndpoint(tx, account, endpointID)
	if err != nil {
		return endpoint{}, err
	}
	if e.format != "" && notify.FormatOf(e.format) != notify.FormatOf(d.format) {
		return endpoint{}, apierr.Invalid("endpoint_id",
			"that endpoint takes the format %s, and this delivery is written in %s",
			e.format, cmp.Or(d.format, notify.DefaultFormat))
	}
	if notify.IsMailto(e.url) != notify.IsMailto(d.url) {
		return endpoint{}, apierr.Invalid("endpoint_id", "an email can go only to an email address, and nothing else can")
	}
	return e, setFormat(tx, e, d.format)
}

// redirect points a delivery at an endpoint, which may be another than its own, or its own after a move.
func (s *Service) redirect(tx *store.Tx, d Delivery, e endpoint) error {
	typed, err := s.typedAddress(e)
	if err != nil {
		return err
	}
	url, subpath, err := replayURL(d, e, typed)
	if err != nil {
		return err
	}
	if !isWildcard(e.pattern) {
		subpath = ""
	}
	return tx.Exec(`UPDATE deliveries SET endpoint_id = $2, url = $3, subpath_bytes = $4 WHERE id = $1`,
		d.ID, e.ID, tx.SealText(d.ID, url), len(subpath))
}

// replayURL returns where a delivery goes under an endpoint, whose URL was typed as typed.
// The credentials in the delivery's URL go only to its own endpoint, or to one that covers that URL.
func replayURL(d Delivery, e endpoint, typed address) (url, subpath string, err error) {
	old := destination{id: d.ID, url: d.url, subpathBytes: d.subpathBytes}
	a, subpath, err := old.parse()
	if err != nil {
		return "", "", err
	}
	isOwn := e.ID == d.EndpointID
	isCovered := covers(e.pattern, d.url)
	if isCovered {
		subpath = a.subpath(e.pattern)
	}
	switch {
	case isOwn && isCovered:
		return d.url, subpath, nil
	case hasQuery(e.pattern):
		return typed.full, "", nil
	case isOwn || isCovered:
		return a.movedTo(typed, subpath), subpath, nil
	}
	return a.withoutCredentials().movedTo(typed, subpath), subpath, nil
}

// ReplayFailed queues again an endpoint's failed deliveries of events that
// happened at or after since, and says how many those are.
func (s *Service) ReplayFailed(ctx context.Context, account, endpointID string, since timeutil.Time) (int, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (int, error) {
		e, err := ownEndpoint(tx, account, endpointID)
		if err != nil {
			return 0, err
		}
		if err := s.resumeIfEnabled(tx, e); err != nil {
			return 0, err
		}
		n, err := tx.ExecRows(requeue+` WHERE endpoint_id = $2 AND status = 'failed' AND created_at >= $3`,
			tx.Now, e.ID, int64(since))
		if err != nil {
			return 0, err
		}
		runIDs, err := pendingRuns(tx, e.ID)
		if err != nil {
			return 0, err
		}
		return n, s.releaseNextInOrder(tx, runIDs...)
	})
}

// Retry tries an endpoint's pending deliveries now, and says how many those are.
func (s *Service) Retry(ctx context.Context, account, endpointID string) (int, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (int, error) {
		e, err := ownEndpoint(tx, account, endpointID)
		if err != nil {
			return 0, err
		}
		if err := s.resumeIfEnabled(tx, e); err != nil {
			return 0, err
		}
		if err := makeDue(tx, e.ID); err != nil {
			return 0, err
		}
		return countPending(tx, e.ID)
	})
}

// makeDue brings the next attempts of an endpoint's deliveries forward to now. Each
// is an extra attempt, so that asking often cannot use a schedule up. An attempt that
// is under way finds its delivery's time changed, and its failure does not count.
func makeDue(tx *store.Tx, endpointID string) error {
	return tx.Exec(`UPDATE deliveries SET
		tries = CASE WHEN next_attempt_at > $2 AND tries > 0 THEN tries - 1 ELSE tries END,
		next_attempt_at = CASE WHEN next_attempt_at > $2 THEN $2 ELSE next_attempt_at - 1 END
		WHERE endpoint_id = $1 AND status = 'pending' AND next_attempt_at IS NOT NULL`, endpointID, tx.Now)
}

// resumeIfEnabled refuses a disabled endpoint, and ends the pause of any other.
func (s *Service) resumeIfEnabled(tx *store.Tx, e endpoint) error {
	if !e.Enabled {
		return apierr.Plainly("The endpoint is disabled. Enable it first.",
			apierr.Conflict(`Endpoint %s is disabled; enable it first, with krawl endpoints enable, `+
				`or with PATCH /webhooks/endpoints/%[1]s and {"enabled": true}.`, e.ID))
	}
	return s.resume(tx, e.ID)
}
