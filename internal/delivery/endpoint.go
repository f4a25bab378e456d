package delivery

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"krawl/internal/chrono"
	"krawl/internal/store"
)

// Endpoint is a receiver: one account's URL, without its query string.
type Endpoint struct {
	ID             string      `json:"id"`
	URL            string      `json:"url" doc:"A path that ends in /* covers the paths below it. A chat service's path is secret, and left out."`
	Enabled        bool        `json:"enabled"`
	DisabledReason *string     `json:"disabled_reason"`
	HeaderNames    []string    `json:"header_names" doc:"The names of the caller's own headers. Their values are secret."`
	RateLimit      *float64    `json:"rate_limit" doc:"The most attempts a second."`
	RotatingUntil  chrono.Time `json:"rotating_until" doc:"When the old secret stops signing."`
	Health         Health      `json:"health"`
	CreatedAt      chrono.Time `json:"created_at"`
}

// Health is how an endpoint has answered of late.
type Health struct {
	Pending             int         `json:"pending" doc:"Deliveries that are waiting."`
	ConsecutiveFailures int         `json:"consecutive_failures" doc:"Attempts that failed since the last success."`
	FailingSince        chrono.Time `json:"failing_since"`
	LastSuccessAt       chrono.Time `json:"last_success_at"`
	LastFailureAt       chrono.Time `json:"last_failure_at"`
	LastError           *string     `json:"last_error"`
}

// endpoint is an Endpoint as it is stored.
type endpoint struct {
	Endpoint
	pattern, format         string
	sealed                  []byte
	pausedUntil, pacedUntil chrono.Time
	laneJob                 *int64
}

const selectEndpoint = `SELECT id, url, pattern, credentials, rotating_until, rate_limit, disabled_reason,
	disabled_reason IS NULL, failures, failing_since, last_success_at, last_failure_at, last_error,
	format, paused_until, paced_until, lane_job, created_at FROM endpoints`

func (e *endpoint) fields() []any {
	h := &e.Health
	return []any{&e.ID, &e.URL, &e.pattern, &e.sealed, &e.RotatingUntil, &e.RateLimit, &e.DisabledReason,
		&e.Enabled, &h.ConsecutiveFailures, &h.FailingSince, &h.LastSuccessAt, &h.LastFailureAt, &h.LastError,
		&e.format, &e.pausedUntil, &e.pacedUntil, &e.laneJob, &e.CreatedAt}
}

func endpointByID(q store.Querier, id string) (endpoint, error) {
	return store.One(q, (*endpoint).fields, selectEndpoint+` WHERE id = $1`, id)
}

func ownEndpoint(q store.Querier, account, id string) (endpoint, error) {
	e, err := store.Remembered(q, "endpoints", (*endpoint).fields, selectEndpoint+` WHERE id = $1 AND account = $2`, id, account)
	return e, store.OrNotFound(err, "endpoint")
}

func endpointByPattern(q store.Querier, account, pattern string) (endpoint, error) {
	return store.Remembered(q, "endpoints", (*endpoint).fields, selectEndpoint+` WHERE account = $1 AND pattern_sha256 = $2`, account, digest(pattern))
}

func digest(pattern string) []byte {
	sum := sha256.Sum256([]byte(pattern))
	return sum[:]
}

// credentials returns e's, with the old secret only while its grace lasts.
func (s *Service) credentials(e endpoint) (c credentials, err error) {
	plain, err := s.db.Unseal(e.ID, e.sealed)
	if err == nil {
		err = json.Unmarshal(plain, &c)
	}
	if e.RotatingUntil <= s.db.Now() {
		c.OldSecret = ""
	}
	return c, err
}

func (s *Service) seal(endpointID string, c credentials) ([]byte, error) {
	plain, err := json.Marshal(c)
	return s.db.Seal(endpointID, plain), err
}

