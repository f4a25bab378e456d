//go:build browser

package e2e

import (
	"fmt"
	"html"
	"net/http"
	"testing"
	"time"
)

func TestBrowserAsksAQuestionAndFollowsACitation(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	key := s.createKey("acme")
	page := newBlockedSite(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/")
	tab.checkLayout("signin")
	tab.fill("key", key)
	tab.press("Sign in")
	assertEqual(t, "cookies that a script can read", tab.eval("document.cookie.length"), "0")
	tab.checkLayout("home-empty")

	tab.fill("query", question)
	tab.expand("Searches docs")
	tab.fill("urls", page.URL)
	tab.fill("sources", "docs")
	tab.press("Ask")
	tab.waitForText("Looking in docs")
	tab.checkLayout("task")
	page.unblock()
	tab.waitForText(fact, "Keep watching")
	tab.checkLayout("result")

	tab.press("1")
	assertEqual(t, "the marked quote", tab.eval(`document.querySelector("mark:target").textContent`), fact)
	tab.checkLayout("source")
	tab.press("Research")
	tab.waitForText(question, "completed")
	tab.checkLayout("home")
	tab.press("Sign out")
	tab.waitForText("API key")
}

func TestBrowserCreatesRunsEditsAndDeletesALookout(t *testing.T) {
	t.Parallel()
	const singleSignOn = "Single sign-on is part of every paid plan."
	plansPage := func(price, seats, offer string) string {
		return "<html><title>Pricing</title><h1>Pricing</h1>" + paragraphs(
			"The Pro plan costs "+price+" a month, billed yearly.",
			"The Team plan includes "+seats+" seats.",
			"Support answers within a day.",
			offer,
		) + "</html>"
	}
	s := startServer(t)
	page := newSite(t, plansPage("$20", "10", "Students get half off."))
	hook := newReceiver(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/lookouts")
	tab.checkLayout("lookouts-empty")

	tab.press("New lookout")
	tab.fill("query", pricingQuery)
	tab.fill("urls", page.URL+"/pricing")
	tab.fill("schedule", "often")
	tab.fill("webhook_url", hook.URL+"/hooks")
	tab.press("Create and run")
	tab.waitForText("Schedule: ")
	tab.checkLayout("lookout-form")
	tab.fill("schedule", "weekly")
	tab.press("Create and run")
	tab.waitForText("First look")

	runNow := func(number int) {
		s.clock.advance(26 * time.Hour)
		tab.press("Run now")
		tab.waitForText(fmt.Sprint("Run ", number))
		waitUntil(t, "the page reloads at the run's end", func() bool {
			return tab.eval("document.body.dataset.follow") == "undefined"
		})
	}
	page.serve(plansPage("$20", "10", singleSignOn))
	runNow(2)
	page.respondWith(http.StatusNotImplemented)
	runNow(3)
	page.serve(plansPage("$20", "10", singleSignOn))
	runNow(4)
	page.serve(plansPage("$25", "8", singleSignOn))
	runNow(5)
	marked := tab.eval(`[...document.querySelector(".change").querySelectorAll("mark")].map(e => e.textContent)`)
	assertEqual(t, "the marked values", marked, "$20,$25")
	tab.checkLayout("lookout")
	tab.press("Report")
	tab.checkLayout("lookout-result")
	tab.press("← Its lookout")

	tab.press("Edit")
	tab.fill("schedule", "hourly")
	tab.press("Save")
	tab.waitForText("Runs hourly", page.URL, hook.URL)
	tab.press("Pause")
	tab.press("Lookouts")
	tab.waitForText("paused")
	tab.checkLayout("lookouts")
	tab.press(pricingQuery)
	tab.press("Resume")
	tab.expand("Delete this lookout")
	tab.press("Delete it")
	tab.waitForText("Nothing is being watched")
}

func TestBrowserManagesAnEndpointAndItsDeliveries(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "none")
	hook := newReceiver(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/endpoints")
	tab.checkLayout("endpoints-empty")
	tab.fill("url", hook.URL+"/hooks")
	tab.press("Add")
	firstSecret := tab.eval("secret.textContent")

	hook.handle(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "out of order", http.StatusBadGateway) })
	tab.press("Send a test")
	tab.waitForText("502", "out of order", `"event": "ping"`)
	hook.respondWith(http.StatusNoContent)
	tab.press("Replay")
	tab.waitForText("204")
	tab.checkLayout("delivery")

	endpointID := hook.received()[0].EndpointID
	for i := range 30 {
		status := http.StatusOK
		if i%11 == 5 {
			status = http.StatusBadGateway
		}
		hook.respondWith(status)
		s.pingAndWait(endpointID)
	}
	tab.press("← Its endpoint")
	chartLabel := tab.eval(`document.querySelector(".chart").ariaLabel`)
	assertEqual(t, "the chart's label", chartLabel, "28 of the last 31 deliveries arrived")

	tab.press("Rotate")
	assertTrue(t, "the secret is new", tab.eval("secret.textContent") != firstSecret)
	tab.checkLayout("endpoint")
	tab.press("Finish the rotation")
	tab.press("Replay failed")
	s.waitForDeliveries()
	assertEqual(t, "failed deliveries", len(s.listDeliveries("status=failed")), 0)
	tab.press("Endpoints")
	tab.waitForText("healthy")
	tab.checkLayout("endpoints")
	tab.press("Deliveries")
	tab.checkLayout("deliveries")
}

func TestBrowserShowsUntrustedMarkupAsText(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	imageHost := newSite(t, "")
	markup := `"><img src=` + imageHost.URL + ` onerror=alert(1)><script>alert(2)</script> ` +
		`![a](` + imageHost.URL + `) [b](javascript:alert(3)) <javascript:alert(4)>`
	pageWithMarkup := func(metres int) string {
		const format = "<html><title>%[1]s</title><p>The Vellmar lighthouse is %[2]d metres tall %[1]s</p>"
		return fmt.Sprintf(format, html.EscapeString(markup), metres)
	}
	page := newSite(t, pageWithMarkup(47))
	hook := newReceiver(t)
	hook.handle(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, markup, http.StatusBadGateway) })
	l := s.createLookout(lookoutRequest{Query: question + markup, URLs: []string{page.URL}, WebhookURL: hook.URL})
	page.serve(pageWithMarkup(52))
	_, changed := l.run()
	failed := s.waitForTask(s.submit(taskRequest{Query: markup}).ID)
	d := s.waitForAttempt(hook.next().EventID, 1)

	const countInjected = `document
		.querySelectorAll("body :is(img:not(.brand img), script, [onerror], a[href^=javascript])").length`
	paths := []string{
		"/",
		"/ui/tasks/" + failed.ID,
		"/ui/lookouts",
		"/ui" + l.path(),
		"/ui/results/" + changed.ID,
		"/ui/results/" + changed.ID + "/sources/1?change=0",
		"/ui/deliveries/" + d.ID,
		"/results/" + changed.ID + "?format=html",
	}
	readByKrawl := imageHost.requests.Load() // since a URL in a question is read
	tab := newBrowserTab(t, s.url)
	for _, path := range paths {
		tab.open(path)
		tab.waitForText("<script>alert(2)")
		assertEqual(t, "injected elements in "+path, tab.eval(countInjected), "0")
	}
	assertEqual(t, "requests for an image", imageHost.requests.Load(), readByKrawl)
}
