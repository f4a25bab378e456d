//go:build browser

package e2e

import (
	"fmt"
	"html"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const ferryGuide = `# Ferries to Skerry

## Timetable

The ferry to Skerry leaves from pier 4 at 9:15 on weekdays. On Sundays the ferry leaves at 11:00.

The crossing takes 40 minutes in fair weather.

## Tickets

A ferry ticket costs $12 for an adult, and children under six travel free. Bicycles cost $3.
`

func TestBrowserHoldsAConversationAboutUploads(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/")
	tab.checkLayout("home-empty")
	tab.press("upload your own")
	tab.fill("name", "coast")
	tab.press("Create")
	tab.drop("ferries.md", ferryGuide)
	tab.drop("harbour.md", "# Harbour\n\nCars can park behind the fish market, for $5 a day.")
	tab.drop("scan.pdf", "%PDF-1.4 and no more")
	tab.pressInPlace("Upload")
	tab.waitForText("ferries.md", "“scan.pdf” was not added", "2 documents")
	tab.checkLayout("collection")

	tab.press("Ask about it")
	tab.checkLayout("tasks-empty")
	tab.fill("query", "When does the ferry to Skerry leave? Where can cars park?")
	tab.press("Ask")
	tab.waitForText("9:15", "Keep watching")
	tab.expand("2")
	waitUntil(t, "the second source is beside the report", func() bool {
		return tab.eval(`document.querySelector("#passage:focus .number")?.textContent`) == "2"
	})
	tab.fill("query", "What does a ticket cost?")
	tab.press("Ask")
	tab.waitForText("$12", "When does the ferry", "Keep watching")
	tab.checkLayout("conversation")
	tab.emulateMedia("print", "dark")
	assertContains(t, tab.pageText(), "$12")
	assertNotContains(t, tab.pageText(), "Lookouts", "Keep watching", "Ask a follow-up")
	tab.emulateMedia("", "light")
	tab.press("Open the source")
	assertContains(t, tab.eval(`document.querySelector("mark:target").textContent`), "$12")
	tab.checkLayout("source")

	tab.press("Research")
	tab.fill("query", "Zyzzyva quux?")
	tab.drop("notes.txt", "The lighthouse was built in 1887.")
	tab.press("Ask")
	tab.waitForText("nothing found", "Ask in other words")
	assertEqual(t, "what was typed", tab.eval("query.value"), "Zyzzyva quux?")
	tab.checkLayout("conversation-failed")
	tab.fill("query", "When was the lighthouse built?")
	tab.press("Ask")
	tab.waitForText("1887")
	tab.press("Research")
	tab.checkLayout("tasks")
	tab.press("Collections")
	tab.checkLayout("collections")
	tab.press("coast")
	tab.tick("Tick harbour.md")
	tab.focus("q")
	tab.expand("Delete")
	tab.pressInPlace("Delete them")
	tab.waitForText("1 document ")
}

func TestBrowserShowsWorkAsItGoesAndKeepsWhatIsTyped(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newBlockedSite(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/tasks")
	tab.fill("query", question)
	tab.expand("Pages to read")
	tab.fill("urls", page.URL)
	tab.fill("sources", "docs")
	tab.eval(`ask.requestSubmit(), ask.requestSubmit()`) // a double click
	tab.waitForText("Looking in docs")
	assertEqual(t, "tasks", len(s.listTasks()), 1)
	tab.checkLayout("conversation-running")
	tab.fill("query", "Half typed")
	page.unblock()
	tab.waitForText(fact, "Keep watching")
	assertEqual(t, "the focused input", tab.eval("document.activeElement.value"), "Half typed")
}

func TestBrowserKeepsAFormThatIsRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/tasks")
	tab.fill("query", question)
	tab.expand("Pages to read")
	tab.fill("webhook_url", "ftp://example.com/")
	tab.drop("notes.txt", fact)
	tab.pressInPlace("Ask")
	tab.waitForText("http")
	assertEqual(t, "files", tab.eval(`ask.elements.files.files.length`), "1")

	tab.eval(`ask.action = "/ui/tasks/gone"`)
	tab.pressInPlace("Ask")
	assertEqual(t, "alerts", tab.eval(`problems.children.length`), "1")
	assertEqual(t, "the question", tab.eval(`ask.elements.query.value`), question)

	secondClick := `ask.querySelector("button")
		.dispatchEvent(new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true}))`
	assertEqual(t, "a double click's second half goes through", tab.eval(secondClick), "false")
}

func TestBrowserMakesAKeyAndOutlastsItsSession(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/account")
	tab.expand("Make the first key")
	tab.press("Require keys")
	first := tab.eval(`document.getElementById("new-key").textContent`)
	s.request("GET /tasks", nil).wantStatus(http.StatusUnauthorized)
	assertEqual(t, "cookies that a script can read", tab.eval("document.cookie.length"), "0")
	tab.press("Make a key")
	second := tab.eval(`document.getElementById("new-key").textContent`)
	tab.checkLayout("account")

	tab.press("Research")
	tab.fill("query", question)
	s.cliOutput("keys", "revoke", first, "--db", s.db)
	tab.press("Ask")
	tab.waitForText("What you typed is kept")
	tab.checkLayout("signin")
	tab.fill("key", second)
	tab.press("Sign in")
	tab.waitForText(fact)

	tab.open("/ui/tasks/none")
	tab.checkLayout("problem")
	tab.press("Account")
	tab.expand("Revoke")
	tab.press("Revoke it")
	tab.waitForText("API key")
	s.request("GET /tasks", nil, "X-API-Key", second).wantStatus(http.StatusUnauthorized)
}

func TestBrowserNeedsNoScripts(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newSite(t, acmePage("$20", "10", studentOffer))
	tab := newBrowserTab(t, s.url)
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	tab.open("/")
	tab.fill("query", question)
	tab.press("Ask")
	tab.waitForText(fact)
	tab.press("1")
	assertEqual(t, "the marked quote", tab.eval(`document.querySelector("mark:target").textContent`), fact)

	tab.open("/ui/lookouts")
	tab.fill("address", page.URL)
	tab.press("Next")
	tab.tick("The Pro plan")
	tab.press("Add another")
	tab.press("Start watching")
	tab.waitForText("No change yet", "Only div.pro")
}

func TestBrowserManagesAnEndpointAndItsDeliveries(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "none")
	hook := newReceiver(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/endpoints")
	tab.checkLayout("endpoints-empty")
	tab.fill("url", hook.URL+"/hooks")
	tab.fill("name", "Order service")
	tab.press("Add")
	firstSecret := tab.eval("secret.textContent")

	hook.handle(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "out of order", http.StatusBadGateway) })
	tab.press("Send a test")
	tab.waitForText("502", "out of order", `"event": "ping"`)
	hook.respondWith(http.StatusNoContent)
	tab.pressInPlace("Send again")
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
	tab.press("Its endpoint")
	chartLabel := tab.eval(`document.querySelector(".chart").ariaLabel`)
	assertEqual(t, "the chart's label", chartLabel, "28 of the last 31 deliveries arrived")

	tab.expand("Rotate the secret")
	tab.pressInPlace("Make a new secret")
	assertTrue(t, "the secret is new", tab.eval("secret.textContent") != firstSecret)
	tab.checkLayout("endpoint")
	tab.expand("Finish the rotation")
	tab.press("Drop the old secret")
	tab.press("Send all unsent")
	tab.waitForText("Sending 3 events now")
	s.waitForDeliveries()
	assertEqual(t, "failed deliveries", len(s.listDeliveries("status=failed")), 0)
	tab.press("Edit")
	tab.checkLayout("endpoint-form")
	tab.press("Endpoints")
	tab.waitForText("healthy")
	tab.checkLayout("endpoints")
	tab.press("Deliveries")
	tab.tick("Tick ping")
	tab.checkLayout("deliveries")
	tab.pressInPlace("Send again")
	tab.waitForText("Done for 1 row")
}

func TestBrowserShowsUntrustedMarkupAsText(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	imageHost := newSite(t, "")
	markup := `"><img src=` + imageHost.URL + ` onerror=alert(1)><script>alert(2)</script> ` +
		`![a](` + imageHost.URL + `) [b](javascript:alert(3)) <javascript:alert(4)>`
	pageWithMarkup := func(metres int) string {
		const format = "<html><title>%[1]s</title><p>The Vellmar lighthouse is %[2]d metres tall %[1]s</p>" +
			`<p id='"><img src=x>' class='%[1]s'>A photograph. <img src="%[3]s" onerror=alert(5)>` +
			`<style>@import "%[3]s";</style>`
		return fmt.Sprintf(format, html.EscapeString(markup), metres, imageHost.URL)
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
		"/ui/tasks",
		"/ui/lookouts",
		"/ui/deliveries",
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
	tab.open("/ui/lookouts/new")
	tab.fill("address", page.URL)
	tab.press("Next")
	tab.waitForText("<script>alert(2)", "A photograph.")
	assertEqual(t, "injected elements in the picker", tab.eval(countInjected), "0")
	assertEqual(t, "requests for an image", imageHost.requests.Load(), readByKrawl)
}
