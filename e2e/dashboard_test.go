package e2e

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func TestDashboardSessionsBeginAndEndWithTheirKey(t *testing.T) {
	t.Parallel()
	const (
		flagKey    = "the default account's own key"
		newFlagKey = "another key for the default account"
	)
	s := startServer(t, "--api-key", flagKey)
	acme := s.clientFor("acme")
	resultPath := "/ui/results/" + acme.research(taskRequest{Query: question}).ID
	user := newDashboardUser(s)

	// Signing in leads to the page that was asked for.
	citation := resultPath + "/sources/1?claim=0"
	assertList(t, "next", user.open(citation).findAll(`name="next" value="([^"]+)"`), citation)
	assertContains(t, user.open(resultPath).body, `name="next" value="`+resultPath)
	assertContains(t, user.postForm("/ui/tasks", "query", question).wantStatus(http.StatusUnauthorized).body, "Sign in")
	assertContains(t, user.postForm("/ui/signin", "key", "wrong").wantStatus(http.StatusUnauthorized).body, "wrong")
	assertContains(t, user.postForm("/ui/signin", "key", acme.key+"\n", "next", resultPath).body, fact, "Sign out")

	// The cookie is not a key, is not stored, and works only for the dashboard's own pages.
	user.open("/tasks").wantStatus(http.StatusUnauthorized)
	serverURL, err := url.Parse(s.url)
	must(t, err)
	cookie := user.http.Jar.Cookies(serverURL)[0]
	assertNotContains(t, cookie.Value+storedBytes(t, s.db)+s.stderr.String(), acme.key)
	assertNotContains(t, storedBytes(t, s.db), cookie.Value)
	foreignHeaders := []struct{ name, value string }{
		{"Origin", "https://evil.example"},
		{"Sec-Fetch-Site", "cross-site"},
		{"Sec-Fetch-Site", "same-site"},
	}
	for _, header := range foreignHeaders {
		forged := s.request("POST /ui/tasks", "query=forged",
			header.name, header.value, "Cookie", cookie.String(), "Content-Type", "application/x-www-form-urlencoded")
		forged.wantStatus(http.StatusForbidden)
	}
	assertEqual(t, "tasks", len(acme.listTasks()), 1)

	// Signing out, revoking the key and changing --api-key each end a session.
	user.postForm("/ui/signout")
	assertContains(t, s.request("GET /", nil, "Cookie", cookie.String()).body, "Sign in")

	user.postForm("/ui/signin", "key", acme.key, "next", "//evil.example/ui/")
	assertEqual(t, "where a foreign next leads", user.lastPath, "/")
	s.cliOutput("keys", "revoke", acme.key, "--db", s.db)
	assertContains(t, user.open("/").body, "Sign in")

	user.signIn(flagKey)
	user.open(resultPath).wantStatus(http.StatusNotFound)
	s.restart("--api-key", newFlagKey)
	assertContains(t, user.open("/").body, "Sign in")

	user.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	signedIn := user.postForm("/ui/signin", "key", newFlagKey)
	assertContains(t, signedIn.header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
}

func TestDashboardShowsNoOtherAccountsData(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	owner := s.clientFor("owner")
	submitted := owner.submitWithWebhook(hook.URL)
	ended := owner.waitForTask(submitted.ID)
	l := owner.createLookout(lookoutRequest{Query: question})
	owner.createCollection("coast", "a.md", tideFact)
	stranger := newDashboardUser(s)
	stranger.signIn(s.createKey("stranger"))

	resources := []struct {
		path    string
		pages   []string
		actions []string
	}{{
		path:    "/ui/tasks/" + ended.ID,
		pages:   []string{""},
		actions: []string{"", "/cancel"},
	}, {
		path:    "/ui/results/" + ended.ResultID,
		pages:   []string{"", "?format=text", "/sources/1", "/sources/1?format=text", "/download/zip"},
		actions: []string{"/none"},
	}, {
		path:    "/ui" + l.path(),
		pages:   []string{"", "/edit", "/runs", "/values"},
		actions: []string{"", "/rules", "/pause", "/resume", "/run", "/feed", "/delete"},
	}, {
		path:    "/ui/endpoints/" + submitted.EndpointID,
		pages:   []string{"", "?show=secret"},
		actions: []string{"/test", "/rotate", "/finish", "/enable", "/disable", "/replay", "/delete"},
	}, {
		path:    "/ui/collections/coast",
		pages:   []string{"", "/file?path=a.md"},
		actions: []string{"/delete"},
	}, {
		path:    "/ui/deliveries/" + hook.next().EventID,
		pages:   []string{""},
		actions: []string{"/replay"},
	}}
	for _, resource := range resources {
		for _, page := range resource.pages {
			stranger.open(resource.path + page).wantStatus(http.StatusNotFound)
			owner.get(resource.path + page)
		}
		for _, action := range resource.actions {
			stranger.postForm(resource.path+action, "query", "q").wantStatus(http.StatusNotFound)
		}
	}

	stranger.postForm("/ui/lookouts/many", "ticked", l.ID, "do", "delete")
	stranger.open("/ui/lookouts/new?task=" + ended.ID).wantStatus(http.StatusNotFound)
	stranger.postForm(owner.get("/ui/account").findAll(`action="(/ui/keys/[^"]+)"`)[0]).wantStatus(http.StatusNotFound)
	assertEqual(t, "the owner's lookouts", len(owner.listLookouts()), 1)

	hintByEmptyList := map[string]string{
		"/":               "Ask a question",
		"/ui/collections": "A new collection",
		"/ui/lookouts":    "New lookout",
		"/ui/endpoints":   "krawl listen",
		"/ui/deliveries":  "a test",
	}
	for path, hint := range hintByEmptyList {
		page := stranger.open(path).wantStatus(http.StatusOK)
		assertContains(t, page.body, hint)
		assertContains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'")
		assertNotContains(t, page.body, question, hook.URL)
	}
}

// markedQuotes follows each citation on a report's page, and returns the text that is marked where it leads.
func (u *dashboardUser) markedQuotes(resultID string) []string {
	var quotes []string
	for _, link := range u.open("/ui/results/" + resultID).findAll(`href="([^"]+)#quote" title`) {
		marks := u.open(link).findAll(`(?s)<mark[^>]*>(.*?)</mark>`)
		quotes = append(quotes, strings.Join(marks, " | "))
	}
	return quotes
}

func TestDashboardMarksEachCitationsOwnQuote(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	writeFile(t, filepath.Join(s.docs, "lamp.md"), "# Lighthouse lamp\n\n"+
		"To light the Vellmar lighthouse lamp, run:\n\n```\nlamp --on [2] <now>\n```\n\n"+
		"The Vellmar lighthouse lamp needs:\n\n- oil\n- a *wick*\n\n"+
		"The Vellmar lighthouse lamp is cleaned on Mondays.[7] The lamp of the Vellmar lighthouse weighs 90 kg.\n\n"+
		strings.Repeat("Ørsted sailed past on a grey day.\n\n", 20_000)+
		"At last the Vellmar lighthouse lamp was replaced in 1990.\n")
	s.start()
	user := newDashboardUser(s)

	r := s.research(taskRequest{Query: "How do I light the lamp? When was the lamp replaced?"})
	var quotes []string
	for _, claim := range r.Claims {
		quotes = append(quotes, claim.Citations[0].Quote)
	}
	assertContains(t, strings.Join(quotes, "\n"), "lamp --on", "1990")
	assertList(t, "marked quotes", sorted(user.markedQuotes(r.ID)), sorted(quotes)...)

	page := newSite(t, pricingPage("$20"))
	moved := newSite(t, "")
	moved.respondWith(http.StatusFound, "Location", page.URL)
	l := s.watchURLs(pricingQuery, moved.URL)
	page.serve(pricingPage("$25"))
	changed := l.runExpecting("$20→$25")
	assertList(t, "marked quotes of a change", user.markedQuotes(changed.ID)[:2],
		"The Pro plan costs $20 a month.", "The Pro plan costs $25 a month.")
}

func TestLookoutFormKeepsTheFieldsThatItDoesNotShow(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	l := s.createLookout(lookoutRequest{
		Query:      question,
		Depth:      7,
		Metadata:   jsonObject("order", 42),
		WebhookURL: newReceiver(t).URL,
	})
	user := newDashboardUser(s)

	invalid := user.postForm("/ui"+l.path(), "query", "Kept as typed", "schedule", "often")
	assertContains(t, invalid.wantStatus(http.StatusUnprocessableEntity).body, "Kept as typed", `aria-invalid="true"`)

	user.postForm("/ui"+l.path(), "query", "Two\r\nlines", "schedule", " weekly ").wantStatus(http.StatusOK)
	assertContains(t, s.get(l.path()).body,
		`"query":"Two\nlines"`, `"schedule":"weekly"`, `"depth":7`, `"metadata":{"order":42}`, `"webhook_url":null`)
}

func TestDashboardRefusesHugeFormsAndForeignHosts(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	newDashboardUser(s).postForm("/ui/tasks", "query", strings.Repeat("x", 2<<20)).wantStatus(http.StatusBadRequest)
	s.request("GET /", nil, "Host", "evil.example").wantError(http.StatusForbidden)
}

func TestDashboardPagesThroughTasksAndCancelsOne(t *testing.T) {
	t.Parallel()
	const (
		taskLink = `href="/ui/tasks/([^"]+)"`
		nextLink = `href="([^"]+)" rel="next"`
	)
	s := startServer(t, "--workers", "0")
	for range 30 {
		s.submitQuestion()
	}
	user := newDashboardUser(s)

	firstPage := user.open("/ui/tasks")
	ids := firstPage.findAll(taskLink)
	assertEqual(t, "tasks on the first page", len(ids), 25)
	secondPage := user.open(firstPage.findAll(nextLink)[0])
	assertEqual(t, "tasks on the second page", len(secondPage.findAll(taskLink)), 5)

	// The list is also shown under an invalid question, at the form's own path.
	invalid := user.postForm("/ui/tasks", "query", " ").wantStatus(http.StatusUnprocessableEntity)
	secondPage = user.open(invalid.findAll(nextLink)[0]).wantStatus(http.StatusOK)
	assertEqual(t, "tasks on the page after an invalid question", len(secondPage.findAll(taskLink)), 5)

	assertContains(t, user.postForm("/ui/tasks/"+ids[0]+"/cancel").body, "The task was cancelled.")
}
