package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestChallengeAndErrorPagesAreUncheckedNotChanged(t *testing.T) {
	t.Parallel()
	challenge := func(id string) string {
		return "<title>Just a moment</title><p>Please turn on JavaScript and reload the page. Ray ID: " + id + "</p>"
	}
	s := startServer(t)
	page := newSite(t, challenge("8a1"))
	l := s.watchURLs("jobs", page.URL, newSite(t, fact).URL)
	page.serve(listPage(cookJob, pilotJob))
	l.runExpecting("+" + cookJob + " +" + pilotJob) // a page that could never be read is new

	errorPages := []string{"<h1>Our servers are busy</h1><p>Please try again later.</p>", "", challenge("8a2")}
	for _, errorPage := range errorPages {
		page.serve(errorPage)
		assertNotContains(t, l.runExpecting(unchecked).Markdown, "Ray ID")
		page.serve(listPage(cookJob, pilotJob))
		l.runExpecting(noChanges)
	}
}

func TestPageThatLosesItsContentIsUncheckedUntilThatLasts(t *testing.T) {
	t.Parallel()
	const (
		finnishError = "<p>Palvelin ei vastaa.</p>"
		emptyLayout  = "<nav><a href=/>Home</a></nav><main></main><footer>© Lumen Ltd</footer>"
		onlyHeading  = "<h1>Vacancies</h1>"
	)
	vacancies := func(price string) string {
		return "<h1>Vacancies</h1><p>A uniform costs " + price + ".</p>" + listPage(cookJob, pilotJob, clerkJob)
	}
	s := startServer(t)
	page := newSite(t, vacancies("$20"))
	l := s.watchURLs("uniform", page.URL, newSite(t, fact).URL)

	for _, outage := range []string{finnishError, emptyLayout, onlyHeading, finnishError} {
		page.serve(outage)
		l.runExpecting(unchecked)
		l.runExpecting(unchecked)
		page.serve(vacancies("$20"))
		l.runExpecting(noChanges)
	}

	// A change during an outage is reported after it.
	page.serve(finnishError)
	assertContains(t, l.runExpecting(unchecked).Diff.Summary, "says “Palvelin ei vastaa.”")
	page.serve(vacancies("$25"))
	l.runExpecting("$20→$25")

	// The fourth run in a row takes the short page for the real one.
	page.serve("<p>Moved to Bergen.</p>")
	for range 3 {
		l.runExpecting(unchecked)
	}
	outcome, _ := l.run()
	assertContains(t, outcome, "+Moved to Bergen.", "-"+cookJob)
}

func TestShortPageWithRealNewsIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	fourJobs := listPage(cookJob, pilotJob, clerkJob, welderJob)
	twentyJobs := listPage(numbered("Cook for camp ", 20)...)
	tests := []struct{ before, after, want string }{
		{before: "<p>All ferries are running to the timetable today.</p>", after: "<p>Storm.</p>", want: "+Storm."},
		{before: "<h1>Vacancies</h1>" + fourJobs, after: "<h1>Vacancies</h1><p>All filled.</p>", want: "+All filled."},
		{before: "<h1>Camp</h1><p>Places: 4</p>" + twentyJobs, after: "<h1>Camp</h1><p>Places: 0</p>", want: "4→0"},
		{before: fourJobs, after: "<p>No open roles</p>", want: "+No open roles"},
		{before: fourJobs, after: listPage("Baker wanted."), want: "+Baker wanted."},
		{
			before: "<h1>Vacancies</h1>" + twentyJobs,
			after:  "<h1>Vacancies</h1>" + listPage("Cook for camp /0"),
			want:   "-Cook for camp /19",
		},
	}
	for _, test := range tests {
		page := newSite(t, test.before)
		l := s.watchURLs("news", page.URL)
		page.serve(test.after)
		outcome, _ := l.run()
		assertContains(t, outcome, test.want)
	}
}

// notifyChanges is a lookout on these URLs that sends only changes and errors.
func notifyChanges(hook *receiver, query string, urls ...string) lookoutRequest {
	return lookoutRequest{Query: query, URLs: urls, WebhookURL: hook.URL, Notify: "changes"}
}

func TestOutageSendsOneErrorEventAndOneOnRecovery(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	page := newSite(t, pricingPage("$20"))
	l := s.createLookout(notifyChanges(hook, pricingQuery, page.URL))

	page.respondWith(http.StatusBadGateway)
	for range 5 {
		l.runExpecting("sources_unavailable")
	}
	assertList(t, "events", s.deliveredEvents(hook), "error 2")

	page.serve(pricingPage("$20"))
	assertContains(t, l.runExpecting(noChanges).Diff.Summary, "No changes", page.URL+" can be read again")
	l.runExpecting(noChanges)
	assertList(t, "events after recovery", s.deliveredEvents(hook), "error 2", "completed 7")
	assertEqual(t, "runs", len(l.runs()), 8)
}