// describe returns e as a client sees it.
func (s *Service) describe(q store.Querier, e endpoint) (Endpoint, error) {
	c, err := s.credentials(e)
	if err != nil {
		return Endpoint{}, err
	}
	if c.OldSecret == "" {
		e.RotatingUntil = 0
	}
	e.URL = Target{e.URL, e.format}.Shown()
	e.HeaderNames = append([]string{}, slices.Sorted(maps.Keys(c.Headers))...)
	e.Health.Pending, err = store.Value[int](q, `SELECT count(*) FROM deliveries WHERE endpoint_id = $1 AND status = 'pending'`, e.ID)
	return e.Endpoint, err
}

func (s *Service) insertEndpoint(tx *store.Tx, account string, a address, c credentials, rateLimit *float64) (endpoint, error) {
	id := store.NewID()
	sealed, err := s.seal(id, c)
	if err != nil {
		return endpoint{}, err
	}
	err = tx.Exec(`INSERT INTO endpoints (id, account, url, pattern, pattern_sha256, credentials, rate_limit, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, id, account, a.base, a.pattern, digest(a.pattern), sealed, rateLimit, tx.Now)
	if err != nil {
		return endpoint{}, err
	}
	return endpointByID(tx, id)
}

// Binding tells whoever creates work where its events will go.
type Binding struct {
	EndpointID string `json:"webhook_endpoint_id,omitempty"`
	Secret     string `json:"webhook_secret,omitempty" doc:"Given only by the call that made the endpoint."`
	Warning    string `json:"webhook_warning,omitempty" doc:"Given when the endpoint is disabled."`
}

// Bind finds the endpoint for a URL that CheckURL passed, or makes it. No URL has no binding.
func (s *Service) Bind(tx *store.Tx, account string, to Target) (Binding, error) {
	if to.URL == "" {
		return Binding{}, nil
	}
	e, a, secret, err := s.resolve(tx, account, to.URL)
	if err == nil && a.pattern == e.pattern {
		err = setFormat(tx, e, to.Format)
	}
	return Binding{EndpointID: e.ID, Secret: secret, Warning: e.warning()}, err
}

// setFormat marks an endpoint as a chat service's, which hides its path and paces it.
func setFormat(tx *store.Tx, e endpoint, format string) error {
	if format == "" || format == e.format {
		return nil
	}
	return tx.Exec(`UPDATE endpoints SET format = $2 WHERE id = $1`, e.ID, format)
}

// Warning is that of the Binding which a URL would get. It makes no endpoint.
func (s *Service) Warning(q store.Querier, account, url string) (string, error) {
	if url == "" {
		return "", nil
	}
	e, _, err := covering(q, account, url)
	if errors.Is(err, sql.ErrNoRows) {
		return "This URL's endpoint was deleted. It comes back disabled, with a new secret, and its events are kept as failed; enable it, then replay them.", nil
	}
	return e.warning(), err
}

func (e endpoint) warning() string {
	if e.DisabledReason == nil {
		return ""
	}
	return "This endpoint is disabled, so its events are kept as failed; enable it, then replay them. " + *e.DisabledReason
}

// covering returns the endpoint that covers url: an exact match, else the longest wildcard.
func covering(q store.Querier, account, url string) (e endpoint, a address, err error) {
	if a, err = parseAddress(url); err != nil {
		return e, a, err
	}
	for _, pattern := range append([]string{a.pattern}, a.wider()...) {
		if e, err = endpointByPattern(q, account, pattern); !errors.Is(err, sql.ErrNoRows) {
			break
		}
	}
	return e, a, err
}

// resolve returns the endpoint that covers url, or else a new one with its secret.
func (s *Service) resolve(tx *store.Tx, account, url string) (e endpoint, a address, secret string, err error) {
	if e, a, err = covering(tx, account, url); !errors.Is(err, sql.ErrNoRows) {
		return e, a, "", err
	}
	if secret = s.config.Secret; secret == "" || account != s.config.SecretAccount {
		secret = newSecret()
	}
	e, err = s.insertEndpoint(tx, account, a, credentials{Secret: secret}, nil)
	return e, a, secret, err
}
