package websearch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"krawl/internal/line"
)

var wikipedia = profile{
	name: "wikipedia", origin: "en.wikipedia.org", path: "/w/api.php",
	rate: rate{200, time.Minute, 3}, rest: time.Minute, keep: 5 * time.Minute,
	search: searchWikipedia,
	explain: func(_ *caller, got reply, f *failure) {
		if got.status == http.StatusForbidden || got.status == http.StatusTooManyRequests {
			f.advice = "it allows more to a client that sets --search-contact"
		}
	},
}

// wholeArticles is how many hits get their whole text, at a request each. The
// others have their opening section.
const wholeArticles = 3

type wikiAnswer struct {
	BatchComplete json.RawMessage
	Continue      map[string]json.RawMessage
	Query         *struct{ Pages []wikiPage }
	Error         *struct{ Code string }
}

type wikiPage struct {
	Index                   int
	Title, Extract, FullURL string
}

func searchWikipedia(ctx context.Context, c *caller, q Query) ([]Hit, error) {
	hits, err := loosening(q.Text, func(terms string) ([]Hit, error) { return wikiOpenings(ctx, c, q, terms) })
	if err != nil {
		return hits, err
	}
	var (
		group sync.WaitGroup
		errs  [wholeArticles]error
	)
	for i := range min(len(hits), wholeArticles) {
		group.Go(func() {
			pages, _, err := askWikipedia(ctx, c, url.Values{"prop": {"extracts"}, "titles": {hits[i].Title}, "redirects": {"1"}})
			if err != nil {
				errs[i] = fmt.Errorf("gave only the opening of %q, then %w", hits[i].Title, err)
			}
			if j := slices.IndexFunc(pages, func(p wikiPage) bool { return p.Title == hits[i].Title }); j >= 0 {
				hits[i].Text = cmp.Or(wikiMarkdown(pages[j].Extract), hits[i].Text)
			}
		})
	}
	group.Wait()
	return hits, cmp.Or(errs[:]...)
}

// wikiOpenings gives no dates: the only one on offer is that of the last edit.
func wikiOpenings(ctx context.Context, c *caller, q Query, terms string) ([]Hit, error) {
	if !q.Since.IsZero() {
		terms += fmt.Sprintf(" lasteditdate:>=now-%dd", max(int(time.Since(q.Since).Hours()/24), 0)+1)
	}
	size := strconv.Itoa(min(q.Limit, 20)) // no more pages than this get an extract
	query := url.Values{
		"generator": {"search"}, "gsrsearch": {terms}, "gsrlimit": {size},
		"prop": {"extracts|info"}, "inprop": {"url"}, "exintro": {"1"}, "exlimit": {size},
	}
	return collect(q.Limit, func(int) (hits []Hit, more bool, err error) {
		pages, next, err := askWikipedia(ctx, c, query)
		slices.SortStableFunc(pages, func(a, b wikiPage) int { return cmp.Compare(a.Index, b.Index) })
		for _, page := range pages {
			link := url.URL{Scheme: c.url.Scheme, Host: c.url.Host, Path: "/wiki/" + strings.ReplaceAll(page.Title, " ", "_")}
			hits = append(hits, Hit{URL: cmp.Or(page.FullURL, link.String()), Title: page.Title, Text: wikiMarkdown(page.Extract)})
		}
		for name, raw := range next {
			text := string(raw)
			_ = json.Unmarshal(raw, &text) // a number stays as it was written
			query.Set(name, text)
		}
		return hits, len(next) > 0, err
	})
}

func askWikipedia(ctx context.Context, c *caller, query url.Values) (pages []wikiPage, next map[string]json.RawMessage, err error) {
	for name, value := range map[string]string{"action": "query", "format": "json", "formatversion": "2", "explaintext": "1"} {
		query.Set(name, value)
	}
	err = c.call(ctx, request{query: query}, func(got reply) error {
		var a wikiAnswer
		if json.Unmarshal(got.body, &a) != nil || a.Error != nil || a.Query == nil && a.BatchComplete == nil {
			f := c.unexpected(got)
			if a.Error != nil && (a.Error.Code == "ratelimited" || a.Error.Code == "maxlag") {
				c.throttled(got, f)
			}
			return f
		}
		if a.Query != nil {
			pages, next = a.Query.Pages, a.Continue
		}
		return nil
	})
	return pages, next, err
}

var wikiHeading = regexp.MustCompile(`^(={2,6}) *(.+?) *={2,6}$`)

// wikiMarkdown sets an extract's lines apart as paragraphs, and leaves out the
// closing lists of links and books, which state nothing.
func wikiMarkdown(extract string) string {
	var blocks []string
	listing := false
	for block := range strings.Lines(extract) {
		block = line.Flat(block)
		if m := wikiHeading.FindStringSubmatch(block); m != nil {
			if len(m[1]) == 2 {
				listing = slices.Contains([]string{"See also", "References", "Further reading", "External links"}, m[2])
			}
			block = strings.Repeat("#", len(m[1])) + " " + m[2]
		}
		if block != "" && !listing {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, "\n\n")
}
