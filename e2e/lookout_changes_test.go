package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

func TestTimestampsCountersAndOrderAreNotChanges(t *testing.T) {
	t.Parallel()
	pageOnDay := func(day int, items ...string) string {
		const format = "<p>Posted %d days ago</p><p>%d views</p><footer>© %d</footer>"
		return listPage(items...) + fmt.Sprintf(format, day, 100*day, 2020+day)
	}
	s := startServer(t)
	page := newSite(t, pageOnDay(2, cookJob, pilotJob, clerkJob))
	l := s.watchURLs("jobs", page.URL)

	page.serve(pageOnDay(3, clerkJob, cookJob, pilotJob))
	l.runExpecting(noChanges)
	page.serve(pageOnDay(4, clerkJob, cookJob, pilotJob, welderJob))
	l.runExpecting("+" + welderJob)
}

func TestEveryRestockIsTold(t *testing.T) {
	t.Parallel()
	page := newSite(t, productPage("$59.00", "In stock"))
	l := startServer(t).watchURLs("", page.URL)
	for range 5 {
		page.serve(productPage("$59.00", "Sold out"))
		assertEqual(t, "summary", l.runExpecting("In stock→Sold out").Diff.Summary, "Aurora X2: In stock → Sold out")
		page.serve(productPage("$59.00", "In stock"))
		l.runExpecting("Sold out→In stock")
	}
}

func TestCancelledRunDoesNotAdvanceTheETag(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newSite(t, "")
	otherPage := newSite(t, fact)
	var notModified atomic.Int64
	setPrice := func(price string) {
		etag := strconv.Quote(price)
		page.handle(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", etag)
			if r.Header.Get("If-None-Match") == etag {
				notModified.Add(1)
				w.WriteHeader(http.StatusNotModified)
				return
			}
			fmt.Fprint(w, pricingPage(price))
		})
	}
	setPrice("$20")
	l := s.watchURLs(pricingQuery, page.URL, otherPage.URL)
	assertContains(t, l.runExpecting(noChanges).Claims[0].Text, "$20")
	assertEqual(t, "responses with 304", notModified.Load(), 1)

	setPrice("$25")
	otherPage.hang()
	id := l.startRun()
	waitUntil(t, "the new price is read", func() bool { return decodeBody[task](s.get("/tasks/"+id)).Steps == 1 })
	s.cancelTask(id)
	otherPage.serve(fact)
	l.runExpecting("$20→$25")
}

func TestEntriesThatDropOffAFeedAreNotRemovals(t *testing.T) {
	t.Parallel()
	feed := func(titles ...string) string {
		return `<?xml version="1.0"?><rss version="2.0"><channel><title>Jobs</title><item><title>` +
			strings.Join(titles, "</title></item><item><title>") + `</title></item></channel></rss>`
	}
	s := startServer(t)
	page := newSite(t, feed(pilotJob, cookJob))
	l := s.watchURLs("jobs", page.URL)

	page.serve(feed(clerkJob, pilotJob))
	l.runExpecting("+" + clerkJob)
}

func TestEditingALookoutReportsNoFalseChange(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newSite(t, pricingPage("$20"))
	jobs := newSite(t, listPage(cookJob))
	l := s.createLookout(lookoutRequest{Query: pricingQuery, URLs: []string{page.URL}, Watch: "relevant"})
	page.serve(pricingPage("$20") + listPage(pilotJob))
	l.runExpecting(noChanges)

	page.serve(pricingPage("$25") + listPage(clerkJob))
	l.update("watch", "everything", "urls", []string{page.URL, jobs.URL})
	l.runExpecting("$20→$25")
	l.update("query", question, "urls", []string{jobs.URL}, "sources", []string{"docs"})
	l.runExpecting(noChanges)
	l.update("query", "When does the ferry to Osk leave?")
	l.runExpecting(noChanges)
}

// To a later release that extracts text differently, a baseline's stored hash is that of another text.
func TestNewTextExtractionReportsNoFalseChange(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	l := s.createLookout(lookoutRequest{
		Query:   "When does the ferry to Osk leave?",
		URLs:    []string{newSite(t, listPage(cookJob)).URL},
		Sources: []string{"docs"},
	})

	s.stop()
	for _, state := range queryColumn[[]byte](t, s.db, `SELECT state FROM baselines`) {
		altered := bytes.ReplaceAll(state, []byte(`"sha256":"`), []byte(`"sha256":"other`))
		execSQL(t, s.db, `UPDATE baselines SET state = $1 WHERE state = $2`, altered, state)
	}
	s.start()
	l.runExpecting(noChanges)
}

func TestEditedQueryStillReportsWhatIsRelevantToBothQueries(t *testing.T) {
	t.Parallel()
	const (
		known      = "Acme raised $40 million."
		irrelevant = "Gulls nest on the roof."
		added      = "In May, Acme raised a loan from Northwind."
	)
	s := startServer(t)
	page := newSite(t, paragraphs(known, irrelevant))
	l := s.createLookout(lookoutRequest{Query: "What has Acme raised?", URLs: []string{page.URL}, Watch: "relevant"})

	l.update("query", "What has Acme raised so far?")
	page.serve(paragraphs(known, irrelevant, added))
	l.runExpecting("+" + added)
}

func TestLookoutFollowsTheDocsFolder(t *testing.T) {
	t.Parallel()
	const (
		opensAt9 = "The Quorn observatory opens at 9 in the evening."
		opensAt8 = "The Quorn observatory opens at 8 in the evening."
	)
	s := startServer(t)
	l := s.createLookout(lookoutRequest{Query: "When does the Quorn observatory open?"})
	assertEqual(t, "status with nothing relevant yet", l.runs()[0].Status, "completed")

	path := filepath.Join(s.docs, "quorn.md")
	writeFile(t, path, opensAt9)
	l.runExpecting("+" + opensAt9)
	writeFile(t, filepath.Join(s.docs, "ferry.txt"), "The ferry to Osk leaves at 8.")
	l.runExpecting(noChanges)
	writeFile(t, path, opensAt8)
	l.runExpecting("9→8")
	renamed := path + ".txt"
	must(t, os.Rename(path, renamed))
	l.runExpecting(noChanges)

	must(t, os.Rename(s.docs, s.docs+"-away"))
	l.runExpecting("sources_unavailable")
	must(t, os.Rename(s.docs+"-away", s.docs))
	must(t, os.Remove(renamed))
	l.runExpecting("-" + opensAt8)
}

func TestRunWithNoChangesMakesNoModelCall(t *testing.T) {
	t.Parallel()
	model := newMockModel(t, modelScript{write: []string{claimsReply(rewordedFact, fact)}})
	s := startServer(t, model.flags()...)
	l := s.createLookout(lookoutRequest{Query: question})
	assertEqual(t, "calls for the baseline", model.prompts.count(), 2)

	l.runExpecting(noChanges)
	assertEqual(t, "calls after another run", model.prompts.count(), 2)
}
