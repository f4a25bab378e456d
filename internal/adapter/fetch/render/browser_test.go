//go:build browser

package render_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"krawl/internal/adapter/fetch/render"
	"krawl/internal/platform/netguard"
)

func TestBrowserOutlivesAPageThatHangs(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<html><p>Hello</p><script>"+r.FormValue("script")+"</script>")
	}))
	defer site.Close()
	guard := &netguard.Guard{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}
	browser := render.New(render.Config{NoSandbox: true, Timeout: 4 * time.Second}, guard.Transport(1), "Test")
	defer browser.Close()
	read := func(query, waitFor string) (*render.Page, error) {
		allow := func(context.Context, string) error { return nil }
		request := render.Request{URL: site.URL + query, WaitFor: waitFor, MaxBytes: 1 << 20, Allow: allow}
		return browser.Render(t.Context(), request)
	}

	if _, err := read("?script=while(true){}", ""); !strings.Contains(fmt.Sprint(err), "did not finish") {
		t.Errorf("a page that hangs gave %v", err)
	}
	if _, err := read("", "#never"); !strings.Contains(fmt.Sprint(err), "wait_for") {
		t.Errorf("a part that never comes gave %v", err)
	}
	if page, err := read("", ""); err != nil || !strings.Contains(page.HTML, "<p>Hello</p>") {
		t.Errorf("the next page gave %v, %v", page, err)
	}
}
