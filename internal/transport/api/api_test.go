package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/service/account"
)

// Each of these requests is rejected before a service is called, so the server has none.
func TestRejectedRequests(t *testing.T) {
	s := newServer(Services{Log: slog.New(slog.DiscardHandler)})
	handler := chain(s.mux, limitBody, s.logRequests, readBody, s.rejectUnknownRoutes, s.rejectUnknownParameters)
	tests := []struct {
		route, body      string
		status           int
		location, detail string
	}{
		{route: "GET /nowhere", status: 404, detail: "no such route"},
		{route: "PUT /lookouts", status: 405, detail: "use GET or POST"},
		{route: "POST /lookouts", status: 400, detail: "no body"},
		{route: "POST /lookouts", body: `{"query"`, status: 400, detail: "not valid JSON"},
		{route: "POST /lookouts", body: "{\"query\": \"caf\xe9\"}", status: 400, detail: "UTF-8"},
		{route: "POST /lookouts", body: "{\"query\":\"caf\xe9\"}", status: 400, detail: "UTF-8"},
		{route: "POST /lookouts", body: strings.Repeat(" ", maxBodyBytes+1), status: 413, detail: "1 MiB"},
		{route: "POST /research/async", body: `{}`, status: 422, location: "body.query", detail: "required"},
		{
			route: "POST /lookouts", body: `{"query": "q", "Watch": ""}`,
			status: 422, location: "body.Watch", detail: "unknown",
		},
		{
			route: "POST /lookouts", body: `{"query": "q", "depth": 5.0}`,
			status: 422, location: "body", detail: ": depth must be a small whole number",
		},
		{
			route: "PATCH /lookouts/1", body: `{"webhook_format": "fax"}`,
			status: 422, location: "body.webhook_format", detail: "krawl, slack",
		},
		{
			route: "POST /research/batch", body: `{"items": [{"query": "q"}, {}]}`,
			status: 422, location: "body.items[1].query", detail: "required",
		},
		{
			route: "POST /webhooks/endpoints/1/replay", body: `{"since": "1h"}`,
			status: 422, location: "body.since", detail: "2025-01-15T",
		},
		{route: "GET /tasks/1?wait=30s", status: 422, location: "query.wait", detail: "plain number"},
		{route: "GET /tasks?limit=all", status: 422, location: "query.limit", detail: "plain number"},
		{route: "GET /tasks?staus=failed", status: 422, location: "query.staus", detail: "status"},
		{route: "GET /account?a=1", status: 422, location: "query.a", detail: "takes none"},
		{route: "GET /tasks?limit=1;offset=2", status: 422, location: "query", detail: "cannot be read"},
	}
	for _, test := range tests {
		t.Run(fmt.Sprintf("%s %.40q", test.route, test.body), func(t *testing.T) {
			method, target, _ := strings.Cut(test.route, " ")
			request := httptest.NewRequest(method, target, strings.NewReader(test.body))
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, request)

			var got problem
			if err := json.Unmarshal(response.Body.Bytes(), &got); err != nil {
				t.Fatal(err)
			}
			var location string
			if len(got.Errors) > 0 {
				location = got.Errors[0].Location
			}
			if response.Code != test.status || location != test.location || !strings.Contains(got.Detail, test.detail) {
				t.Errorf("got %d %s", response.Code, response.Body)
			}
		})
	}
}

func TestProblemFor(t *testing.T) {
	tests := []struct {
		name       string
		err        error
		ctxCause   error // ends the request's context
		status     int
		retryAfter string
		logged     bool
	}{
		{name: "invalid", err: apierr.Invalid("urls[1]", "it is bad"), status: 422},
		{name: "wrapped", err: fmt.Errorf("loading: %w", apierr.NotFound("task")), status: 404},
		{name: "limited", err: apierr.Limited(apierr.KindTooSoon, time.Minute, "Wait."), status: 429, retryAfter: "60"},
		{name: "bad key", err: account.ErrBadKey, status: 401},
		{name: "key revoked during a read", err: context.Canceled, ctxCause: account.ErrBadKey, status: 401},
		{name: "client gone", err: errors.New("interrupted"), ctxCause: context.Canceled, status: 499},
		{name: "the server's fault", err: errors.New("private text"), status: 500, logged: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var log bytes.Buffer
			s := &server{Services: Services{Log: slog.New(slog.NewTextHandler(&log, nil))}}
			ctx, cancel := context.WithCancelCause(context.WithValue(t.Context(), requestInfoKey{}, &requestInfo{}))
			defer cancel(nil)
			if test.ctxCause != nil {
				cancel(test.ctxCause)
			}
			got := s.problemFor(ctx, test.err)
			if got.status != test.status || got.header.Get("Retry-After") != test.retryAfter {
				t.Errorf("got %d with %v", got.status, got.header)
			}
			if (log.Len() > 0) != test.logged || strings.Contains(got.Detail, "private") {
				t.Errorf("responded %q, and logged %q", got.Detail, &log)
			}
		})
	}
}

func TestAPanicIsA500WithItsRequestID(t *testing.T) {
	var log bytes.Buffer
	s := &server{Services: Services{Log: slog.New(slog.NewTextHandler(&log, nil))}}
	handler := s.logRequests(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("a bug") }))
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/tasks?token=private", nil))

	if response.Code != http.StatusInternalServerError {
		t.Errorf("got status %d", response.Code)
	}
	id := response.Header().Get("X-Request-Id")
	if strings.Count(log.String(), "request_id="+id) != 2 || strings.Contains(log.String(), "private") {
		t.Errorf("the log should have the panic and the request, but not its query:\n%s", &log)
	}
}

func TestForeignHeader(t *testing.T) {
	tests := []struct {
		host, origin string
		want         string
		foreignToMCP bool
	}{
		{host: "localhost:8080"},
		{host: "LOCALHOST"},
		{host: "127.0.0.1:8080", origin: "http://127.0.0.1:8080"},
		{host: "[::1]:8080"},
		{host: "localhost.example", want: "Host"},
		{host: "krawl.example", origin: "https://krawl.example", want: "Host"},
		{host: "localhost:8080", origin: "https://localhost:8080", want: "Origin"},
		{host: "localhost:8080", origin: "http://localhost:9000", want: "Origin", foreignToMCP: true},
		{host: "localhost:8080", origin: "null", want: "Origin", foreignToMCP: true},
	}
	for _, test := range tests {
		request := &http.Request{Host: test.host, Header: http.Header{"Origin": {test.origin}}}
		if got := foreignHeader(request); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
		if got := hasForeignOrigin(request); got != test.foreignToMCP {
			t.Errorf("%+v: got %t for MCP", test, got)
		}
	}
}

func TestFeedLookoutID(t *testing.T) {
	for target, want := range map[string]string{
		"/lookouts/1/feed?token=t": "1",
		"/lookouts/1/feed/rotate":  "",
		"/lookouts/1%2Ffeed":       "",
		"/tasks/1/feed":            "",
	} {
		if got := feedLookoutID(httptest.NewRequest(http.MethodGet, target, nil)); got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func TestCanonicalJSON(t *testing.T) {
	for body, want := range map[string]string{
		`{ "b": [1, 2], "a": null }`:  `{"a":null,"b":[1,2]}`,
		`{"n": 12345678901234567890}`: `{"n":12345678901234567890}`,
		`not JSON`:                    `not JSON`,
		``:                            ``,
	} {
		if got := string(canonicalJSON([]byte(body))); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}
