package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

func reasonsOf(r result) []string {
	var reasons []string
	for _, entry := range r.SetAside {
		reasons = append(reasons, entry.Reason)
	}
	return sorted(reasons)
}

func TestWhatIsNotToldIsSetAsideWithItsReason(t *testing.T) {
	t.Parallel()
	page := newSite(t, productPage("$59.00", "300 sold in the last 24 hours", "Updated 5 minutes ago"))
	l := startServer(t).watchURLs("", page.URL)

	page.serve(productPage("$49.00", "312 sold in the last 24 hours", "Updated 9 minutes ago"))
	r := l.runExpecting("$59.00→$49.00")
	assertList(t, "reasons", reasonsOf(r), "clock", "counter")
	assertEqual(t, "the diff's count", r.Diff.SetAside, 2)
	assertEqual(t, "the run's count", l.runs()[0].SetAside, 2)
	price := r.Changes[0]
	assertEqual(t, "the change", fmt.Sprint(price.Subject, price.OldNumber, price.NewNumber), "Aurora X259 49")
}

func TestIgnoreAlwaysAndExactOverruleKrawl(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	tests := []struct {
		request lookoutRequest
		want    string
		reasons []string
	}{
		{want: "3→2", reasons: []string{"counter"}},
		{request: lookoutRequest{Ignore: []string{"LEFT"}}, want: noChanges, reasons: []string{"counter", "ignored"}},
		{request: lookoutRequest{Always: []string{`/\d+ applicants/`}}, want: "3→2 14 applicants→15 applicants"},
		{request: lookoutRequest{Watch: "exact"}, want: "3→2 14→15"},
	}
	for _, test := range tests {
		page := newSite(t, productPage("Only 3 left", "14 applicants"))
		test.request.URLs = []string{page.URL}
		l := s.createLookout(test.request)
		page.serve(productPage("Only 2 left", "15 applicants"))
		assertList(t, "reasons", reasonsOf(l.runExpecting(test.want)), test.reasons...)
	}

	refused := s.request("POST /lookouts", lookoutRequest{Query: question, Ignore: []string{"/(/"}})
	assertContains(t, refused.wantStatus(http.StatusUnprocessableEntity).body, "ignore")
}

func TestALineThatDiffersAtEveryReadIsUnstable(t *testing.T) {
	t.Parallel()
	proverbs := []string{
		"Ei oppi ojaan kaada.", "Hiljaa hyvä tulee aina.", "Aika on rahaa, sanotaan.", "Oma maa mansikka on.",
		"Vesi vanhin voitehista.",
	}
	var reads atomic.Int64
	page := newSite(t, "")
	serveWith := func(price string) {
		page.handle(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				fmt.Fprint(w, productPage(price, proverbs[int(reads.Add(1))%len(proverbs)]))
			}
		})
	}
	serveWith("59 €")
	l := startServer(t).watchURLs("", page.URL)
	assertContains(t, fmt.Sprint(reasonsOf(l.runExpecting(noChanges))), "unstable")
	serveWith("49 €")
	l.runExpecting("59 €→49 €")
}

func TestAnItemThatMovesToTheNextPageIsNoChange(t *testing.T) {
	t.Parallel()
	pages := newSite(t, "")
	serve := func(first, second []string) {
		pages.handle(func(w http.ResponseWriter, r *http.Request) {
			items := first
			if r.FormValue("page") == "2" {
				items = second
			}
			fmt.Fprint(w, listPage(items...))
		})
	}
	serve([]string{cookJob, pilotJob}, []string{clerkJob})
	l := startServer(t).watchURLs("", pages.URL+"/?page=1", pages.URL+"/?page=2")
	serve([]string{welderJob, cookJob}, []string{pilotJob, clerkJob})
	l.runExpecting("+" + welderJob)
}

func TestAFrameOfTheSameSiteIsWatched(t *testing.T) {
	t.Parallel()
	page := newSite(t, "")
	serve := func(frame string) {
		page.handle(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/frame" {
				fmt.Fprint(w, frame)
				return
			}
			fmt.Fprint(w, `<html><h1>Plans</h1><p>Choose your plan.</p><iframe src="/frame"></iframe>`)
		})
	}
	serve(pricingPage("$20"))
	l := startServer(t).watchURLs("", page.URL)
	serve(pricingPage("$25"))
	l.runExpecting("$20→$25")
}
