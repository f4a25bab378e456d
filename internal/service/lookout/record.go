package lookout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/delivery"
	"krawl/internal/service/run"
)

// record is a lookout as it is stored.
type record struct {
	id           string
	account      string
	createdAt    timeutil.Time
	startsAt     timeutil.Time // of its intervals, if that is not createdAt
	runCount     int
	runningID    *string
	nextRun      timeutil.Time // zero while it is paused
	lastRun      timeutil.Time
	lastResultID *string
	lastError    *string
	startFailed  bool // its latest scheduled run could not be started
	lastChangeAt timeutil.Time
	lastChange   *string
	seenAt       timeutil.Time
	warningsJSON string
	sealedSpec   []byte
	sealedToken  string

	// The rest is set by decode.
	spec      Spec
	specJSON  []byte
	feedToken string
	warnings  []string
	// decodeErr is why it could not be decoded. Such a lookout can still be listed and deleted.
	decodeErr error
}

const selectLookout = `SELECT id, account, spec, runs, running, next_run, last_run, last_result_id, last_error,
	created_at, feed_token, start_failed, last_change_at, last_change, warnings, starts_at, seen_at FROM lookouts`

func (r *record) fields() []any {
	return []any{
		&r.id, &r.account, &r.sealedSpec, &r.runCount, &r.runningID, &r.nextRun, &r.lastRun, &r.lastResultID,
		&r.lastError, &r.createdAt, &r.sealedToken, &r.startFailed, &r.lastChangeAt, &r.lastChange, &r.warningsJSON,
		&r.startsAt, &r.seenAt,
	}
}

// load reads and decodes one of an account's lookouts.
func (s *Service) load(q store.Querier, account, id string) (record, error) {
	r, err := store.One(q, (*record).fields, selectLookout+` WHERE id = $1 AND account = $2`, id, account)
	if err != nil {
		return record{}, store.OrNotFound(err, "lookout")
	}
	r.decode(s.db)
	return r, nil
}

// loadIntact is load for a caller that needs the spec.
func (s *Service) loadIntact(q store.Querier, account, id string) (record, error) {
	r, err := s.load(q, account, id)
	if err != nil {
		return record{}, err
	}
	return r, r.decodeErr
}

func (r *record) decode(db *store.DB) {
	err := errors.Join(r.decodeSpec(db), r.decodeToken(db), json.Unmarshal([]byte(r.warningsJSON), &r.warnings))
	if err != nil {
		r.decodeErr = fmt.Errorf("lookout %s is damaged: %w", r.id, err)
	}
}

func (r *record) decodeSpec(db *store.DB) (err error) {
	r.specJSON, err = db.Unseal(r.id, r.sealedSpec)
	if err != nil {
		return err
	}
	return json.Unmarshal(r.specJSON, &r.spec)
}

func (r *record) decodeToken(db *store.DB) (err error) {
	r.feedToken, err = db.UnsealText(r.id, r.sealedToken)
	return err
}

// saveSpec stores the spec, and when the lookout runs next.
func (r *record) saveSpec(tx *store.Tx) error {
	encoded, err := store.JSON(r.spec)
	if err != nil {
		return fmt.Errorf("encoding the spec of lookout %s: %w", r.id, err)
	}
	r.specJSON = encoded
	r.startFailed = false
	if err := r.indexDestinations(tx); err != nil {
		return err
	}
	return tx.Exec(`UPDATE lookouts
		SET spec = $2, webhook_sha256 = $3, next_run = $4, words = $5, tags = $6, start_failed = FALSE WHERE id = $1`,
		r.id, tx.Seal(r.id, encoded), delivery.URLDigest(r.spec.WebhookURL), r.nextRun,
		r.spec.searchWords(), joinTags(r.spec.Tags...))
}

// nextRunAfter returns the first time on the lookout's schedule that is later than now.
func (r *record) nextRunAfter(now timeutil.Time) (timeutil.Time, error) {
	times, err := r.spec.parseSchedule()
	if err != nil {
		return 0, err
	}
	return timeutil.At(times.Next(now.Std(), cmp.Or(r.startsAt, r.createdAt).Std(), r.id)), nil
}

// resource leaves the health to a describer.
func (r *record) resource() Lookout {
	l := Lookout{
		ID:           r.id,
		Spec:         r.spec.withDefaults().withoutHeaderValues(),
		CreatedAt:    r.createdAt,
		LastRun:      r.lastRun,
		LastResultID: r.lastResultID,
		LastError:    r.lastError,
		NextRun:      r.nextRun,
		FeedURL:      feedURL(r.id, r.feedToken),
		RunningID:    r.runningID,
		LastChangeAt: r.lastChangeAt,
		LastChange:   r.lastChange,
		SeenAt:       r.seenAt,
		Warnings:     append([]string{}, r.warnings...),
	}
	if r.startFailed || r.decodeErr != nil {
		l.LastError = new(run.InternalError)
	}
	return l
}
