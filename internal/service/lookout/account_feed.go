package lookout

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/account"
)

// AccountFeedPath is the path of the feed of all an account's lookouts.
const AccountFeedPath = "/feed"

func accountFeedURL(token string) string { return AccountFeedPath + "?token=" + token }

// AccountFeedURL returns the link to an account's feed, whose token is made on first need.
func (s *Service) AccountFeedURL(ctx context.Context, owner string) (string, error) {
	token, err := loadFeedToken(s.db.Reader(ctx), owner)
	if errors.Is(err, sql.ErrNoRows) {
		err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
			token, err = setFeedToken(tx, owner, `NOTHING`)
			return err
		})
	}
	return accountFeedURL(token), err
}

// RotateAccountFeed gives an account's feed a new link. The old one stops working.
func (s *Service) RotateAccountFeed(ctx context.Context, owner string) (string, error) {
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (string, error) {
		token, err := setFeedToken(tx, owner, `UPDATE SET token = excluded.token, token_sha256 = excluded.token_sha256`)
		return accountFeedURL(token), err
	})
}

func loadFeedToken(q store.Querier, owner string) (string, error) {
	fields := func(token *string) []any { return []any{store.Sealed(&owner, token)} }
	return store.One(q, fields, `SELECT token FROM account_feeds WHERE account = $1`, owner)
}

// setFeedToken returns the token that is in force afterwards.
func setFeedToken(tx *store.Tx, owner, onConflict string) (string, error) {
	token := rand.Text()
	err := tx.Exec(`INSERT INTO account_feeds (account, token, token_sha256) VALUES ($1, $2, $3)
		ON CONFLICT (account) DO `+onConflict, owner, tx.SealText(owner, token), textutil.SHA256(token))
	if err != nil {
		return "", err
	}
	return loadFeedToken(tx, owner)
}

// AccountFeedOwner returns the account whose feed has this token, or account.ErrBadKey.
func (s *Service) AccountFeedOwner(ctx context.Context, token string) (string, error) {
	owner, err := store.Value[string](s.db.Reader(ctx),
		`SELECT account FROM account_feeds WHERE token_sha256 = $1`, textutil.SHA256(token))
	if errors.Is(err, sql.ErrNoRows) {
		return "", account.ErrBadKey
	}
	return owner, err
}

// News is a run with changes, and the title of its lookout.
type News struct {
	Title string
	RunWithChanges
}

// News lists the latest n runs with changes of an account's lookouts, or of those with a tag.
func (s *Service) News(ctx context.Context, owner, tag string, n int) ([]News, error) {
	// So many runs are looked through for those of a tag.
	const maxScanned = 20 * scanBatch
	var news []News
	specs := map[string]Spec{}
	paging := store.Paging{Limit: scanBatch}
	for scanned := 0; scanned < maxScanned; scanned += scanBatch {
		runs, err := s.runs.ChangedRuns(ctx, owner, paging)
		if err != nil {
			return nil, err
		}
		for _, r := range runs.Items {
			paging.Before = r.ID
			if _, isKnown := specs[r.LookoutID]; !isKnown {
				l, err := s.load(s.db.Reader(ctx), owner, r.LookoutID)
				if err != nil {
					return nil, err
				}
				specs[r.LookoutID] = l.spec.WithoutSecrets()
			}
			if tag != "" && !specs[r.LookoutID].hasTag(tag) {
				continue
			}
			item, err := s.withChanges(ctx, owner, r.LookoutRun)
			if err != nil {
				return nil, err
			}
			news = append(news, News{Title: specs[r.LookoutID].Title(), RunWithChanges: item})
			if len(news) == n {
				return news, nil
			}
		}
		if !runs.HasMore {
			break
		}
	}
	return news, nil
}

func (s Spec) hasTag(tag string) bool {
	return slices.ContainsFunc(s.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
}
