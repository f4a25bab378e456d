package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"krawl/client"
)

// pageSet is a site of many pages, each of which can be changed.
type pageSet struct {
	*httptest.Server
	mu     sync.Mutex
	byPath map[string]string
	hits   map[string]int
}

// newPageSet takes alternating paths and bodies. In a body, SITE stands for the site's URL.
func newPageSet(t *testing.T, pages ...string) *pageSet {
	p := &pageSet{byPath: map[string]string{}, hits: map[string]int{}}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hits[r.URL.RequestURI()]++
		switch body := p.byPath[r.URL.RequestURI()]; body {
		case "":
			http.NotFound(w, r)
		case pageDown:
			w.WriteHeader(http.StatusBadGateway)
		default:
			fmt.Fprint(w, body)
		}
	}))
	t.Cleanup(p.Close)
	p.set(pages...)
	return p
}

// pageDown is the body of a page that answers 502. One with no body answers 404.
const pageDown = "down"

func (p *pageSet) set(pages ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := 0; i < len(pages); i += 2 {
		p.byPath[pages[i]] = strings.ReplaceAll(pages[i+1], "SITE", p.URL)
	}
}

func (p *pageSet) hitsOf(path string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hits[path]
}

func sitemapOf(paths ...string) string {
	return `<?xml version="1.0"?><urlset><url><loc>SITE` +
		strings.Join(paths, "</loc></url><url><loc>SITE") + "</loc></url></urlset>"
}

func titledPage(title, body string) string {
	return "<html><title>" + title + "</title><h1>" + title + "</h1><p>" + body
}

// jobsPage is a page of a list. next is the path of the one after it, or "".
func jobsPage(next string, jobs ...string) string {
	page := "<html><title>Jobs</title><h1>Jobs</h1><p>We hire all year round.</p><ul><li>" +
		strings.Join(jobs, "<li>") + "</ul>"
	if next != "" {
		page += `<nav><a href="` + next + `">Next ›</a></nav>`
	}
	return page
}

// watchWith makes a lookout on one URL that is read in some way.
func (a *apiClient) watchWith(url string, read client.Reading) testLookout {
	a.t.Helper()
	return a.createLookout(lookoutRequest{URLs: []string{url}, Read: &read})
}

func (l testLookout) warnings() string { return strings.Join(l.current().Warnings, "\n") }
