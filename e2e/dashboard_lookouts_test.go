package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"krawl/client"
)

// listed returns the titles in a list of the dashboard.
func (u *dashboardUser) listed(path string) []string {
	return u.open(path).wantStatus(http.StatusOK).findAll(`class="title"[^>]*>.*?<bdi>(.*?)</bdi>`)
}

func TestDashboardTellsNewsAndTroubleFromTheRest(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	pages := newPageSet(t, "/a", pricingPage("$20"), "/b", pricingPage("$20"), "/c", pricingPage("$20"))
	watch := func(name, path, hookPath string) testLookout {
		to := []client.Destination{{URL: hook.URL + hookPath}}
		return s.createLookout(lookoutRequest{
			Name: name, URLs: []string{pages.URL + path}, Tags: []string{name[:2]}, Destinations: to, Notify: "changes",
		})
	}
	endpointOf := func(l testLookout) string {
		return s.get("/ui" + l.path()).findAll(`href="/ui/endpoints/([^"]+)"`)[0]
	}
	s.registerURL(hook.URL + "/all/*")
	changed := watch("Ändert", "/a", "/fine")
	dead := watch("Dead", "/b", "/fine")
	disabled := watch("Disabled", "/c", "/off")
	deleted := watch("Deleted", "/c", "/gone")
	covered := watch("Covered", "/c", "/all/one")
	pages.set("/a", pricingPage("$25"), "/b", pageDown)
	changed.runExpecting("$20→$25")
	dead.runExpecting("sources_unavailable")
	s.updateEndpoint(endpointOf(disabled), "enabled", false)
	s.delete("/webhooks/endpoints/" + endpointOf(deleted))

	user := newDashboardUser(s)
	assertList(t, "in trouble", user.listed("/ui/lookouts?only=trouble"), "Deleted", "Disabled", "Dead")
	s.updateEndpoint(endpointOf(covered), "enabled", false)
	assertList(
		t,
		"with /*",
		user.listed("/ui/lookouts?only=trouble&order=title"),
		"Covered",
		"Dead",
		"Deleted",
		"Disabled",
	)
	assertList(t, "the next page", user.listed("/ui/lookouts?only=trouble&offset=3"), "Dead")
	assertList(t, "by words", user.listed("/ui/lookouts?q=%2Fa+%C3%84NDERT"), "Ändert")
	assertList(t, "by tag", user.listed("/ui/lookouts?tag=dE"), "Deleted", "Dead")
	assertList(t, "by a part of a tag", user.listed("/ui/lookouts?tag=d"))

	// What changes after a page was shown is not marked as read from that page.
	home := user.open("/")
	assertContains(t, home.body, "News from 1 lookout", "<mark>$25</mark>", "Needs attention", "Dead")
	s.clock.advance(time.Minute)
	pages.set("/a", pricingPage("$30"))
	changed.runExpecting("$25→$30")
	assertContains(
		t,
		user.postForm("/ui/read", "until", home.findAll(`name="until" value="(\d+)"`)[0]).body,
		"1 earlier change",
	)
	assertList(t, "unread", user.listed("/ui/lookouts?only=unread"), "Ändert")
	user.open("/ui" + changed.path())
	assertContains(t, user.open("/").body, "No news since you last looked")
}

func TestDashboardsRulesHoldForLinesAndForCells(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	shop := func(n int) string {
		return fmt.Sprintf(
			`<html><title>Shop</title><p>The raffle prize is $%d this week.</p><p>Last updated 10:%02[1]d:07</p>
			<table><tr><th>Item<th>Price<tr><td>Kettle<td>$%[1]d<tr><td>Toaster<td>$%d</table>`,
			n,
			100+n/13,
		)
	}
	page := newSite(t, shop(10))
	l := s.watchURLs("", page.URL)
	page.serve(shop(11))
	l.run()
	user := newDashboardUser(s)
	patterns := user.open("/ui" + l.path()).findAll(`<input name="pattern" value="([^"]+)"`)
	assertEqual(t, "lines with a rule's form", len(patterns), 3)
	for i, list := range []string{"ignore", "ignore", "always"} {
		user.postForm("/ui"+l.path()+"/rules", "pattern", patterns[i], "list", list).wantStatus(http.StatusOK)
	}
	page.serve(shop(13))
	_, r := l.run()
	var told []string
	for _, c := range r.Changes {
		told = append(told, c.NewQuote)
	}
	assertContains(t, strings.Join(told, " "), "10:13", "$101")
	assertEqual(t, "changes", len(told), 2)

	bad := user.postForm("/ui"+l.path()+"/rules", "pattern", "/(/", "list", "ignore")
	assertContains(t, bad.wantStatus(http.StatusUnprocessableEntity).body, "not a regular expression")
	assertNotContains(t, user.postForm("/ui"+l.path()+"/rules", "pattern", patterns[2]).body, "Always tell <code>")
}

