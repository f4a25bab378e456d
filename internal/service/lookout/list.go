package lookout

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/delivery"
)

// Filter picks some of an account's lookouts. The zero value picks all.
type Filter struct {
	Text         string    `query:"q" doc:"Only those with all these words in their name, query, tags or urls."`
	Tag          string    `query:"tag"`
	Health       string    `query:"health" enum:"ok,warning,failing"`
	ChangedSince time.Time `query:"changed_since" doc:"Only those whose last change is at this time or later."`
}

// View is a Filter, with the further choices that the dashboard offers.
type View struct {
	Filter
	Only  Only
	Order Order
}

// Only narrows a View. A value that is not listed here picks all.
type Only string

// The values of Only.
const (
	Unread   Only = "unread"
	Troubled Only = "trouble" // those whose health is not ok
	Paused   Only = "paused"
)

// Order is that of a View. With a value that is not listed here, the newest come first.
type Order string

// The values of Order.
const (
	ByChange Order = "changed"
	ByTitle  Order = "title"
)

// scanBatch is how many rows are read at a time to be filtered.
const scanBatch = 500

// List lists an account's lookouts, [Lookout.Masked], the newest first.
func (s *Service) List(
	ctx context.Context, account string, filter Filter, paging store.Paging,
) (store.Page[Lookout], error) {
	return s.Browse(ctx, account, View{Filter: filter}, paging)
}

// Browse is List for a View. The database picks the rows, except that only a describer can tell a lookout's health.
func (s *Service) Browse(
	ctx context.Context, account string, view View, paging store.Paging,
) (store.Page[Lookout], error) {
	q := s.db.Reader(ctx)
	query, err := s.queryOf(q, account, view)
	if err != nil {
		return store.Page[Lookout]{}, err
	}
	describer := s.newDescriber(q)
	page := store.Page[Lookout]{Items: []Lookout{}}
	batchPaging := paging
	toSkip := 0
	if view.needsHealth() {
		toSkip = paging.Offset
		batchPaging.Offset = 0
	}
	for {
		batch, err := store.ListBy(q, (*record).fields, query, account, view.orderBy(), batchPaging, view.filters()...)
		if err != nil {
			return page, err
		}
		for _, r := range batch.Items {
			r.decode(s.db)
			l, err := describer.describe(r)
			switch {
			case err != nil:
				return page, err
			case !view.matchesHealth(l.Health):
			case toSkip > 0:
				toSkip--
			case len(page.Items) == paging.Limit:
				page.HasMore = true
				return page, nil
			default:
				page.Items = append(page.Items, l.Masked())
			}
		}
		if !batch.HasMore || !view.needsHealth() {
			page.HasMore = batch.HasMore
			return page, nil
		}
		batchPaging.Offset += len(batch.Items)
		batchPaging.Limit = scanBatch
	}
}

func (v View) needsHealth() bool { return v.Health != "" || v.Only == Troubled }

func (v View) matchesHealth(health string) bool {
	return (v.Health == "" || v.Health == health) && (v.Only != Troubled || health != healthOK)
}

// mayBeTroubled holds for every lookout whose health is not ok, unless a /* endpoint is the cause, and for few others.
const mayBeTroubled = `(last_error IS NOT NULL OR start_failed OR lost_endpoint OR warnings <> '[]'
	OR webhook_sha256 IN (` + delivery.SelectTroubledPatterns + `)
	OR id IN (SELECT lookout_id FROM lookout_destinations
		WHERE account = $1 AND pattern_sha256 IN (` + delivery.SelectTroubledPatterns + `)))`

func (s *Service) queryOf(q store.Querier, account string, view View) (string, error) {
	query := selectLookout + ` WHERE account = $1`
	switch view.Only {
	case Unread:
		query += ` AND last_change_at > seen_at`
	case Paused:
		query += ` AND next_run IS NULL`
	}
	if !view.ChangedSince.IsZero() {
		query += fmt.Sprintf(` AND last_change_at >= %d`, int64(timeutil.At(view.ChangedSince)))
	}
	if view.matchesHealth(healthOK) {
		return query, nil
	}
	isWildcardTroubled, err := delivery.HasTroubledWildcard(q, account)
	if isWildcardTroubled {
		return query, err
	}
	return query + ` AND ` + mayBeTroubled, err
}

func (v View) filters() []store.Filter {
	var filters []store.Filter
	for word := range strings.FieldsSeq(textutil.Cut(strings.ToLower(v.Text), maxNameChars)) {
		filters = append(filters, store.ContainsLower("words", word))
	}
	if v.Tag != "" {
		filters = append(filters, store.ContainsLower("tags", joinTags(v.Tag)))
	}
	return filters
}

func (v View) orderBy() string {
	switch {
	case v.Order == ByChange && v.Only == Unread:
		return `last_change_at DESC, id DESC` // as the index has them
	case v.Order == ByChange:
		return `coalesce(last_change_at, 0) DESC, id DESC`
	case v.Order == ByTitle:
		return `words, id`
	}
	return store.NewestFirst
}

// searchWords are stored beside the spec, which may be encrypted. They start with its title, to be ordered by.
func (s Spec) searchWords() string {
	s = s.WithoutSecrets()
	words := strings.Join(slices.Concat([]string{s.Name, s.Query}, s.URLs, s.Tags), " ")
	return store.Text(strings.ToLower(strings.TrimSpace(words)))
}

// joinTags puts each tag between line ends, which no tag has, so that one can be found whole.
func joinTags(tags ...string) string {
	if len(tags) == 0 {
		return ""
	}
	return "\n" + strings.ToLower(strings.Join(tags, "\n")) + "\n"
}

// Tags lists the tags of an account's lookouts, in lower case and in order.
func (s *Service) Tags(ctx context.Context, account string) ([]string, error) {
	sets, err := store.Values[string](s.db.Reader(ctx),
		`SELECT DISTINCT tags FROM lookouts WHERE account = $1 AND tags <> ''`, account)
	var tags []string
	for _, set := range sets {
		tags = append(tags, strings.Split(strings.Trim(set, "\n"), "\n")...)
	}
	slices.Sort(tags)
	return slices.Compact(tags), err
}
