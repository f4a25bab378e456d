package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

var shellWord = regexp.MustCompile(`'[^']*'|\S+`)

// runRecipe runs the command under a heading of docs/watch.md, and returns the lookout that it made.
// replacements are pairs of what the command says and what the test has in its place.
func runRecipe(t *testing.T, s *server, heading string, replacements ...string) testLookout {
	t.Helper()
	command := mustMatch(t, readFile(t, "../docs/watch.md"), `(?s)## `+heading+`\n.*?\n    krawl ([^\n]+)`)[0]
	var args []string
	for _, word := range shellWord.FindAllString(strings.NewReplacer(replacements...).Replace(command), -1) {
		args = append(args, strings.Trim(word, "'"))
	}
	s.cliOutput(append(args, "--server", s.url)...)
	l := testLookout{lookout: s.listLookouts()[0], api: s.apiClient}
	waitUntil(t, "its first run has begun", func() bool { return len(l.runs()) > 0 })
	assertEqual(t, "its first run", l.waitForLatestRun().Status, "completed")
	return l
}

const exampleSite = "https://example.com"

func TestRecipesOnPages(t *testing.T) {
	t.Parallel()
	const status = `{"took": %d, "components": [{"name": "API", "status": %q}, {"name": "DB", "status": "up"}]}`
	// Each recipe's pages are served as they are first, then with a change that is no news, and then with news.
	tests := []struct {
		heading            string
		first, quiet, news []string
		want               string
	}{
		{
			heading: "A price under a limit",
			first:   []string{"/kettle", shopPage("$60", "$5")},
			quiet:   []string{"/kettle", shopPage("$55", "$4")},
			news:    []string{"/kettle", shopPage("$49.99", "$4")},
			want:    "$55→$49.99",
		},
		{
			heading: "Back in stock",
			first:   []string{"/kettle", productPage("$60", "Sold out")},
			quiet:   []string{"/kettle", productPage("$65", "Sold out")},
			news:    []string{"/kettle", productPage("$65", "In stock")},
			want:    "Sold out→In stock",
		},
		{
			heading: "New jobs only",
			first:   []string{"/jobs", jobsPage("/jobs/2", cookJob, pilotJob), "/jobs/2", jobsPage("", clerkJob)},
			quiet:   []string{"/jobs", jobsPage("/jobs/2", pilotJob)},
			news:    []string{"/jobs", jobsPage("/jobs/2", welderJob), "/jobs/2", jobsPage("", pilotJob, clerkJob)},
			want:    "+" + welderJob,
		},
		{
			heading: "A JSON field",
			first:   []string{"/status.json", fmt.Sprintf(status, 1, "up")},
			quiet:   []string{"/status.json", fmt.Sprintf(status, 2, "up")},
			news:    []string{"/status.json", fmt.Sprintf(status, 3, "down")},
			want:    "up→down",
		},
		{
			heading: "A docs site",
			first: []string{
				"/docs/", titledPage("Docs", "Welcome."), "/sitemap.xml", sitemapOf("/docs/a", "/blog"),
				"/docs/a", titledPage("Install", "It needs 2 GB."), "/blog", titledPage("Blog", "We are 3."),
			},
			quiet: []string{"/blog", titledPage("Blog", "We are 4.")},
			news:  []string{"/docs/a", titledPage("Install", "It needs 4 GB.")},
			want:  "2 GB→4 GB",
		},
	}
	s := startServer(t)
	for _, test := range tests {
		t.Log(test.heading)
		pages := newPageSet(t, test.first...)
		l := runRecipe(t, s, test.heading, exampleSite, pages.URL)
		pages.set(test.quiet...)
		l.runExpecting(noChanges)
		pages.set(test.news...)
		l.runExpecting(test.want)
	}
}

func TestRecipeOfALogin(t *testing.T) {
	t.Parallel()
	page := newSite(t, "")
	serveTo := func(cookie, price string) {
		page.handle(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") == cookie {
				fmt.Fprint(w, pricingPage(price))
			} else {
				fmt.Fprint(w, `<html><h1>Sign in</h1><form><input name=user><input type=password></form>`)
			}
		})
	}
	serveTo("session=abc123", "$20")
	l := runRecipe(t, startServer(t), "A page behind a login", exampleSite, page.URL)
	serveTo("session=def456", "$25")
	l.runExpecting("sources_unavailable")
	l.update("read", jsonObject("headers", map[string]string{"Cookie": "session=def456"}))
	l.runExpecting("$20→$25")
}

func TestRecipeOfADailyEmail(t *testing.T) {
	t.Parallel()
	relay := newMailServer(t, nil)
	s := startServer(t, relay.flags()...)
	page := newSite(t, shopPage("$60", "$5"))
	l := runRecipe(t, s, "A daily email", exampleSite, page.URL)
	page.serve(shopPage("$55", "$5"))
	l.runExpecting("$60→$55")
	s.clock.advance(25 * time.Hour)
	assertContains(t, relay.next().subject, "Kettle: $60 → $55")
}

func TestRecipeOfMovingIn(t *testing.T) {
	t.Parallel()
	page := newSite(t, shopPage("$60", "$5"))
	watch := fmt.Sprintf(`{"url": %q, "include_filters": [".price"]}`, page.URL)
	backup := writeTempFile(t, "backup.zip", zipOf(t, "1/watch.json", watch))
	l := runRecipe(t, startServer(t), "Moving from changedetection.io", "backup.zip", backup)
	page.serve(shopPage("$55", "$9"))
	l.runExpecting("$60→$55")
}