func TestDashboardLeadsToAllOfARunsChanges(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	fees := func(fee int) (page string) {
		for i := range 40 {
			page += fmt.Sprintf("<p>Berth %c%c costs $%d a night.", 'A'+i/10, 'k'+i%10, fee+i)
		}
		return "<html><title>Fees</title>" + page
	}
	page := newSite(t, fees(100))
	l := s.watchURLs("", page.URL)
	page.serve(fees(200))
	l.run()
	user := newDashboardUser(s)
	all := user.open("/ui" + l.path()).findAll(`href="([^"]+)">All 40 changes`)[0]
	assertEqual(t, "changes shown", len(user.open(all).findAll(`<(ins)>`)), 40)
}

func TestDashboardGivesTheNextRunInTheLookoutsZone(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newDashboardUser(s).postForm("/ui/lookouts",
		"query", question, "schedule", "0 20 15 * *", "timezone", "America/Los_Angeles")
	mustMatch(t, page.body, `next on \w+ 15 \w+ \d+, 20:00 P[SD]T`)
}

func TestKeepWatchingWatchesWhatWasRead(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	url := newSite(t, museumPage).URL
	user := newDashboardUser(s)
	requests := []taskRequest{{Query: museumQuestion, URLs: []string{url}}, {Query: museumQuestion + " " + url}}
	for _, request := range requests {
		link := user.open("/ui/results/" + s.research(request).ID).findAll(`href="([^"]+)">Keep watching`)[0]
		assertList(t, "pages", user.open(link).findAll(`name="urls"[^>]*>\n([^<]*)`), url)
	}
}

func TestKeepWatchingKeepsATasksLimitsAndAsksForItsHeaders(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	url := newSite(t, museumPage).URL
	asked := decodeBody[task](
		s.request("POST /research/async", fmt.Sprintf(`{"query": %q, "urls": [%q], "read": {"headers": {"Cookie": "id=1"}},
		"source_policy": {"exclude_domains": ["spam.example"]}}`, museumQuestion, url)),
	)
	user := newDashboardUser(s)
	form := user.open("/ui/lookouts/new?task=" + asked.ID)
	assertContains(t, form.body, "Cookie: ***", `name="task" value="`+asked.ID)

	filled := []string{"task", asked.ID, "urls", url, "schedule", "daily", "read.headers"}
	user.postForm("/ui/lookouts", append(filled, "Cookie: ***")...).wantStatus(http.StatusUnprocessableEntity)
	user.postForm("/ui/lookouts", append(filled, "Cookie: id=1")...).wantStatus(http.StatusOK)
	assertContains(t, s.get("/lookouts").body, "spam.example")
}

func TestSavingTheFormKeepsATagWithAComma(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	l := decodeBody[lookout](s.request("POST /lookouts", jsonObject("query", question, "tags", []string{"a, b"})))
	newDashboardUser(s).postForm("/ui/lookouts/"+l.ID, "query", question, "name", "Renamed", "tags", "a, b")
	assertContains(t, s.get("/lookouts/"+l.ID).body, `"Renamed"`, `["a, b"]`)
}

func TestAQuestionsUnknownSourceIsNamed(t *testing.T) {
	t.Parallel()
	page := newDashboardUser(startServer(t)).postForm("/ui/tasks", "query", question, "sources", "nosuch")
	mustMatch(t, page.body, `role="alert"[^>]*>[^<]*nosuch`)
}

