package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mmcdole/gofeed"
)

func TestFeedOfChanges(t *testing.T) {
	t.Parallel()
	s, page := start(t), newSite(t, pricing("$20"))
	acme := s.as("acme")
	w, other := acme.watch("query", pricingQuery+" <b>", "urls", []string{page.URL}), acme.watch("query", question)
	read := func(path string) *gofeed.Feed {
		feed, err := gofeed.NewParser().ParseString(s.get(path).body)
		must(t, err)
		return feed
	}
	equal(t, "entries after the baseline", len(read(w.FeedURL).Items), 0)
	page.show(pricing("$25") + "<p>Teams get &lt;script&gt; support from March.</p>")
	_, changed := w.look()
	w.tells("")

	feed := read(w.FeedURL)
	same(t, "the feed", []string{feed.FeedType, feed.Title}, "atom", pricingQuery+" <b>")
	equal(t, "entries", len(feed.Items), 1)
	contains(t, feed.Items[0].Content, "$20 → $25", "&lt;script&gt;")
	equal(t, "link", feed.Items[0].Link, "/ui/results/"+changed.ID)

	_, token, _ := strings.Cut(w.FeedURL, "?")
	for _, path := range []string{w.path + "/feed", w.path + "/feed?token=", w.path + "?" + token, other.path + "/feed?" + token} {
		s.do("GET "+path, "").refused(http.StatusUnauthorized)
	}
	read(as[lookout](acme.do("POST "+w.path+"/feed/rotate", "").is(http.StatusOK)).FeedURL)
	s.do("GET "+w.FeedURL, "").refused(http.StatusUnauthorized)
	lacks(t, s.stderr.String(), token)
}
