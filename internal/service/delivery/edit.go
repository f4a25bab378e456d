package delivery

import (
	"context"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
)

// Edit changes an endpoint. A nil field stays as it is.
type Edit struct {
	URL *string
	// Exact says that the client saw the URL whole, so credentials that it leaves out are to be removed.
	Exact     bool
	Name      *string // "" is no name
	Enabled   *bool
	Headers   *map[string]string // a value of secret.Placeholder keeps the stored one
	RateLimit *float64           // 0 is no limit
}

// Update applies an edit.
func (s *Service) Update(ctx context.Context, account, id string, edit Edit) (Endpoint, error) {
	newURL, err := s.checkNewURL(ctx, account, id, edit)
	if err != nil {
		return Endpoint{}, err
	}
	edit.URL = newURL
	return s.modify(ctx, account, id, func(tx *store.Tx, e *endpoint, c *credentials) error {
		return s.applyEdit(tx, account, edit, e, c)
	})
}

// checkNewURL returns the URL that an edit moves an endpoint to, or nil if it stays.
func (s *Service) checkNewURL(ctx context.Context, account, id string, edit Edit) (*string, error) {
	if edit.URL == nil {
		return nil, nil
	}
	e, err := ownEndpoint(s.db.Reader(ctx), account, id)
	if err != nil {
		return nil, err
	}
	if !edit.Exact && *edit.URL == e.target().Masked().String() {
		return nil, nil // a client sent back what it was shown
	}
	if err := s.CheckTarget(ctx, "url", Target{URL: *edit.URL, Format: e.format, Account: account}); err != nil {
		return nil, err
	}
	return edit.URL, nil
}

func (s *Service) applyEdit(tx *store.Tx, account string, edit Edit, e *endpoint, c *credentials) error {
	if err := edit.setFields(e, c); err != nil {
		return err
	}
	if edit.URL != nil {
		to, err := parseAddress(*edit.URL)
		if err != nil {
			return err
		}
		if err := s.move(tx, account, *e, to); err != nil {
			return err
		}
		c.URL = to.full
	}
	if edit.Enabled != nil {
		if *edit.Enabled {
			if err := enable(tx, e.ID); err != nil {
				return err
			}
		} else if e.Enabled {
			return s.disable(tx, e.ID, disabledByHand)
		}
	}
	// A new URL or new headers may fix what failed, so whatever waits is tried at once.
	if edit.URL != nil || edit.Headers != nil {
		if err := makeDue(tx, e.ID); err != nil {
			return err
		}
	}
	return s.resume(tx, e.ID)
}

// setFields checks and sets the fields that change nothing else.
func (edit Edit) setFields(e *endpoint, c *credentials) error {
	if edit.Name != nil {
		name, err := checkName(*edit.Name)
		if err != nil {
			return err
		}
		e.Name = name
	}
	if edit.Headers != nil {
		headers, err := checkHeaders(*edit.Headers)
		if err != nil {
			return err
		}
		for name, value := range headers {
			if value != secret.Placeholder {
				continue
			}
			stored, has := c.Headers[name]
			if !has {
				return apierr.Invalid("headers", "%s has no stored value to keep, so give it one", name)
			}
			headers[name] = stored
		}
		c.Headers = headers
	}
	if edit.RateLimit != nil {
		rateLimit, err := checkRate(*edit.RateLimit)
		if err != nil {
			return err
		}
		e.RateLimit = rateLimit
	}
	return nil
}

// modifier changes an endpoint. Its name, credentials, grace and rate limit are stored afterwards.
type modifier func(*store.Tx, *endpoint, *credentials) error

// modify is modifyInTx in a transaction of its own. It returns the endpoint as it is afterwards.
func (s *Service) modify(ctx context.Context, account, id string, change modifier) (Endpoint, error) {
	var after Endpoint
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if err := s.modifyInTx(tx, account, id, change); err != nil {
			return err
		}
		e, err := endpointByID(tx, id)
		if err != nil {
			return err
		}
		after, err = s.describe(tx, account, e)
		return err
	})
	return after, err
}

func (s *Service) modifyInTx(tx *store.Tx, account, id string, change modifier) error {
	e, err := ownEndpoint(tx, account, id)
	if err != nil {
		return err
	}
	c, err := s.credentials(e)
	if err != nil {
		return err
	}
	if err := change(tx, &e, &c); err != nil {
		return err
	}
	sealed, err := c.seal(tx, id)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE endpoints SET credentials = $2, rotating_until = $3, rate_limit = $4, name = $5 WHERE id = $1`,
		id, sealed, e.RotatingUntil, e.RateLimit, e.Name)
}
