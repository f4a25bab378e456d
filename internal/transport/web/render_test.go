package web

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/account"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

var testNow = time.Date(2025, time.January, 15, 12, 0, 0, 0, time.UTC)

// testServer has no services, so it can only render.
var testServer = newServer(Services{
	Sources: func(string) []string { return []string{"docs"} },
	Clock:   func() time.Time { return testNow },
	Log:     slog.New(slog.DiscardHandler),
})

func newTestRequest(t *testing.T, target string) (*request, *httptest.ResponseRecorder) {
	t.Helper()
	response := httptest.NewRecorder()
	r := testServer.newRequest(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil))
	r.account = account.Default
	return r, response
}

func renderPage(t *testing.T, p page) string {
	t.Helper()
	r, response := newTestRequest(t, "/")
	if err := r.render(p); err != nil {
		t.Fatal(err)
	}
	return response.Body.String()
}

func listOf[T any](items ...T) list[T] { return list[T]{Items: items, Newest: "?", Older: "?before=1"} }

// A template finds a misspelt field only when it runs, so each is run here.
func TestEveryPageRendersAndEscapes(t *testing.T) {
	const text = "<script>"
	at := timeutil.At(testNow)
	task := run.Task{Query: text, Status: run.Failed, Error: new("no_evidence"), Detail: new(text), CreatedAt: at}
	steps := []research.Step{{Kind: research.StepSearch, Query: text}}
	result := run.Result{Query: text, Report: report.Report{Sources: []report.Source{{N: 1, Title: text}}}}
	l := lookout.Lookout{NextRun: at, LastError: new("timeout")}
	l.Query = text
	l.URLs = []string{"https://example.com"}
	l.WebhookURL = "https://example.com/hook"
	history := listOf(lookout.RunWithChanges{
		LookoutRun: run.LookoutRun{Summary: new(text), ResultID: new("1")},
		Changes:    []change.Change{{OldQuote: "It was 8", Old: "8", NewQuote: text}},
		More:       1,
	})
	endpoint := endpointWithChart{
		Endpoint: delivery.Endpoint{Name: new(text), Enabled: true, RotatingUntil: at},
		Chart:    newChart([]delivery.Stat{{Status: delivery.Delivered}}),
	}
	sent := delivery.Delivery{Event: text, Attempts: []delivery.Attempt{{At: at}}}

	r, _ := newTestRequest(t, "/")
	all := r.templates
	pages := []page{
		{Template: all.deliveries, Data: deliveriesView{list: listOf(sent), Statuses: []delivery.Status{delivery.Failed}}},
		{Template: all.delivery, Data: deliveryView{Delivery: sent, Others: []delivery.Endpoint{endpoint.Endpoint}}},
		{Template: all.endpoint, Data: endpointView{endpointWithChart: endpoint, Deliveries: listOf(sent)}},
		r.endpointFormPage(endpointForm{Name: text}),
		{Template: all.endpoints, Data: endpointsView{list: listOf(endpoint)}},
		{Template: all.home, Data: homeView{Tasks: listOf(task)}},
		{Template: all.lookout, Data: lookoutView{Lookout: l, Timeline: history}},
		r.lookoutFormPage(l.Spec),
		{Template: all.lookouts, Data: lookoutsView{List: listOf(l)}},
		{Template: all.problem, Data: text},
		{Template: all.result, Data: resultView{Result: result, Steps: steps}},
		r.signInPage(text),
		{Template: all.source, Data: sourceView{Result: result, Claim: text, Spans: mark("a "+text, text)}},
		{Template: all.task, Data: taskView{Task: task, Steps: steps}},
	}
	for i, p := range pages {
		body := renderPage(t, p)
		if strings.Contains(body, text) || !strings.Contains(body, "&lt;script&gt;") {
			t.Errorf("page %d does not show its text as text:\n%s", i, body)
		}
	}

	files, err := fs.Glob(pageFiles, "pages/*.html")
	if err != nil {
		t.Fatal(err)
	}
	const shared = 2 // layout.html and parts.html
	if len(pages) != len(files)-shared || len(pages) != reflect.TypeFor[templates]().NumField() {
		t.Errorf("%d pages were rendered, of the files %v", len(pages), files)
	}
}

