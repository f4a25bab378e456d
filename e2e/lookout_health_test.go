package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestASignInPageIsNeverTheBaseline(t *testing.T) {
	t.Parallel()
	page := newSite(t, "")
	page.handle(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.Redirect(w, r, "/login?next=/", http.StatusFound)
			return
		}
		fmt.Fprint(w, `<html><h1>Welcome back</h1><form><input name=user><input type=password></form>`)
	})
	l := startServer(t).watchURLs("", page.URL, newSite(t, fact).URL)
	l.runExpecting(unchecked)
	current := l.current()
	assertEqual(t, "health", current.Health, "warning")
	assertContains(t, strings.Join(current.Warnings, "\n"), page.URL+" is not being checked", "sign")
}

func TestALookoutWarnsWhenItsAlertsDoNotArrive(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	hook.respondWith(http.StatusGone)
	l := s.createLookout(lookoutRequest{Query: question, WebhookURL: hook.URL})
	waitUntil(t, "the lookout warns", func() bool { return l.current().Health == "warning" })
	assertContains(t, l.current().Warnings[0], "Its alerts are not arriving")
}

func TestLookoutsAreFoundByNameTagHealthAndLastChange(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	pricing := newSite(t, pricingPage("$20"))
	jobs := newSite(t, listPage(cookJob))
	changed := s.createLookout(lookoutRequest{Name: "Pro 100%", Tags: []string{"shop"}, URLs: []string{pricing.URL}})
	failing := s.createLookout(lookoutRequest{Name: "Jobs", Tags: []string{"shopping"}, URLs: []string{jobs.URL}})
	pricing.serve(pricingPage("$25"))
	changed.runExpecting("$20→$25")
	changed.runExpecting(noChanges)
	jobs.respondWith(http.StatusBadGateway)
	failing.runExpecting("sources_unavailable")

	assertContains(t, changed.current().LastChange, "$20 → $25")
	wantByFilter := map[string]string{
		"q=pro":                              "Pro 100%",
		"q=%25":                              "Pro 100%",
		"q=nothing":                          "",
		"tag=shop":                           "Pro 100%",
		"health=ok":                          "Pro 100%",
		"health=failing":                     "Jobs",
		"changed_since=2001-01-01T00:00:00Z": "Pro 100%",
		"changed_since=2999-01-01T00:00:00Z": "",
	}
	for filter, want := range wantByFilter {
		var names []string
		for _, l := range decodeBody[struct{ Items []lookout }](s.get("/lookouts?" + filter)).Items {
			names = append(names, l.Name)
		}
		assertEqual(t, filter, strings.Join(names, ", "), want)
	}
	assertContains(t, s.cliOutput("lookouts", "list", "--server", s.url), "failing", "Pro 100%", "$20 → $25")
}
