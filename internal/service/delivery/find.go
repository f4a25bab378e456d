package delivery

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"krawl/internal/platform/store"
)

// isTroubled is the condition on an endpoint that is disabled or failing.
const isTroubled = `(disabled_reason IS NOT NULL OR failures > 0)`

// SelectTroubledPatterns selects the [URLDigest] of each endpoint of the account $1 that is disabled or failing.
const SelectTroubledPatterns = `SELECT pattern_sha256 FROM endpoints WHERE account = $1 AND ` + isTroubled

// HasTroubledWildcard reports whether one of an account's /* endpoints is disabled or failing.
func HasTroubledWildcard(q store.Querier, account string) (bool, error) {
	troubled, err := store.All(q, (*endpoint).fields, selectEndpoint+` WHERE account = $1 AND `+isTroubled, account)
	return slices.ContainsFunc(troubled, func(e endpoint) bool { return isWildcard(e.pattern) }), err
}

// EndpointFilter picks some of an account's endpoints. The zero value picks all.
type EndpointFilter struct {
	// Text has words that must all be in an endpoint's name, format or masked URL.
	Text         string
	OnlyTroubled bool
}

// FindEndpoints lists some of an account's endpoints. With a Text, it pages only by Before.
func (s *Service) FindEndpoints(
	ctx context.Context, account string, filter EndpointFilter, paging store.Paging,
) (store.Page[Endpoint], error) {
	q := s.db.Reader(ctx)
	page, err := findEndpoints(q, account, filter, paging)
	if err != nil {
		return store.Page[Endpoint]{}, err
	}
	lookoutIDs, err := s.lookoutIDs(q, account, page.Items)
	if err != nil {
		return store.Page[Endpoint]{}, err
	}
	return store.Convert(page, func(e endpoint) (Endpoint, error) { return s.describeWith(q, e, lookoutIDs[e.ID]) })
}

// findEndpoints matches words here, since URLs may be encrypted.
func findEndpoints(
	q store.Querier, account string, filter EndpointFilter, paging store.Paging,
) (store.Page[endpoint], error) {
	const scanBatch = 1000
	query := selectEndpoint + ` WHERE account = $1`
	if filter.OnlyTroubled {
		query += ` AND ` + isTroubled
	}
	words := strings.Fields(strings.ToLower(filter.Text))
	if len(words) == 0 {
		return store.List(q, (*endpoint).fields, query, account, paging)
	}
	var found []endpoint
	for before := paging.Before; ; {
		batch, err := store.List(q, (*endpoint).fields, query, account, store.Paging{Limit: scanBatch, Before: before})
		for _, e := range batch.Items {
			before = e.ID
			if e.hasWords(words) {
				found = append(found, e)
			}
		}
		hasMore := len(found) > paging.Limit
		if err != nil || hasMore || !batch.HasMore {
			return store.Page[endpoint]{Items: found[:min(len(found), paging.Limit)], HasMore: hasMore}, err
		}
	}
}

func (e endpoint) hasWords(words []string) bool {
	text := e.format + " " + e.target().Masked().String()
	if e.Name != nil {
		text += " " + *e.Name
	}
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// EndpointID returns the id of the endpoint that a URL's events go to, or "" if there is none.
func (s *Service) EndpointID(ctx context.Context, account, url string) (string, error) {
	a, err := parseAddress(url)
	if err != nil {
		return "", err
	}
	e, err := findEndpoint(s.db.Reader(ctx), account, a)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return e.ID, err
}

// EndpointName returns "" for an endpoint that has no name, or is gone.
func (s *Service) EndpointName(ctx context.Context, account, id string) (string, error) {
	names, err := store.Values[string](s.db.Reader(ctx),
		`SELECT name FROM endpoints WHERE id = $1 AND account = $2 AND name IS NOT NULL`, id, account)
	return cmp.Or(names...), err
}
