//go:build browser

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"krawl/client"
)

const studentOffer = "Students get half off."

func acmePage(price, seats, offer string) string {
	return `<html><title>Pricing</title><nav><a href="/">Product</a> <a href="/blog">Blog</a></nav>
		<main><h1>Pricing</h1><section id="plans"><h2>Plans</h2>
		<div class="pro">The Pro plan costs ` + price + ` a month, billed yearly.</div>
		<div class="team">The Team plan includes ` + seats + ` seats.</div></section>
		<section><h2>Good to know</h2><p>Support answers within a day.</p><p>` + offer + `</p></section>
		<p>Last updated at 10:` + seats + `:07</p></main><footer>© Acme</footer></html>`
}

func TestBrowserMakesALookoutFromAPastedAddress(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "none")
	page := newSite(t, acmePage("$20", "10", studentOffer))
	hook := newReceiver(t)
	tab := newBrowserTab(t, s.url)
	tab.open("/ui/lookouts")
	tab.checkLayout("lookouts-empty")
	tab.press("New lookout")
	tab.checkLayout("lookout-start")
	tab.fill("address", page.URL+"/pricing")
	tab.press("Next")
	tab.tick("All of “Plans”")
	tab.pressInPlace("Show what it would watch")
	assertNotContains(t, tab.eval("facts.textContent"), "Students")

	tab.fill("when.below", "18")
	tab.fill("schedule", "often")
	tab.fill("destinations[0].url", hook.URL+"/hooks")
	hook.respondWith(http.StatusNotFound)
	tab.pressInPlace("Send a test")
	tab.waitForText("The test failed")
	hook.respondWith(http.StatusOK)
	tab.pressInPlace("Send a test")
	tab.waitForText("The test arrived", "All of “Plans”")
	tab.fill("name", "Acme's plans")
	tab.checkLayout("lookout-form")
	tab.pressInPlace("Start watching")
	assertEqual(t, "the focus", tab.eval(`document.activeElement.matches("#schedule[aria-invalid]")`), "true")
	tab.checkLayout("lookout-form-refused")
	tab.fill("schedule", "daily at 9am")
	tab.press("Start watching")
	tab.waitForText("1 check with no news", "Only #plans", "Only amounts below 18")
	tab.checkLayout("lookout-new")

	page.serve(acmePage("$19", "10", "No offer."))
	tab.pressInPlace("Check now")
	tab.waitForText("1 difference set aside")
	tab.expand("1 difference")
	tab.waitForText("MEET YOUR CONDITION")
	tab.expand("Always tell me")
	tab.pressInPlace("Tell me of them")
	page.serve(acmePage("$22", "10", "No offer."))
	tab.pressInPlace("Check now")
	tab.waitForText("Last change", "$19 → $22")

	tab.press("Edit")
	tab.fill("schedule", "hourly")
	tab.press("Save")
	tab.waitForText("Checks hourly", "Only #plans", "Always tell")
	tab.expand("Delete this lookout")
	tab.press("Delete it")
	tab.waitForText("Nothing is being watched")
}

