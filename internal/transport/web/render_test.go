package web

import (
	"bytes"
	"context"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/account"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
)

var testNow = time.Date(2025, time.January, 15, 10, 0, 0, 0, time.UTC)

var testViews = parseViews(func() time.Time { return testNow })

func newTestRequest(target string) (*request, *httptest.ResponseRecorder) {
	response := httptest.NewRecorder()
	s := &server{views: testViews}
	return s.newRequest(response, httptest.NewRequest(http.MethodGet, target, nil)), response
}

func TestATemplateThatNamesNoFieldStopsTheStart(t *testing.T) {
	defer func() {
		if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), "Txet") {
			t.Errorf("got %v", err)
		}
	}()
	var v view[problemView]
	v.load(template.Must(template.New("typo").Parse(`{{if .Title}}{{.Txet}}{{end}}`)), "typo")
}

func TestPlainSentence(t *testing.T) {
	for text, want := range map[string]string{
		"it is bad":                "It is bad.",
		"https://a.example is off": "https://a.example is off.",
		"this server sends no email; start it with --smtp-url and --smtp-from": "This server sends no email. " +
			"That depends on the server's settings.",
		"more were skipped; GET /collections lists them": "More were skipped.",
		"the server's --lookout-min-interval is 1m; try \"every 1m\"": "The server's shortest interval is 1m; " +
			"try \"every 1m\".",
	} {
		if got := plainSentence(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnAmountIsDrawnAsSteps(t *testing.T) {
	series := lookout.Series{
		Unit:   new("USD"),
		Points: []lookout.Point{{At: 1000, Number: 1500}, {At: 2000, Number: 999.5}},
	}
	want := amountChart{Latest: "999.5 USD", Low: "999.5", High: "1,500", Since: 1000, Path: "M0 6.0H100.0V74.0H300"}
	if got := newAmountChart(series, 4000); got != want {
		t.Errorf("got %+v", got)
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
		{name: "invalid", err: apierr.Invalid("urls[2]", "it is bad."), status: 422, shown: "It is bad.<"},
		{name: "client gone", err: errors.New("interrupted"), clientGone: true, status: 499},
		{name: "the server's fault", err: errors.New("private text"), status: 500, shown: "the cause", logged: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var log bytes.Buffer
			r, response := newTestRequest("/ui/lookouts")
			r.server = &server{Services: Services{Log: slog.New(slog.NewTextHandler(&log, nil))}, views: r.views}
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
		{target: "/?did=save", hasMore: true, older: "/?before=b"},
		{target: "/?status=failed&before=c", hasMore: true, newest: "/?status=failed", older: "/?before=b&status=failed"},
		{target: "/?before=c", newest: "/"},
	}
	for _, test := range tests {
		r, _ := newTestRequest(test.target)
		items := store.Page[string]{Items: []string{"a", "b"}, HasMore: test.hasMore}
		got := newList(r.listing("/"), items, func(id string) string { return id }).Pager
		if got.First != test.newest || got.Next != test.older {
			t.Errorf("%s: got %q and %q", test.target, got.First, got.Next)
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
		-90 * timeutil.Day: "3 months ago",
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
