package delivery

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// Endpoint is a receiver: one account's URL, without its query string.
type Endpoint struct {
	ID             string        `json:"id"`
	Name           *string       `json:"name"`
	LookoutIDs     []string      `json:"lookout_ids" doc:"The lookouts whose events go here."`
	URL            secret.URL    `json:"url" doc:"A path that ends in /* covers the paths below it. A chat service's path is secret, and left out."`
	Enabled        bool          `json:"enabled"`
	DisabledReason *string       `json:"disabled_reason"`
	HeaderNames    []string      `json:"header_names" doc:"The names of the caller's own headers. Their values are secret."`
	RateLimit      *float64      `json:"rate_limit" doc:"The most attempts a second."`
	RotatingUntil  timeutil.Time `json:"rotating_until" doc:"When the old secret stops signing."`
	Health         Health        `json:"health"`
	CreatedAt      timeutil.Time `json:"created_at"`

	// Format is the one that its tests are written in.
	Format string `json:"-"`
}

// Endpoint returns one of an account's endpoints.
func (s *Service) Endpoint(ctx context.Context, account, id string) (Endpoint, error) {
	q := s.db.Reader(ctx)
	e, err := ownEndpoint(q, account, id)
	if err != nil {
		return Endpoint{}, err
	}
	return s.describe(q, account, e)
}

// Endpoints lists an account's endpoints.
func (s *Service) Endpoints(ctx context.Context, account string, paging store.Paging) (store.Page[Endpoint], error) {
	return s.FindEndpoints(ctx, account, EndpointFilter{}, paging)
}

// TypedURL returns an endpoint's URL with its secrets, for its owner to edit.
func (s *Service) TypedURL(ctx context.Context, account, id string) (string, error) {
	e, err := ownEndpoint(s.db.Reader(ctx), account, id)
	if err != nil {
		return "", err
	}
	typed, err := s.typedAddress(e)
	return typed.full, err
}

// describe returns e as a client sees it.
func (s *Service) describe(q store.Querier, account string, e endpoint) (Endpoint, error) {
	lookoutIDs, err := s.lookoutIDs(q, account, []endpoint{e})
	if err != nil {
		return Endpoint{}, err
	}
	return s.describeWith(q, e, lookoutIDs[e.ID])
}

// describeWith is describe for an endpoint whose lookouts are known.
func (s *Service) describeWith(q store.Querier, e endpoint, lookoutIDs []string) (Endpoint, error) {
	c, err := s.credentials(e)
	if err != nil {
		return Endpoint{}, err
	}
	pending, err := countPending(q, e.ID)
	if err != nil {
		return Endpoint{}, err
	}
	shown := e.Endpoint
	shown.URL = e.target().Masked()
	shown.Format = cmp.Or(e.format, notify.FormatFor(e.url))
	shown.Health.Status = e.healthStatus()
	shown.Health.Pending = pending
	// The lists are never nil, so that their JSON is [] and not null.
	shown.LookoutIDs = append([]string{}, lookoutIDs...)
	shown.HeaderNames = append([]string{}, slices.Sorted(maps.Keys(c.Headers))...)
	if c.OldSecret == "" {
		shown.RotatingUntil = 0
	}
	return shown, nil
}

func countPending(q store.Querier, endpointID string) (int, error) {
	return store.Value[int](q,
		`SELECT count(*) FROM deliveries WHERE endpoint_id = $1 AND status = 'pending'`, endpointID)
}
