package delivery

import (
	"database/sql"
	"errors"
	"strings"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
)

// Binding says where the events of new work will go.
type Binding struct {
	EndpointID string `json:"webhook_endpoint_id,omitempty"`
	Secret     string `json:"webhook_secret,omitempty" doc:"Given only by the call that made the endpoint."`
	Warning    string `json:"webhook_warning,omitempty" doc:"Given when the endpoint is disabled."`
}

// Bind finds the endpoint for a target that has been checked, or makes it. With no URL there is no binding.
func (s *Service) Bind(tx *store.Tx, account string, to Target) (Binding, error) {
	if to.URL == "" {
		return Binding{}, nil
	}
	a, err := parseAddress(to.URL)
	if err != nil {
		return Binding{}, err
	}
	a = addressOfEndpoint(a, to)
	e, newSecret, err := s.findOrCreateEndpoint(tx, account, a)
	if err != nil {
		return Binding{}, err
	}
	// One URL below a /* does not decide the format of the others.
	if a.pattern == e.pattern {
		if err := setFormat(tx, e, to.Format); err != nil {
			return Binding{}, err
		}
	}
	return Binding{EndpointID: e.ID, Secret: newSecret, Warning: e.warning()}, nil
}

// Warning is that of the Binding which a URL would get. It makes no endpoint.
func (s *Service) Warning(q store.Querier, account, url string) (string, error) {
	if url == "" {
		return "", nil
	}
	a, err := parseAddress(url)
	if err != nil {
		return "", err
	}
	e, err := findEndpoint(q, account, a)
	if errors.Is(err, sql.ErrNoRows) {
		return "This URL's endpoint was deleted. It comes back disabled, with a new secret, " +
			"and its events are kept as failed; enable it, then replay them.", nil
	}
	if err != nil {
		return "", err
	}
	return e.warning(), nil
}

// Trouble says why events to a URL are not arriving, or returns "" if they are, as far as is known.
func (s *Service) Trouble(q store.Querier, account, url string) (string, error) {
	a, err := parseAddress(url)
	if url == "" || err != nil {
		return "", nil
	}
	e, err := findEndpoint(q, account, a)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return "Its endpoint was deleted.", nil
	case err != nil:
		return "", err
	case e.DisabledReason == nil && e.Health.ConsecutiveFailures > 0 && e.Health.LastError != nil:
		return "The last attempt to send one failed: " + strings.TrimSuffix(*e.Health.LastError, ".") + ".", nil
	}
	return e.warning(), nil
}

func (e endpoint) warning() string {
	if e.DisabledReason == nil {
		return ""
	}
	return "This endpoint is disabled, so its events are kept as failed; enable it, then replay them. " +
		*e.DisabledReason
}

// findEndpoint returns the endpoint that covers an address: an exact match, else the
// longest wildcard. With neither, it returns sql.ErrNoRows.
func findEndpoint(q store.Querier, account string, a address) (endpoint, error) {
	for _, pattern := range a.patterns() {
		e, err := endpointByPattern(q, account, pattern)
		if !errors.Is(err, sql.ErrNoRows) {
			return e, err
		}
	}
	return endpoint{}, sql.ErrNoRows
}

// findOrCreateEndpoint returns the endpoint that covers an address. newSecret is set only if it had to be made.
func (s *Service) findOrCreateEndpoint(
	tx *store.Tx, account string, a address,
) (e endpoint, newSecret string, err error) {
	e, err = findEndpoint(tx, account, a)
	if !errors.Is(err, sql.ErrNoRows) {
		return e, "", err
	}
	c := credentials{Secret: s.firstSecret(account), URL: a.baseWithCredentials()}
	e, err = newEndpoint{address: a, credentials: c}.insert(tx, account)
	return e, c.Secret, err
}

// firstSecret returns the secret of an endpoint that is made on first use.
func (s *Service) firstSecret(account string) string {
	if s.config.Secret != "" && account == s.config.SecretAccount {
		return s.config.Secret
	}
	return notify.NewSecret()
}
