package account

import (
	"context"
	"slices"

	"krawl/internal/platform/apierr"
)

// maxOwnKeys bounds the keys that an account makes for itself.
const maxOwnKeys = 100

// Keys lists those of an account's keys that have not been revoked, oldest first.
func (s *Service) Keys(ctx context.Context, account string) ([]Key, error) {
	keys, err := ListKeys(ctx, s.db, account)
	return slices.DeleteFunc(keys, func(key Key) bool { return key.RevokedAt != 0 }), err
}

// AddKey is CreateKey for an account's own use.
func (s *Service) AddKey(ctx context.Context, account string) (string, error) {
	keys, err := s.Keys(ctx, account)
	if err != nil {
		return "", err
	}
	if len(keys) >= maxOwnKeys {
		return "", apierr.Conflict("This account has %d keys; revoke one first.", len(keys))
	}
	return CreateKey(ctx, s.db, account)
}

// RevokeOwnKey is RevokeKey for one of an account's own keys, by its id.
func (s *Service) RevokeOwnKey(ctx context.Context, account, id string) error {
	keys, err := ListKeys(ctx, s.db, account)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(keys, func(key Key) bool { return key.ID == id }) {
		return apierr.NotFound("key")
	}
	_, err = RevokeKey(ctx, s.db, id)
	return err
}
