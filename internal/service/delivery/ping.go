package delivery

import (
	"cmp"
	"context"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
	"krawl/webhook"
)

// Ping is a test event.
type Ping struct {
	EventID string `json:"event_id"`
	Warning string `json:"webhook_warning,omitempty" doc:"Given when the endpoint is disabled."`
}

// Test sends a ping by the ordinary path, to the endpoint's URL as it was typed.
func (s *Service) Test(ctx context.Context, account, id string) (Ping, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Ping, error) {
		e, err := ownEndpoint(tx, account, id)
		if err != nil {
			return Ping{}, err
		}
		typed, err := s.typedAddress(e)
		if err != nil {
			return Ping{}, err
		}
		to := Target{URL: typed.urlFor(""), Format: cmp.Or(e.format, notify.FormatFor(e.url))}
		eventID, err := s.enqueue(tx, account, e, to, "", webhook.Event{Type: webhook.Ping, EndpointID: id})
		if err != nil {
			return Ping{}, err
		}
		return Ping{EventID: eventID, Warning: e.warning()}, nil
	})
}

// TestTarget is Test for a place that may have no endpoint yet, whose URL is the value of field. It returns
// the id of the delivery.
func (s *Service) TestTarget(ctx context.Context, account, field string, to Target) (string, error) {
	if err := s.CheckTarget(ctx, field, to); err != nil {
		return "", err
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (string, error) {
		binding, err := s.Bind(tx, account, to)
		if err != nil {
			return "", err
		}
		e, err := endpointByID(tx, binding.EndpointID)
		if err != nil {
			return "", err
		}
		if err := s.resumeIfEnabled(tx, e); err != nil {
			return "", err
		}
		a, err := parseAddress(to.URL)
		if err != nil {
			return "", err
		}
		to.URL = a.full
		return s.enqueue(tx, account, e, to, a.subpath(e.pattern), webhook.Event{Type: webhook.Ping, EndpointID: e.ID})
	})
}
