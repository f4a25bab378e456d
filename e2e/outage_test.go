package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestCollapsedPageIsUnchecked(t *testing.T) { // L1
	t.Parallel()
	const standIn, frame = "<p>Palvelin ei vastaa.</p>", "<nav><a href=/>Home</a></nav><main></main><footer>© Lumen Ltd</footer>"
	board := func(price string) string {
		return "<h1>Vacancies</h1><p>A uniform costs " + price + ".</p>" + listing(cook, pilot, clerk)
	}
	s, page := start(t), newSite(t, board("$20"))
	w := s.watch("query", "uniform", "urls", []string{page.URL, newSite(t, fact).URL})
	for _, outage := range []string{standIn, frame, "<h1>Vacancies</h1>", standIn} {
		page.show(outage)
		lacks(t, w.tells("?").Markdown, "Palvelin")
		w.tells("?")
		page.show(board("$20"))
		w.tells("")
	}
	page.show(standIn)
	w.tells("?")
	page.show(board("$25"))
	w.tells("$20→$25")

	page.show("<p>Moved to Bergen.</p>")
	w.tells("?")
	w.tells("?")
	held, _ := w.look()
	contains(t, held, "+Moved to Bergen.", "-"+cook)
}

func TestShortNewsIsToldAtOnce(t *testing.T) { // L1
	t.Parallel()
	s := start(t)
	for _, c := range [][3]string{
		{"<p>All ferries are running to the timetable today.</p>", "<p>Storm.</p>", "+Storm."},
		{"<h1>Vacancies</h1>" + listing(cook, pilot, clerk, welder), "<h1>Vacancies</h1><p>All filled.</p>", "+All filled."},
		{"<h1>Camp</h1><p>Places: 4</p>" + listing(pages("Cook for camp ", 20)...), "<h1>Camp</h1><p>Places: 0</p>", "4→0"},
		{listing(cook, pilot, clerk, welder), "<p>No open roles</p>", "+No open roles"},
		{listing(cook, pilot, clerk, welder), listing("Baker wanted."), "+Baker wanted."},
		{"<h1>Vacancies</h1>" + listing(pages("Cook for camp ", 20)...), "<h1>Vacancies</h1>" + listing("Cook for camp /0"), "-Cook for camp /19"},
	} {
		page := newSite(t, c[0])
		w := s.watch("query", "news", "urls", []string{page.URL})
		page.show(c[1])
		told, _ := w.look()
		contains(t, told, c[2])
	}
}

func TestOnlyPageIsGone(t *testing.T) {
	t.Parallel()
	s, hook, page := start(t), newReceiver(t), newSite(t, listing(cook))
	w := s.watch("query", "jobs", "urls", []string{page.URL}, "webhook_url", hook.URL, "notify", "changes")
	page.answer(http.StatusNotFound)
	w.tells("sources_unavailable")
	w.tells("sources_unavailable")
	contains(t, w.tells("-"+cook).Diff.Summary, page.URL+" is gone")
	w.tells("sources_unavailable")
	w.tells("sources_unavailable")
	same(t, "events", w.heard(hook), "error 2", "completed 4")
	page.show(listing(cook))
	w.tells("+" + cook)
}

func TestEmptyHitIsNoError(t *testing.T) {
	t.Parallel()
	search := newSearxng(t)
	w := start(t, "--searxng-url", search.URL, "--sources", "web").watch("query", "How much has Acme raised?")
	search.find(newSite(t, "").URL)
	w.tells("")
}

func TestEditsSwallowNoChange(t *testing.T) { // L13
	t.Parallel()
	round := func(millions int) string { return fmt.Sprintf("Acme raised $%d million.", millions) }
	first := newSite(t, "<p>"+round(40)+"</p><p>Gulls nest on 2 roofs.</p>")
	search := newSearxng(t, first.URL)
	w := start(t, "--searxng-url", search.URL, "--sources", "web").watch("query", "How much has Acme raised?", "sources", []string{"web"})
	for i, edit := range [][]any{{"depth", 60}, {"breadth", 2}, {"depth_levels", 1}, {"mode", "quick"}} {
		w.edit(edit...)
		search.find(newSite(t, "<p>"+round(i+2)+"</p>").URL)
		w.tells("+" + round(i+2))
	}
	w.edit("urls", []string{first.URL})
	first.show("<p>" + round(45) + "</p><p>Gulls nest on 3 roofs.</p>")
	w.tells("$40 million→$45 million")
}

func TestEveryFactOfASourceIsKnown(t *testing.T) { // L11
	t.Parallel()
	var grants []string
	for i := range 60 {
		grants = append(grants, fmt.Sprintf("Acme raised $%d million.", 100+i))
	}
	page := func(facts ...string) string { return newSite(t, "<p>"+strings.Join(facts, "</p><p>")+"</p>").URL }
	search := newSearxng(t, page(grants...))
	w := start(t, "--searxng-url", search.URL, "--sources", "web").watch("query", "How much has Acme raised?")
	search.find(page("According to the company, "+grants[59], "Acme, the anvil maker, raised $150 million."))
	w.tells("")
	search.find(page(append(grants[:8:8], "Acme raised $7 million.")...))
	w.tells("+Acme raised $7 million.")
}

func TestAFactThatANewSourceHasNoRoomForIsToldByAnother(t *testing.T) { // L11
	t.Parallel()
	var grants []string
	for i := range 8 {
		grants = append(grants, fmt.Sprintf("Acme raised $%d million.", 100+i))
	}
	const old = "<p>Acme raised its first money in Leeds.</p>"
	fresh, known := newSite(t, old), newSite(t, old)
	if fresh.URL > known.URL { // sources are judged in the order of their URLs
		fresh, known = known, fresh
	}
	search := newSearxng(t, known.URL)
	w := start(t, "--searxng-url", search.URL, "--sources", "web").watch("query", "How much has Acme raised?")
	fresh.show("<p>" + strings.Join(grants, "</p><p>"))
	known.show(old + "<p>" + grants[7])
	search.find(fresh.URL)
	told, _ := w.look()
	contains(t, told, "+"+grants[7])
}

func TestAnEditedQueryStillTellsWhatBothQueriesWatch(t *testing.T) { // L13
	t.Parallel()
	const first, second = "Acme raised $40 million.", "In May, Acme raised a loan from Northwind."
	page := newSite(t, "<p>"+first+"</p><p>Gulls nest on the roof.</p>")
	w := start(t).watch("query", "What has Acme raised?", "urls", []string{page.URL}, "watch", "relevant")
	w.edit("query", "What has Acme raised so far?")
	page.show("<p>" + first + "</p><p>Gulls nest on the roof.</p><p>" + second + "</p>")
	w.tells("+" + second)
}
