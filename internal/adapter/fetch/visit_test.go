package fetch_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"krawl/internal/adapter/fetch"
)

// serveSite serves HTML by path, and 404 elsewhere. A body that starts with "/" is a redirect.
func serveSite(t *testing.T, pages map[string]string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, ok := pages[r.URL.Path]
		switch {
		case !ok:
			http.NotFound(w, r)
		case strings.HasPrefix(body, "/"):
			http.Redirect(w, r, body, http.StatusFound)
		default:
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, body)
		}
	})
}

func TestCookiesLastForOneRead(t *testing.T) {
	visits := 0
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			return
		}
		if _, err := r.Cookie("seen"); err != nil {
			visits++
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, "The lamp costs $5.")
	})
	reader := newReader(t)
	for range 2 {
		if _, err := reader.Read(t.Context(), url, fetch.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	if visits != 2 {
		t.Errorf("%d reads came with no cookie, want 2", visits)
	}
}

func TestMetaRefreshAndFrames(t *testing.T) {
	url := serveSite(t, map[string]string{
		"/":      `<meta http-equiv="Refresh" content="0; URL='pool'"><p>Redirecting`,
		"/pool":  `<h1>Pool</h1><iframe src="times"></iframe><iframe src="lost"></iframe>`,
		"/times": `<p>Monday is cancelled.`,
		"/loop":  `<meta http-equiv=refresh content="0;url=/again">`,
		"/again": `<meta http-equiv=refresh content="0;url=/loop">`,
	})
	page, err := newReader(t).Read(t.Context(), url, fetch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if page.URL != url+"/pool" || page.Document.Text != "Pool\n\nMonday is cancelled." {
		t.Errorf("got %q from %s", page.Document.Text, page.URL)
	}
	if len(page.MissingFrames) != 1 || page.Validators != (fetch.Validators{}) {
		t.Errorf("missing frames %v, validators %v", page.MissingFrames, page.Validators)
	}
	if _, err := newReader(t).Read(t.Context(), url+"/loop", fetch.Options{}); err == nil {
		t.Error("an endless refresh was read")
	}
}

func TestTheSameBytesAreNotParsedAgain(t *testing.T) {
	url := servePage(t, http.StatusOK, "The lamp costs $5.")
	reader := newReader(t)
	page, err := reader.Read(t.Context(), url, fetch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = reader.Read(t.Context(), url, fetch.Options{Validators: page.Validators})
	if !errors.Is(err, fetch.ErrNotModified) {
		t.Errorf("got %v", err)
	}
}

func TestWalls(t *testing.T) {
	const (
		form    = `<h1>Welcome</h1><form><input><input type=password><button>Go</button></form>`
		consent = `<h1>Hallo</h1><p>Wir und unsere Partner verwenden Cookies.<p>Ohne Werbung: 3 € im Monat.` +
			`<button>Zustimmen</button>`
	)
	url := serveSite(t, map[string]string{
		"/orders":    "/gate",
		"/gate":      form,
		"/login":     form,
		"/mail":      "/sso/start",
		"/sso/start": "<h1>Welcome</h1><p>Enter your address.<button>Next</button>",
		"/news":      consent,
		"/cookies":   consent,
		"/bakery":    "<h1>Bakery</h1><p>We bake bread daily, and cakes to order.<p>We use cookies.<button>Accept</button>",
		"/error":     `{"success":false,"error":{"code":429,"message":"Slow down"}}`,
		"/healthy":   `{"status":"ok","error":null}`,
		"/partial":   `{"error":"disk full","free_bytes":0}`,
	})
	for path, want := range map[string]string{
		"/orders": "sign in", "/mail": "sign in", "/news": "consent", "/error": "Slow down",
		"/login": "", "/cookies": "", "/bakery": "", "/healthy": "", "/partial": "",
	} {
		for _, whole := range []bool{false, true} {
			_, err := newReader(t).Read(t.Context(), url+path, fetch.Options{Whole: whole})
			isRight := err == nil
			if want != "" {
				isRight = errors.Is(err, fetch.ErrBlocked) && strings.Contains(err.Error(), want)
			}
			if !isRight {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
}
