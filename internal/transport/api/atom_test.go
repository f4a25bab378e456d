package api

import (
	"strings"
	"testing"

	"krawl/internal/engine/change"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

func TestAtomFeed(t *testing.T) {
	const created timeutil.Time = 1_700_000_000_000
	finished := created.Add(timeutil.Day)
	feed := atomFeed{Updated: created.String()}
	feed.add("A change", lookout.RunWithChanges{
		LookoutRun: run.LookoutRun{ID: "2", ResultID: new("3"), Summary: new("A change"), FinishedAt: finished},
		Changes:    []change.Change{{Kind: change.Changed, Old: "<i>", New: "<script>"}},
		More:       4,
	}, "")
	entry := feed.Entries[0]
	if feed.Updated != finished.String() || entry.Link.Href != "/ui/results/3" {
		t.Errorf("got %+v", feed)
	}
	content := entry.Content.Text
	if !strings.Contains(content, "&lt;script&gt;") || !strings.Contains(content, "4 more") {
		t.Errorf("got %s, want the change as text, and the count of the others", content)
	}
}
