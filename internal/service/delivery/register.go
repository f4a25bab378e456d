package delivery

import (
	"context"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
)

// Registration asks for an endpoint.
type Registration struct {
	URL       string            `json:"url" doc:"A path that ends in /* covers the paths below it. Its query and credentials are used for tests."`
	Name      string            `json:"name,omitempty" doc:"Up to 100 characters, to know it by."`
	Secret    *string           `json:"secret,omitempty" doc:"24 to 1,024 characters. By default a random one is made."`
	Headers   map[string]string `json:"headers,omitempty" doc:"Sent with every delivery."`
	RateLimit float64           `json:"rate_limit,omitempty" doc:"The most attempts a second; 0 is no limit."`
}

// Registered is a new endpoint, with its secret.
type Registered struct {
	Endpoint
	Secret string `json:"secret"`
}

// Register makes an endpoint ahead of its first use.
func (s *Service) Register(ctx context.Context, account string, r Registration) (Registered, error) {
	if err := s.CheckURL(ctx, "url", r.URL); err != nil {
		return store.ReplayOrReject[Registered](ctx, s.db, err)
	}
	wanted, err := r.check()
	if err != nil {
		return Registered{}, err
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Registered, error) {
		existingID, err := endpointIDByPattern(tx, account, wanted.address.pattern)
		if err != nil {
			return Registered{}, err
		}
		if existingID != "" {
			return Registered{}, apierr.Plainly("You have an endpoint with that URL already.",
				apierr.Conflict("This URL is endpoint %s already; "+
					"read its secret at /webhooks/endpoints/%[1]s/secret, or delete it first.", existingID))
		}
		e, err := wanted.insert(tx, account)
		if err != nil {
			return Registered{}, err
		}
		shown, err := s.describe(tx, account, e)
		if err != nil {
			return Registered{}, err
		}
		return Registered{Endpoint: shown, Secret: wanted.credentials.Secret}, nil
	})
}

// check refuses a bad registration, and puts a good one in its stored form.
func (r Registration) check() (newEndpoint, error) {
	a, err := parseAddress(r.URL)
	if err != nil {
		return newEndpoint{}, err
	}
	name, err := checkName(r.Name)
	if err != nil {
		return newEndpoint{}, err
	}
	secret, err := chooseSecret(r.Secret)
	if err != nil {
		return newEndpoint{}, err
	}
	headers, err := checkHeaders(r.Headers)
	if err != nil {
		return newEndpoint{}, err
	}
	rateLimit, err := checkRate(r.RateLimit)
	if err != nil {
		return newEndpoint{}, err
	}
	return newEndpoint{
		address:     a,
		credentials: credentials{Secret: secret, Headers: headers, URL: a.full},
		name:        name,
		rateLimit:   rateLimit,
	}, nil
}
