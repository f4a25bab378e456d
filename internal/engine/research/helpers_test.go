package research_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/netguard"
	_ "krawl/internal/testutil/seeded"
)

// account makes every request, unless a test says otherwise.
const account = "acme"

// files maps names to contents.
type files = map[string]string

var today = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

var handbook = files{
	"bridge.md": "# Harbour Bridge\n\nThe Harbour Bridge opened in 1932. It was designed by Mara Quill. " +
		"Seagulls are a nuisance every year.\n",
	"plans.md": "# Pricing\n\n| Plan | Price |\n|---|---|\n| Free | $0 |\n| Pro | $20 |\n\n" +
		"## Refunds\n\nYou get your money back within 30 days.\n\n" +
		"## Questions\n\nCan I export my data?\n\nYes, as CSV from the settings page.\n",
	"office.txt": "The office is in Lisbon. Our capital reserves are a point of pride. " +
		"The warranty lasts two years. Support has a telephone line.\n",
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newEngine returns an engine that searches these files, if any. To it, every host name is 127.0.0.1.
func newEngine(t testing.TB, docs files) *research.Engine {
	t.Helper()
	return newEngineWith(t, infer.Off{}, docs)
}

func newEngineWith(t testing.TB, models infer.Provider, docs files) *research.Engine {
	t.Helper()
	loopback := netip.MustParseAddr("127.0.0.1")
	guard := &netguard.Guard{
		Allow: []netip.Prefix{netip.PrefixFrom(loopback, 32)},
		Network: netguard.Network{
			Lookup: func(context.Context, string) ([]netip.Addr, error) { return []netip.Addr{loopback}, nil },
			Proxy:  func(*url.URL) (*url.URL, error) { return nil, nil },
		},
	}
	engine := &research.Engine{
		DocsAccounts: []string{account},
		Models:       models,
		Reader:       fetch.New(guard, fetch.Config{}),
		Now:          func() time.Time { return today },
	}
	if docs == nil {
		return engine
	}
	var err error
	engine.Docs, err = index.Open(index.Config{
		Folders:  []string{writeFolder(t, "notes", docs)},
		CacheDir: t.TempDir(),
		Models:   models,
		Log:      slog.New(slog.DiscardHandler),
	})
	must(t, err)
	t.Cleanup(func() { must(t, engine.Docs.Close()) })
	must(t, engine.Docs.Refresh(t.Context()))
	return engine
}

func writeFolder(t testing.TB, folderName string, docs files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), folderName)
	must(t, os.Mkdir(dir, 0o755))
	for name, text := range docs {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

// serve serves pages by name, and returns the site's URL. A page such as "-> URL" redirects.
func serve(t testing.TB, pages files) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path[1:]]
		if !ok {
			http.NotFound(w, r)
			return
		}
		if target, moved := strings.CutPrefix(page, "-> "); moved {
			http.Redirect(w, r, target, http.StatusFound)
			return
		}
		_, _ = w.Write([]byte(page))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// run returns a request's report, and its steps without the plan.
func run(t testing.TB, engine *research.Engine, req research.Request) (*report.Report, []research.Step) {
	t.Helper()
	must(t, engine.Check(t.Context(), account, &req))
	var steps []research.Step
	note := func(_ context.Context, step research.Step, _ []byte) error {
		if step.Kind != research.StepPlan {
			steps = append(steps, step)
		}
		return nil
	}
	rep, err := engine.Run(t.Context(), account, req, research.Journal{Note: note})
	must(t, err)
	return rep, steps
}

func ask(t testing.TB, engine *research.Engine, query string) *report.Report {
	t.Helper()
	rep, _ := run(t, engine, research.Request{Query: query})
	return rep
}

// wantError checks that a request ends in an error with this code, whose detail contains a text.
func wantError(t *testing.T, engine *research.Engine, req research.Request, code, detail string) {
	t.Helper()
	rep, err := engine.Run(t.Context(), account, req, research.Journal{})
	if rep != nil {
		t.Errorf("want %s, got a report:\n%s", code, rep.Markdown)
		return
	}
	got, ok := errors.AsType[*research.Error](err)
	if !ok || got.Code != code || !strings.Contains(got.Detail, detail) {
		t.Errorf("%q: got %v, want %s with %q", req.Query, err, code, detail)
	}
}