// watchSeveral makes lookouts with news, with trouble and with neither.
func watchSeveral(s *server) {
	pages := newPageSet(s.t, "/pricing", acmePage("$20", "10", studentOffer),
		"/jobs", titledPage("Jobs", "<ul><li>Backend engineer, Oslo<li>Product designer, remote</ul>"),
		"/kettle", titledPage("Kettle", "<p>The steel kettle is sold out.</p>"),
		"/terms", titledPage("Terms", "<p>We keep your data for 30 days.</p>"),
		"/status", titledPage("Status", "<p>All systems are working.</p>"))
	to := []client.Destination{{URL: newChatReceiver(s.t).URL + "/team", Format: "slack"}}
	watch := func(name, path string, tags ...string) testLookout {
		return s.createLookout(lookoutRequest{
			Name: name, URLs: []string{pages.URL + path}, Tags: tags, Schedule: "every 4 weeks", Destinations: to,
		})
	}
	watch("Northwind's terms of service", "/terms", "legal")
	status := watch("Payment provider's status", "/status")
	jobs := watch("Jobs at Fjordworks", "/jobs", "jobs")
	kettle := watch("Steel kettle, 1.7 l", "/kettle", "shopping")
	pricing := watch("Acme's pricing", "/pricing", "rivals")

	for day, price := range []int{20, 22, 22, 22, 19, 19, 19, 19, 25} {
		s.clock.advance(26 * time.Hour)
		if day == 7 {
			pages.set("/status", pageDown, "/kettle", titledPage("Kettle", "<p>The steel kettle is in stock.</p>"), "/jobs",
				titledPage("Jobs", "<ul><li>Backend engineer, Oslo<li>Data engineer, Bergen<li>Product designer, remote</ul>"))
			status.run()
			jobs.run()
			kettle.run()
		}
		pages.set("/pricing", acmePage(fmt.Sprint("$", price), fmt.Sprint(10+day/8*5), studentOffer))
		pricing.run()
	}
	s.clock.advance(2 * time.Hour)
}

func TestBrowserShowsNewsAndActsOnManyLookouts(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	watchSeveral(s)
	s.research(taskRequest{Query: question})
	tab := newBrowserTab(t, s.url)
	tab.open("/")
	tab.waitForText("News from 3 lookouts", "$19 → $25", "Payment provider")
	tab.checkLayout("home")
	tab.press("Acme's pricing")
	assertEqual(t, "charts", tab.eval(`document.querySelectorAll(".amounts figure").length`), "2")
	tab.waitForText("3 checks with no news")
	tab.checkLayout("lookout")
	tab.expand("Ignore this")
	tab.checkLayout("lookout-rule")
	tab.pressInPlace("Ignore them")
	tab.waitForText("Ignore /The")
	tab.press("Report")
	tab.checkLayout("run")
	tab.press("← Its lookout")
	tab.press("Every check")
	tab.checkLayout("runs")

	tab.press("Lookouts")
	tab.tick("Tick Jobs")
	tab.tick("Tick Northwind")
	tab.checkLayout("lookouts")
	s.createLookout(lookoutRequest{Query: question})
	tab.waitForText(question) // and the ticks stay
	tab.expand("Tag")
	tab.fill("tag", "later")
	tab.pressInPlace("Add it")
	tab.waitForText("Done for 2 rows")
	tab.press("later")
	tab.tick("All")
	tab.pressInPlace("Pause")
	assertEqual(t, "paused", strings.Count(tab.pageText(), "paused"), 2)
	tab.press("Lookouts")
	tab.press("In trouble")
	tab.press("Payment provider")
	tab.checkLayout("lookout-failing")

	tab.press("Home")
	tab.pressInPlace("Mark all as read")
	tab.waitForText("No news since you last looked")
	tab.checkLayout("home-read")
	exported := s.get("/ui/lookouts/export").body
	tab.open("/ui/lookouts/import")
	tab.drop("krawl-lookouts.json", strings.Replace(exported, "/terms", "/privacy", 1))
	tab.pressInPlace("Import")
	tab.waitForText("Imported 1 lookout")
	tab.checkLayout("import")
}

func TestBrowserShowsAScreenshotOfAChange(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--browser", "chromium", "--browser-no-sandbox")
	page := newSite(t, acmePage("$20", "10", studentOffer))
	l := s.watchWith(page.URL, client.Reading{Render: "always"})
	page.serve(acmePage("$25", "10", studentOffer))
	l.runExpecting("$20→$25")
	tab := newBrowserTab(t, s.url)
	tab.open("/ui" + l.path())
	waitUntil(t, "the screenshot is drawn", func() bool {
		return tab.eval(`document.querySelector(".screenshots img").naturalWidth > 0`) == "true"
	})
	tab.checkLayout("lookout-screenshot")
}