func TestAFormThatIsSentTwiceHasOneEffect(t *testing.T) {
	t.Parallel()
	s := newServer(t, "--webhook-allow", loopback, "--lookout-min-interval", "5m")
	s.start()
	e := s.registerURL(newReceiver(t).URL)
	user := newDashboardUser(s)
	twice := func(path string, fields ...string) {
		for range 2 {
			user.postForm(path, append(fields, "once", "token")...).wantStatus(http.StatusOK)
		}
	}
	twice("/ui/tasks", "query", question)
	twice("/ui/tasks", "query", "Another question, from the same page")
	assertEqual(t, "tasks", len(s.listTasks()), 2)
	twice("/ui/endpoints/" + e.ID + "/rotate")
	twice("/ui/lookouts", "query", question)
	assertEqual(t, "lookouts", len(s.listLookouts()), 1)

	path := user.lastPath
	waitUntil(t, "its first run has ended", func() bool {
		return !strings.Contains(user.open(path).body, "Checking now")
	})
	tooSoon := user.postForm(path + "/run").wantStatus(http.StatusTooManyRequests)
	assertList(t, "the refusal", tooSoon.findAll(`class="refusal" role="alert">([^<]+)`),
		"It was checked a moment ago. You can check it again in 5 minutes.")
	s.clock.advance(6 * time.Minute)
	twice(path + "/run")
	assertEqual(t, "runs", len(user.open(path+"/runs").findAll(`>(Check \d)<`)), 2)
}

func TestAFormOutlastsItsSession(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	acme := s.clientFor("acme")
	user := newDashboardUser(s)
	asked := user.postForm("/ui/lookouts", "query", "Kept & sent?", "tags", "a, b").wantStatus(http.StatusUnauthorized)
	kept := []string{"next", "/ui/lookouts", "resend", asked.findAll(`name="resend" value="([^"]+)"`)[0]}
	assertContains(t, user.postForm("/ui/signin", append(kept, "key", "wrong")...).body, "Kept&#43;%26")
	user.postForm("/ui/signin", append(kept, "key", acme.key)...).wantStatus(http.StatusOK)
	assertContains(t, acme.get("/lookouts").body, `Kept`, `"tags":["a","b"]`)
}

func TestDashboardFindsATasksDeliveryAndRefusesInItsOwnWords(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	wanted := s.submit(taskRequest{Query: question + " Wanted", WebhookURL: hook.URL})
	s.submitWithWebhook(hook.URL)
	s.createLookout(lookoutRequest{Name: "Lighthouse", Query: question, WebhookURL: hook.URL})
	hook.nextTargets(4)
	user := newDashboardUser(s)
	assertList(t, "by words", user.listed("/ui/deliveries?q=wanted"), question+" Wanted")
	assertList(t, "by id", user.listed("/ui/deliveries?q="+wanted.ID), question+" Wanted")
	delivery := user.open("/ui/tasks/" + wanted.ID).findAll(`href="(/ui/deliveries/[^"]+)"`)[0]
	assertContains(t, user.open(delivery).body, `href="/ui/tasks/`+wanted.ID, `href="/ui/endpoints/`+wanted.EndpointID)
	mustMatch(t, user.open("/ui/endpoints/"+wanted.EndpointID).body, `alerts will stop:.*Lighthouse`)

	s.updateEndpoint(wanted.EndpointID, "enabled", false)
	for want, page := range map[string]response{
		"The endpoint is disabled. Enable it first.":  user.postForm(delivery + "/replay"),
		"You have an endpoint with that URL already.": user.postForm("/ui/endpoints", "url", hook.URL),
	} {
		assertList(t, "the refusal", page.findAll(`class="refusal" role="alert">([^<]+)`), want)
	}
}

func TestAnOpenPageDoesNotUseUpTheRateLimit(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--rate-limit", "5")
	for range 10 {
		assertNotContains(t, s.request("GET /", nil, "Krawl-Fragment", "content").wantStatus(http.StatusOK).body, "<html")
	}
	s.get("/tasks")
}