func TestALowReportIsMarked(t *testing.T) {
	r, _ := newTestRequest(t, "/")
	task := run.Task{Status: run.Completed, Confidence: report.Low}
	result := run.Result{Report: report.Report{Confidence: report.Low}}
	for _, p := range []page{
		{Template: r.templates.home, Data: homeView{Tasks: listOf(task)}},
		{Template: r.templates.result, Data: resultView{Result: result}},
	} {
		if body := renderPage(t, p); !strings.Contains(body, `<span class="confidence low">low confidence</span>`) {
			t.Error(body)
		}
	}
}

func TestFail(t *testing.T) {
	tests := []struct {
		name       string
		err        error
		clientGone bool
		status     int
		shown      string
		logged     bool
	}{
		{name: "no account", err: account.ErrBadKey, status: 303, shown: "/ui/signin?next=%2Fui%2Flookouts"},
		{name: "invalid", err: apierr.Invalid("urls[2]", "it is bad."), status: 422, shown: "Pages: it is bad.<"},
		{name: "unlabelled", err: apierr.Invalid("watch", "it is bad"), status: 422, shown: "watch: it is bad.<"},
		{name: "client gone", err: errors.New("interrupted"), clientGone: true, status: 499},
		{name: "the server's fault", err: errors.New("private text"), status: 500, shown: "the cause", logged: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var log bytes.Buffer
			r, response := newTestRequest(t, "/ui/lookouts")
			r.server = &server{Services: Services{Log: slog.New(slog.NewTextHandler(&log, nil))}, templates: r.templates}
			ctx, cancel := context.WithCancel(r.ctx)
			defer cancel()
			r.ctx = ctx
			if test.clientGone {
				cancel()
			}
			r.fail(test.err)

			body := response.Body.String()
			if response.Code != test.status || !strings.Contains(body, test.shown) || strings.Contains(body, "private") {
				t.Errorf("got %d:\n%s", response.Code, body)
			}
			if (log.Len() > 0) != test.logged {
				t.Errorf("logged %q", &log)
			}
		})
	}
}

func TestListLinks(t *testing.T) {
	tests := []struct {
		target        string
		hasMore       bool
		newest, older string
	}{
		{target: "/"},
		{target: "/?did=save", hasMore: true, older: "?before=b"},
		{target: "/?status=failed&before=c", hasMore: true, newest: "?status=failed", older: "?before=b&status=failed"},
		{target: "/?before=c", newest: "?"},
	}
	for _, test := range tests {
		r, _ := newTestRequest(t, test.target)
		items := store.Page[string]{Items: []string{"a", "b"}, HasMore: test.hasMore}
		got := newList(r, items, func(id string) string { return id })
		if got.Newest != test.newest || got.Older != test.older {
			t.Errorf("%s: got %q and %q", test.target, got.Newest, got.Older)
		}
	}
}

func TestRelativeTime(t *testing.T) {
	for offset, want := range map[time.Duration]string{
		-time.Second:       "just now",
		time.Second:        "within a minute",
		-time.Minute:       "1 minute ago",
		100 * time.Second:  "in 2 minutes",
		-47 * time.Hour:    "47 hours ago",
		2 * timeutil.Day:   "in 2 days",
		-14 * timeutil.Day: "1 Jan 2025",
	} {
		if got := relativeTime(testNow.Add(offset), testNow); got != want {
			t.Errorf("%s: got %q, want %q", offset, got, want)
		}
	}
}

func TestChart(t *testing.T) {
	got := newChart([]delivery.Stat{
		{Status: delivery.Delivered, Attempts: 1},
		{Status: delivery.Delivered, Attempts: 2, SlowestMS: 100},
		{Status: delivery.Failed, Attempts: 2, SlowestMS: 60_000},
	})
	want := []bar{
		{X: 234, Y: 24, Height: minBarHeight, Kind: "delivered"},
		{X: 228, Y: 12, Height: 20, Kind: "retried"},
		{X: 222, Y: 0, Height: chartHeight, Kind: "failed"},
	}
	for i, b := range got.Bars {
		b.Stat = delivery.Stat{}
		if b != want[i] {
			t.Errorf("bar %d: got %+v, want %+v", i, b, want[i])
		}
	}
	if got.Delivered != 2 {
		t.Errorf("got %d delivered, want 2", got.Delivered)
	}
}
