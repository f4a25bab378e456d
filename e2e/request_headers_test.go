package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"krawl/client"
)

const sessionToken = "0123456789abcdef-session"

func TestRequestHeadersAreSecrets(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--encryption-key", encryptionKey)
	var price atomic.Int64
	page := newSite(t, "")
	page.handle(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") != sessionToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, "<p>The Pro plan costs $%d for %s.", 20+price.Load(), r.Header.Get("X-Token"))
	})
	l := s.watchWith(page.URL, client.Reading{Headers: map[string]string{"x-token": sessionToken}})
	assertContains(t, s.get(l.path()).body, `"X-Token":"***"`)

	l.update("read", client.Reading{Headers: map[string]string{"X-Token": "***"}})
	l.update("urls", []string{page.URL + "/"})
	l.runExpecting(noChanges)
	price.Store(5)
	r := l.runExpecting("$20→$25")

	elsewhere := []string{newSite(t, fact).URL}
	s.request("PATCH "+l.path(), jsonObject("urls", elsewhere)).wantInvalid("read.headers", "X-Token")
	read := &client.Reading{Headers: map[string]string{"X-Token": sessionToken}}
	s.request("POST /lookouts", lookoutRequest{URLs: append(elsewhere, page.URL), Read: read}).wantInvalid("read.headers")

	for _, path := range []string{
		l.path(), "/lookouts", "/lookouts/export", "/results/" + r.ID, "/results/" + r.ID + "/sources/1",
	} {
		assertNotContains(t, s.get(path).body, sessionToken)
	}
	assertContains(t, s.get("/lookouts/export").body, `"headers_left_out":["X-Token"]`, "are left out")
	for _, query := range []string{"SELECT spec FROM lookouts", "SELECT request FROM runs"} {
		assertNotContains(t, fmt.Sprintf("%s", queryColumn[[]byte](t, s.db, query)), sessionToken)
	}
}

func TestRequestHeadersAreDroppedAtARedirectToAnotherOrigin(t *testing.T) {
	t.Parallel()
	assertHeadersStayHome(t, startServer(t), "never")
}

func assertHeadersStayHome(t *testing.T, s *server, render string) {
	home, other := newSite(t, ""), newSite(t, "")
	var seenAtHome, seenLater atomic.Int64
	hasHeaders := func(r *http.Request) bool { return r.Header.Get("X-Token")+r.Header.Get("Cookie") != "" }
	home.handle(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/" && hasHeaders(r):
			seenAtHome.Add(1)
			http.Redirect(w, r, other.URL, http.StatusFound)
		case hasHeaders(r):
			seenLater.Add(1)
		default:
			fmt.Fprint(w, "<html><p>"+fact)
		}
	})
	other.handle(func(w http.ResponseWriter, r *http.Request) {
		if hasHeaders(r) {
			seenLater.Add(1)
		}
		http.Redirect(w, r, home.URL+"/back", http.StatusFound)
	})
	read := &client.Reading{Render: render, Headers: map[string]string{"X-Token": sessionToken, "Cookie": "id=1"}}
	assertContains(t, s.research(taskRequest{Query: question, URLs: []string{home.URL}, Read: read}).Markdown, "47")
	assertEqual(t, "requests with headers to their origin", seenAtHome.Load(), 1)
	assertEqual(t, "requests with headers after the redirect", seenLater.Load(), 0)
}

func TestAnotherLanguageOfAPageIsNoChange(t *testing.T) {
	t.Parallel()
	page := newSite(t, "")
	page.handle(func(w http.ResponseWriter, r *http.Request) {
		versions := map[string]string{"en": "<p>It costs $5.", "de": "<p>Es kostet 6 €."}
		fmt.Fprint(w, versions[r.Header.Get("Accept-Language")])
	})
	l := startServer(t).watchWith(page.URL, client.Reading{Headers: map[string]string{"Accept-Language": "en"}})
	l.update("read", client.Reading{Headers: map[string]string{"Accept-Language": "de"}})
	assertContains(t, l.runExpecting(noChanges).Diff.Summary, "a new baseline")
}

func TestWithNoBrowserAScriptedPageSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	page := newSite(t, `<html><div id="root"></div><script src="/app.js"></script>`)
	l := startServer(t).watchURLs("", page.URL, newSite(t, fact).URL)
	l.runExpecting(unchecked)
	assertContains(t, l.warnings(), "scripts", "install Chromium")
}