func TestOneSourceThatStaysDownIsReportedOnce(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	page := newSite(t, listPage(cookJob))
	l := s.createLookout(notifyChanges(hook, "jobs", page.URL, newSite(t, fact).URL))

	page.respondWith(http.StatusBadGateway)
	for range 4 {
		l.runExpecting(unchecked)
	}
	assertList(t, "events after three failures", s.deliveredEvents(hook), "completed 4")
	page.serve(listPage(cookJob))
	l.runExpecting(noChanges)
	l.runExpecting(noChanges)
	assertList(t, "events after recovery", s.deliveredEvents(hook), "completed 4", "completed 6")

	// The third 404 in a row tells that the page is gone, and its baseline stays.
	page.respondWith(http.StatusNotFound)
	l.runExpecting(unchecked)
	l.runExpecting(unchecked)
	l.runExpecting(pageGone)
	l.runExpecting(unchecked)
	assertList(t, "events once it is gone", s.deliveredEvents(hook), "completed 4", "completed 6", "completed 10")
	page.serve(listPage(cookJob, pilotJob))
	l.runExpecting("+" + pilotJob)
}

func TestOnlySourceIsReportedGoneAfterThree404s(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	page := newSite(t, listPage(cookJob))
	l := s.createLookout(notifyChanges(hook, "jobs", page.URL))

	page.respondWith(http.StatusNotFound)
	l.runExpecting("sources_unavailable")
	l.runExpecting("sources_unavailable")
	assertContains(t, l.runExpecting(pageGone).Diff.Summary, page.URL+" is gone")
	l.runExpecting("sources_unavailable")
	l.runExpecting("sources_unavailable")
	assertList(t, "events", s.deliveredEvents(hook), "error 2", "completed 4")

	page.serve(listPage(cookJob, pilotJob))
	l.runExpecting("+" + pilotJob)
}

func TestAnOutageThatAnswers200KeepsTheBaseline(t *testing.T) {
	t.Parallel()
	shop := func(price, jobs string) string {
		return "<title>Lumen</title><h1>Lumen</h1><p>A lamp costs " + price + ".</p><p>We ship within two days.</p>" +
			"<p>Our shop is in Bergen, by the harbour.</p><h2>Open positions</h2>" + jobs
	}
	const jobs = "<ul><li>" + cookJob + "<li>" + pilotJob + "<li>" + clerkJob + "</ul>"
	outages := map[string]string{
		"a list that did not load": shop("$20", "<p>Our job listings are temporarily unavailable.</p>"),
		"a notice":                 "<h1>We are upgrading our store</h1>",
		"an error body":            `{"error": "upstream timed out"}`,
		"a sign-in wall":           `<h1>Sign in</h1><form><input name=user><input type=password></form>`,
	}
	s := startServer(t)
	for name, outage := range outages {
		t.Log(name)
		page := newSite(t, shop("$20", jobs))
		l := s.watchURLs("", page.URL)
		page.serve(outage)
		for range 3 {
			l.runExpecting("sources_unavailable")
		}
		page.serve(shop("$35", jobs))
		l.runExpecting("$20→$35")
	}
}

func TestTheWordsOfANoticeAreToldOnceAndSoIsItsEnd(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	page := newSite(t, pricingPage("$20"))
	l := s.createLookout(notifyChanges(hook, "", page.URL))

	page.serve("<p>We are down for maintenance</p>")
	l.runExpecting("sources_unavailable")
	l.runExpecting("sources_unavailable")
	page.serve(pricingPage("$20"))
	l.runExpecting(noChanges)
	l.runExpecting(noChanges)
	assertList(t, "events", s.deliveredEvents(hook), "error 2", "completed 4")
	assertContains(t, hook.received()[0].Detail, "We are down for maintenance")
}

func TestAnEmptyMountAndAHalfWrittenFileAreNoChange(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	s.docs = t.TempDir()
	file := filepath.Join(s.docs, "pricing.md")
	writeFile(t, file, "The Pro plan costs $20\n")
	s.start()
	l := s.createLookout(lookoutRequest{Query: pricingQuery})

	writeFile(t, file, "The Pro plan costs $2")
	l.run()
	must(t, os.Remove(file))
	l.run()
	writeFile(t, file, "The Pro plan costs $20\n")
	l.runExpecting(noChanges)
	for _, run := range l.runs() {
		assertTrue(t, "no run has changes", !run.HasChanges)
	}
	writeFile(t, file, "The Pro plan costs $2\n")
	l.runExpecting("$20→$2")
}
