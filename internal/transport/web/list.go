package web

import (
	"errors"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
)

const pageSize = 25

// listing is which part of which list a page shows.
type listing struct {
	Path  string
	query url.Values
}

// listing is that of the request or, for an action on a list, that of the page which it came from.
func (r *request) listing(path string) listing {
	query := r.http.URL.Query()
	if r.isPost() {
		_, rawQuery, _ := strings.Cut(r.form.Values.Get("back"), "?")
		query, _ = url.ParseQuery(rawQuery) // what cannot be read is left out
	}
	maps.DeleteFunc(query, func(name string, values []string) bool {
		return name == "did" || name == "n" || values[0] == ""
	})
	return listing{Path: path, query: query}
}

// Get returns a filter's value.
func (l listing) Get(name string) string { return store.Text(l.query.Get(name)) }

// IsFiltered reports whether the list may have more than is shown.
func (l listing) IsFiltered() bool { return len(l.query) > 0 }

// URL is that of this page.
func (l listing) URL() string { return strings.TrimSuffix(l.Path+"?"+l.query.Encode(), "?") }

// With returns the URL of the list's first page, with one parameter changed.
func (l listing) With(name, value string) string {
	l.query = maps.Clone(l.query)
	l.query.Del("before")
	l.query.Del("offset")
	l.query.Del(name)
	if value != "" {
		l.query.Set(name, value)
	}
	return l.URL()
}

// Tab returns a link that sets a filter.
func (l listing) Tab(name, value, label string) filterTab {
	return filterTab{URL: l.With(name, value), Label: label, IsCurrent: l.Get(name) == value}
}

type filterTab struct {
	URL, Label string
	IsCurrent  bool
}

// Search returns a search box, whose form keeps the other filters.
func (l listing) Search(label string) searchBox {
	kept := maps.Clone(l.query)
	for _, name := range []string{"q", "before", "offset"} {
		kept.Del(name)
	}
	return searchBox{Path: l.Path, Label: label, Value: l.Get("q"), Kept: kept}
}

type searchBox struct {
	Path, Label, Value string
	Kept               url.Values
}

func (l listing) paging() store.Paging {
	offset, _ := strconv.Atoi(l.Get("offset"))
	return store.Paging{Limit: pageSize, Before: l.Get("before"), Offset: max(offset, 0)}
}

// pager has the links to a list's other pages. One is "" where there is no such page.
type pager struct{ First, Next string }

// list is a page of items.
type list[T any] struct {
	listing
	Items []T
	Pager pager
}

// newList pages by the ids that idOf gives or, if that is nil, by offset.
func newList[T any](l listing, page store.Page[T], idOf func(T) string) list[T] {
	result := list[T]{listing: l, Items: page.Items}
	if l.query.Has("before") || l.query.Has("offset") {
		result.Pager.First = l.With("before", "")
	}
	if page.HasMore && idOf == nil {
		result.Pager.Next = l.With("offset", strconv.Itoa(l.paging().Offset+len(page.Items)))
	} else if page.HasMore {
		result.Pager.Next = l.With("before", idOf(page.Items[len(page.Items)-1]))
	}
	return result
}

// forEachTicked acts on each ticked row, though some are refused, and then leads back to the list.
func (r *request) forEachTicked(path string, act func(id string) error) error {
	ids := r.form.Values["ticked"]
	if len(ids) == 0 || len(ids) > pageSize {
		return apierr.Conflict("Tick some rows first.")
	}
	var refusal *apierr.Error
	done := 0
	for _, id := range ids {
		err := act(id)
		apiErr, isUsers := errors.AsType[*apierr.Error](err)
		switch {
		case err == nil:
			done++
		case !isUsers:
			return err
		case apiErr.Kind != apierr.KindNotFound:
			refusal = apiErr
		}
	}
	if refusal != nil {
		return apierr.Conflict("Done for %d of %d. Of another: %s", done, len(ids), refusalSentence(refusal))
	}
	return r.done(path, didMany, done)
}
