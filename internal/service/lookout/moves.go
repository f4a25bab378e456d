package lookout

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/engine/change"
)

// dropMoves leaves out what only went from one page of a list to another, as when a new entry pushes the last one on.
// areLists says that each of the request's urls was followed to its next pages.
func dropMoves(sources []*sourceCheck, areLists bool) {
	lists := map[string][]*sourceCheck{}
	for _, source := range sources {
		if source.IsRequestedURL() && source.Snapshot != nil && len(source.Changes) > 0 {
			list := listOf(source)
			if areLists {
				list = source.Root()
			}
			lists[list] = append(lists[list], source)
		}
	}
	for _, pages := range lists {
		if len(pages) > 1 {
			dropMovesAmong(pages)
		}
	}
}

// listOf is the same for the pages of one list: they have one host, and one title but for the page's number.
func listOf(source *sourceCheck) string {
	host := ""
	if u, err := url.Parse(source.URL); err == nil {
		host = u.Host
	}
	words := strings.FieldsFunc(strings.ToLower(source.Snapshot.Title), func(r rune) bool { return !unicode.IsLetter(r) })
	isOfNumber := func(word string) bool {
		return slices.Contains([]string{"page", "of", "seite", "von", "página"}, word)
	}
	return host + " " + strings.Join(slices.DeleteFunc(words, isOfNumber), " ")
}

func dropMovesAmong(pages []*sourceCheck) {
	left := map[string]*sourceCheck{}
	came := map[string]*sourceCheck{}
	for _, page := range pages {
		for _, c := range page.Changes {
			left[lineKey(page, c, c.OldQuote)] = page
			came[lineKey(page, c, c.NewQuote)] = page
		}
	}
	delete(left, "")
	delete(came, "")
	for _, page := range pages {
		var kept []change.Change
		for _, c := range page.Changes {
			to := came[lineKey(page, c, c.OldQuote)]
			from := left[lineKey(page, c, c.NewQuote)]
			hasGone := to != nil && to != page
			hasCome := from != nil && from != page
			switch {
			case (hasGone || c.OldQuote == "") && (hasCome || c.NewQuote == ""):
				continue
			case hasGone:
				c = c.OnlyNew()
			case hasCome:
				c = c.OnlyOld()
			}
			isRepeat := len(kept) > 0 && c.Kind != change.Changed && kept[len(kept)-1].Kind == c.Kind &&
				kept[len(kept)-1].Text == c.Text && kept[len(kept)-1].Subject == c.Subject
			if !isRepeat {
				kept = append(kept, c)
			}
		}
		page.Changes = kept
	}
}

// lineKey is the same for a line on any page of a list. A bare value is known by its entry, and
// one that is the page's own, as a product's stock is, has no key.
func lineKey(page *sourceCheck, c change.Change, quote string) string {
	isBare := c.IsPriceOrState() && strings.Count(quote, " ") < 2 || !strings.ContainsFunc(quote, unicode.IsLetter)
	switch {
	case quote == "" || c.OldQuote == c.NewQuote:
		return ""
	case !isBare:
		return quote
	case strings.Contains(page.Snapshot.Title, c.Subject):
		return ""
	}
	return c.Subject + "\n" + quote
}
