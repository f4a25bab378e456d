package lookout

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"database/sql"
	"errors"

	"krawl/internal/platform/store"
	"krawl/internal/service/account"
)

// FeedOwner returns the account of the lookout whose feed has this token, or account.ErrBadKey.
func (s *Service) FeedOwner(ctx context.Context, id, token string) (string, error) {
	type row struct{ account, token string }
	feed, err := store.One(s.db.Reader(ctx), func(r *row) []any { return []any{&r.account, store.Sealed(&id, &r.token)} },
		`SELECT account, feed_token FROM lookouts WHERE id = $1`, id)
	if errors.Is(err, sql.ErrNoRows) {
		return "", account.ErrBadKey
	}
	if err != nil {
		return "", err
	}
	if subtle.ConstantTimeCompare([]byte(token), []byte(feed.token)) != 1 {
		return "", account.ErrBadKey
	}
	return feed.account, nil
}

// RotateFeed gives a lookout's feed a new token. The old one stops working.
func (s *Service) RotateFeed(ctx context.Context, account, id string) (Lookout, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Lookout, error) {
		r, err := s.load(tx, account, id)
		if err != nil {
			return Lookout{}, err
		}
		r.feedToken = rand.Text()
		err = tx.Exec(`UPDATE lookouts SET feed_token = $2 WHERE id = $1`, id, tx.SealText(id, r.feedToken))
		if err != nil {
			return Lookout{}, err
		}
		return s.newDescriber(tx).describe(r)
	})
}
