package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	cook   = "Cook wanted in Oslo."
	pilot  = "Pilot wanted for the northern route."
	clerk  = "Night clerk needed at the harbour office."
	welder = "Welder sought by the shipyard."
)

func TestStandInPagesAreNoChange(t *testing.T) { // L1, L2
	t.Parallel()
	challenge := func(id int) string {
		return fmt.Sprintf("<title>Just a moment</title><p>Please turn on JavaScript and reload the page. Ray ID: 8a%d</p>", id)
	}
	s, page := start(t), newSite(t, challenge(1))
	w := s.watch("query", "jobs", "urls", []string{page.URL, newSite(t, fact).URL})
	page.show(listing(cook, pilot))
	w.tells("")
	for _, standIn := range []string{"<h1>Our servers are busy</h1><p>Please try again later.</p>", "", challenge(2)} {
		page.show(standIn)
		lacks(t, w.tells("?").Markdown, "Ray ID")
		page.show(listing(cook, pilot))
		w.tells("")
	}
}

func TestClocksAndOrderAreNoChange(t *testing.T) { // L3, L4
	t.Parallel()
	version := func(days int, items ...string) string {
		return listing(items...) + fmt.Sprintf("<p>Posted %d days ago</p><p>%d views</p><footer>© %d</footer>", days, 100*days, 2020+days)
	}
	s, page := start(t), newSite(t, version(2, cook, pilot, clerk))
	w := s.watch("query", "jobs", "urls", []string{page.URL})
	page.show(version(3, clerk, cook, pilot))
	w.tells("")
	page.show(version(4, clerk, cook, pilot, welder))
	w.tells("+" + welder)
}

func TestFlappingValues(t *testing.T) { // L5
	t.Parallel()
	s := start(t)
	for values, want := range map[string]string{
		"1212123":  "$1→$2,$2→$1,$1→$2,muted,muted,$2→$3",
		"1222111":  "$1→$2,,,$2→$1,,",
		"12121112": "$1→$2,$2→$1,$1→$2,muted,,$2→$1,$1→$2",
		"12121222": "$1→$2,$2→$1,$1→$2,muted,muted,,",
	} {
		page := newSite(t, pricing("$"+values[:1]))
		w := s.watch("query", pricingQuery, "urls", []string{page.URL})
		var told []string
		for _, value := range values[1:] {
			page.show(pricing("$" + string(value)))
			got, r := w.look()
			if strings.Contains(r.Markdown, "muted") {
				got += "muted"
			}
			told = append(told, got)
		}
		equal(t, values, strings.Join(told, ","), want)
	}
}

func TestValidatorsAdvanceWithTheBaseline(t *testing.T) { // L6
	t.Parallel()
	s, page, slow, unchanged := start(t), newSite(t, ""), newSite(t, fact), make(chan bool, 10)
	serve := func(price string) {
		page.handle(func(w http.ResponseWriter, r *http.Request) {
			if w.Header().Set("ETag", `"`+price+`"`); r.Header.Get("If-None-Match") == `"`+price+`"` {
				unchanged <- true
				w.WriteHeader(http.StatusNotModified)
				return
			}
			_, _ = io.WriteString(w, pricing(price))
		})
	}
	serve("$20")
	w := s.watch("query", pricingQuery, "urls", []string{page.URL, slow.URL})
	contains(t, w.tells("").Claims[0].Text, "$20")
	await(t, "a 304", unchanged)

	serve("$25")
	slow.hang()
	id := w.begin()
	eventually(t, "the page is read", func() bool { return as[task](s.get("/tasks/"+id)).Steps == 1 })
	s.do("POST /tasks/"+id+"/cancel", "").is(http.StatusOK)
	slow.show(fact)
	w.tells("$20→$25")
}

func TestOutageIsOneError(t *testing.T) { // L7
	t.Parallel()
	s, hook, page := start(t), newReceiver(t), newSite(t, pricing("$20"))
	w := s.watch("query", pricingQuery, "urls", []string{page.URL}, "webhook_url", hook.URL, "notify", "changes")
	page.answer(http.StatusBadGateway)
	for range 5 {
		w.tells("sources_unavailable")
	}
	same(t, "events", w.heard(hook), "error 2")
	page.show(pricing("$20"))
	equal(t, "summary", w.tells("").Diff.Summary, "No changes; "+page.URL+" can be read again")
	w.tells("")
	same(t, "on recovery", w.heard(hook), "error 2", "completed 7")
	equal(t, "history", len(w.runs()), 8)
}

func TestOneSourceDownForLong(t *testing.T) {
	t.Parallel()
	s, hook, page := start(t), newReceiver(t), newSite(t, listing(cook))
	w := s.watch("query", "jobs", "urls", []string{page.URL, newSite(t, fact).URL}, "webhook_url", hook.URL, "notify", "changes")
	page.answer(http.StatusBadGateway)
	for range 4 {
		w.tells("?")
	}
	same(t, "after three", w.heard(hook), "completed 4")
	page.show(listing(cook))
	w.tells("")
	w.tells("")
	same(t, "on recovery", w.heard(hook), "completed 4", "completed 6")

	page.answer(http.StatusNotFound)
	for _, want := range []string{"?", "?", "-" + cook, "?"} {
		w.tells(want)
	}
	same(t, "once it is gone", w.heard(hook), "completed 4", "completed 6", "completed 10")
	page.show(listing(cook))
	w.tells("+" + cook)
}

