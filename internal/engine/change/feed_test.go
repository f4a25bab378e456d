package change_test

import (
	"strings"
	"testing"

	"krawl/internal/engine/change"
)

func TestFeeds(t *testing.T) {
	feed := func(titles ...string) string {
		text := "<rss version='2.0'><channel><title>News</title>"
		for _, entry := range titles {
			id, title, _ := strings.Cut(entry, " ")
			text += "<item><guid>" + id + "</guid><title>" + title + "</title><description>Get it here.</description></item>"
		}
		return text + "</channel></rss>"
	}
	older := feed("b Version 2 is out", "a Version 1 is out")
	expect(t, older, feed("c Version 3 is out", "b Version 2 is out"), "+Version 3 is out. Get it here.")
	expect(t, older, feed("b Version 2.1 is out"), "2 → 2.1")
	expect(t, older, feed("y Version 2 is out", "x Version 1 is out"))
	expect(t, older, feed())
	if gone := change.Compare(read(t, older), nil, change.Options{}).Changes; len(gone) != 2 {
		t.Errorf("a feed that is gone: %+v", gone)
	}
}
