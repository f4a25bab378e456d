package lookout

import (
	"context"
	"slices"
	"strings"
	"time"

	"krawl/internal/platform/store"
)

// Filter picks some of an account's lookouts. The zero value picks all.
type Filter struct {
	Text         string    `query:"q" doc:"Only those with all these words in their name, query, tags or urls."`
	Tag          string    `query:"tag"`
	Health       string    `query:"health" enum:"ok,warning,failing"`
	ChangedSince time.Time `query:"changed_since" doc:"Only those whose last change is at this time or later."`
}

func (f Filter) matches(l Lookout) bool {
	hasTag := l.hasTag(f.Tag)
	hasChanged := l.LastChangeAt != 0 && !l.LastChangeAt.Std().Before(f.ChangedSince)
	if f.Tag != "" && !hasTag || f.Health != "" && f.Health != l.Health || !f.ChangedSince.IsZero() && !hasChanged {
		return false
	}
	text := strings.ToLower(strings.Join(slices.Concat([]string{l.Name, l.Query}, l.Tags, l.URLs), " "))
	isMissing := func(word string) bool { return !strings.Contains(text, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(f.Text)), isMissing)
}

// scanBatch is how many lookouts are read at a time to be filtered.
const scanBatch = 500

// List lists an account's lookouts, [Lookout.Masked]. They are filtered here, since their specs may be encrypted.
func (s *Service) List(
	ctx context.Context, account string, filter Filter, paging store.Paging,
) (store.Page[Lookout], error) {
	describer := s.newDescriber(s.db.Reader(ctx))
	if filter == (Filter{}) {
		return describer.list(account, paging)
	}
	page := store.Page[Lookout]{Items: []Lookout{}}
	batchPaging := store.Paging{Limit: scanBatch, Before: paging.Before}
	for {
		batch, err := describer.list(account, batchPaging)
		if err != nil {
			return store.Page[Lookout]{}, err
		}
		for _, l := range batch.Items {
			batchPaging.Before = l.ID
			switch {
			case !filter.matches(l):
			case paging.Offset > 0:
				paging.Offset--
			case len(page.Items) == paging.Limit:
				page.HasMore = true
				return page, nil
			default:
				page.Items = append(page.Items, l)
			}
		}
		if !batch.HasMore {
			return page, nil
		}
	}
}

func (d *describer) list(account string, paging store.Paging) (store.Page[Lookout], error) {
	records, err := store.List(d.q, (*record).fields, selectLookout+` WHERE account = $1`, account, paging)
	if err != nil {
		return store.Page[Lookout]{}, err
	}
	return store.Convert(records, func(r record) (Lookout, error) {
		r.decode(d.service.db)
		l, err := d.describe(r)
		return l.Masked(), err
	})
}
