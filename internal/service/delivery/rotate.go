package delivery

import (
	"context"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

const defaultGrace = 24 * time.Hour

// Rotation asks for a new secret.
type Rotation struct {
	Grace  string  `json:"grace,omitempty" doc:"How long the old secret goes on signing: 24h by default."`
	Secret *string `json:"secret,omitempty" doc:"The new secret. By default a random one is made."`
}

// Secret returns the secret of an endpoint; during a rotation, the new one.
func (s *Service) Secret(ctx context.Context, account, id string) (string, error) {
	e, err := ownEndpoint(s.db.Reader(ctx), account, id)
	if err != nil {
		return "", err
	}
	c, err := s.credentials(e)
	return c.Secret, err
}

// Rotate gives an endpoint a new secret, and returns it. The old one signs too until the grace ends.
func (s *Service) Rotate(ctx context.Context, account, id string, r Rotation) (string, error) {
	grace, err := r.grace()
	if err != nil {
		return "", err
	}
	secret, err := chooseSecret(r.Secret)
	if err != nil {
		return "", err
	}
	rotate := func(tx *store.Tx, e *endpoint, c *credentials) error {
		if c.OldSecret != "" {
			return apierr.Plainly("A rotation is under way. Finish it first.",
				apierr.Conflict("A rotation is under way until %s; "+
					"finish it with POST /webhooks/endpoints/%s/rotate/finish first.", e.RotatingUntil, id))
		}
		c.OldSecret = c.Secret
		c.Secret = secret
		e.RotatingUntil = tx.Now.Add(grace)
		return nil
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (string, error) {
		return secret, s.modifyInTx(tx, account, id, rotate)
	})
}

func (r Rotation) grace() (time.Duration, error) {
	if r.Grace == "" {
		return defaultGrace, nil
	}
	grace, err := timeutil.ParseDuration(r.Grace)
	if err != nil {
		return 0, apierr.Invalid("grace", "%s", err)
	}
	return grace, nil
}

// FinishRotation drops the old secret, if there still is one.
func (s *Service) FinishRotation(ctx context.Context, account, id string) (Endpoint, error) {
	return s.modify(ctx, account, id, func(_ *store.Tx, e *endpoint, c *credentials) error {
		c.OldSecret = ""
		e.RotatingUntil = 0
		return nil
	})
}