func TestPruningForgetsNoFact(t *testing.T) { // L8
	t.Parallel()
	s, page := start(t), newSite(t, listing(cook))
	w := s.watch("query", "cook", "urls", []string{page.URL}, "active", false)
	page.show(listing(cook, pilot))
	told := w.tells("+" + pilot)
	w.tells("")
	latest := w.tells("")
	s.clock.advance(100 * 24 * time.Hour)
	s.boot()
	eventually(t, "pruning", func() bool { return len(w.runs()) == 2 })
	s.checkCitations(as[result](s.get("/results/" + told.ID)))
	s.checkCitations(as[result](s.get("/results/" + latest.ID)))
	w.tells("")
}

func TestSearchThatReturnsOtherPages(t *testing.T) { // L11
	t.Parallel()
	const raised, opened = "Acme raised $40 million in its Series B round.", "Acme raised $90 million in a Series C round led by Northwind."
	first := newSite(t, "<p>"+raised+"</p><p>Gulls nest on the roof.</p>")
	search := newSearxng(t, first.URL)
	s := start(t, "--searxng-url", search.URL, "--sources", "web")
	w := s.watch("query", "How much has Acme raised?")

	search.find(newSite(t, "<p>In its Series B round, Acme raised $40 million.</p>").URL, newSite(t, "<p>Rye bread is sold on Fridays.</p>").URL)
	first.show("<p>" + raised + "</p><p>Gulls nest on 3 roofs.</p>")
	w.tells("")
	second := newSite(t, "<p>"+opened+"</p>")
	search.find(second.URL)
	w.tells("+" + opened)
	search.find()
	w.tells("")
	second.show("<p>Gulls nest on the roof.</p>")
	w.tells("-" + opened)
}

func TestFeedEntriesScrollOff(t *testing.T) { // L12
	t.Parallel()
	feed := func(titles ...string) string {
		return `<?xml version="1.0"?><rss version="2.0"><channel><title>Jobs</title><item><title>` +
			strings.Join(titles, "</title></item><item><title>") + `</title></item></channel></rss>`
	}
	s, page := start(t), newSite(t, feed(pilot, cook))
	w := s.watch("query", "jobs", "urls", []string{page.URL})
	page.show(feed(clerk, pilot))
	w.tells("+" + clerk)
}

func TestEditsAreNoChange(t *testing.T) { // L13
	t.Parallel()
	s, page, jobs := start(t), newSite(t, pricing("$20")), newSite(t, listing(cook))
	w := s.watch("query", pricingQuery, "urls", []string{page.URL}, "watch", "relevant")
	page.show(pricing("$20") + listing(pilot))
	w.tells("")
	page.show(pricing("$25") + listing(clerk))
	w.edit("watch", "everything", "urls", []string{page.URL, jobs.URL})
	w.tells("$20→$25")
	w.edit("query", question, "urls", []string{jobs.URL}, "sources", []string{"docs"})
	w.tells("")
	w.edit("query", "When does the ferry to Osk leave?")
	w.tells("")

	// To a later release that extracts differently, the stored hash is of another text.
	s.stop()
	rewriteBaselines(t, s.db, `"sha256":"`, `"sha256":"other`)
	s.boot()
	w.tells("")
}

func TestLookoutOnDocs(t *testing.T) {
	t.Parallel()
	const opens = "The Quorn observatory opens at 9 in the evening."
	s := start(t)
	w := s.watch("query", "When does the Quorn observatory open?")
	equal(t, "with nothing relevant yet", w.runs()[0].Status, "completed")
	path := filepath.Join(s.docs, "quorn.md")
	write(t, path, opens)
	w.tells("+" + opens)
	write(t, filepath.Join(s.docs, "ferry.txt"), "The ferry to Osk leaves at 8.")
	w.tells("")
	write(t, path, strings.Replace(opens, "9", "8", 1))
	w.tells("9→8")
	must(t, os.Rename(path, path+".txt"))
	w.tells("")

	must(t, os.Rename(s.docs, s.docs+"-away"))
	w.tells("sources_unavailable")
	must(t, os.Rename(s.docs+"-away", s.docs))
	must(t, os.Remove(path+".txt"))
	w.tells("-" + strings.Replace(opens, "9", "8", 1))
}

func TestUnchangedWorldCostsNoModelCall(t *testing.T) {
	t.Parallel()
	m := newModel(t, script{write: []string{claims(reworded, fact)}})
	s := start(t, m.flags()...)
	w := s.watch("query", question)
	equal(t, "calls for the baseline", len(m.prompts.list()), 2)
	w.tells("")
	equal(t, "calls after an unchanged run", len(m.prompts.list()), 2)
}
