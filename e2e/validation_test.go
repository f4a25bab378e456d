package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestInvalidTaskRequestsNameTheFaultAndStoreNothing(t *testing.T) {
	t.Parallel()
	const validURL = "https://public.example/hook"
	s := newServer(t)
	s.network.setHost("intranet.example", "10.1.2.3")
	s.network.setHost("public.example", "93.184.216.34")
	s.start()

	unreadable := []struct {
		body     string
		status   int
		mentions string
	}{
		{body: "", status: 400, mentions: "no body"},
		{body: `{"query": "a"`, status: 400, mentions: "JSON"},
		{body: "{\"query\": \"caf\xe9\"}", status: 400, mentions: "UTF-8"},
		{body: toJSON(taskRequest{Query: strings.Repeat("a", 1<<20)}), status: 413, mentions: "1 MiB"},
	}
	for _, test := range unreadable {
		s.request("POST /research/async", test.body).wantError(test.status, test.mentions)
	}

	with := func(field string, value any) string {
		return string(jsonObject("query", question, "webhook_url", validURL, field, value))
	}
	withWebhook := func(url string) string {
		return toJSON(taskRequest{Query: question, WebhookURL: url})
	}
	invalid := []struct {
		body     string
		at       string
		mentions string
	}{
		{body: `[]`, at: "body", mentions: "object"},
		{body: `{}`, at: "body.query", mentions: "required"},
		{body: `{"query": 7}`, at: "body.query", mentions: "string"},
		{body: `{"query": " \t\u00a0"}`, at: "body.query", mentions: "blank"},
		{body: `{"query": "a\u0000"}`, at: "body.query", mentions: "NUL"},
		{body: toJSON(taskRequest{Query: strings.Repeat("ñ", 2001)}), at: "body.query", mentions: "2,000"},
		{body: with("webhook", validURL), at: "body.webhook", mentions: "unknown"},
		{body: with("mode", "slow"), at: "body.mode", mentions: "quick"},
		{body: with("depth", 101), at: "body.depth", mentions: "100"},
		{body: with("breadth", 0), at: "body.breadth", mentions: "10"},
		{body: with("depth_levels", 6), at: "body.depth_levels", mentions: "5"},
		{body: with("sources", []string{"library"}), at: "body.sources[0]", mentions: "docs"},
		{body: with("metadata", "text"), at: "body.metadata", mentions: "object"},
		{body: with("metadata", jsonObject("k", strings.Repeat("v", 4096))), at: "body.metadata", mentions: "4 KiB"},
		{body: with("urls", slices.Repeat([]string{validURL}, 101)), at: "body.urls", mentions: "100"},
		{body: with("urls", []string{validURL, "file:///etc/hosts"}), at: "body.urls[1]", mentions: "https://"},
		{body: with("urls", []string{"http://127.0.0.1/"}), at: "body.urls[0]", mentions: "--fetch-allow"},
		{body: withWebhook("ftp://public.example/"), at: "body.webhook_url", mentions: "https://"},
		{body: withWebhook("http://public.example/"), at: "body.webhook_url", mentions: "plain HTTP"},
		{body: withWebhook("https://127.0.0.1/"), at: "body.webhook_url", mentions: "--webhook-allow"},
		{body: withWebhook("https://intranet.example/"), at: "body.webhook_url", mentions: "--webhook-allow"},
	}
	for _, test := range invalid {
		p := s.request("POST /research/async", test.body).wantInvalid(test.mentions)
		if len(p.Errors) == 0 || p.Errors[0].Location != test.at {
			t.Errorf("%.80s: got errors %v, want one at %s", test.body, p.Errors, test.at)
		}
	}

	assertEqual(t, "tasks", len(s.listTasks()), 0)
	assertEqual(t, "endpoints", len(s.listEndpoints()), 0)
	assertEqual(t, "connections", s.network.dialed.count(), 0)
}

func TestValuesAtTheLimitsAreAccepted(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "0")
	s.submit(taskRequest{
		Query:       strings.Repeat("😀", 2000),
		URLs:        slices.Repeat([]string{"http://127.0.0.1:1/"}, 100),
		Metadata:    jsonObject("k", strings.Repeat("v", 4096-len(`{"k":""}`))),
		Depth:       100,
		Breadth:     10,
		DepthLevels: 5,
		WebhookURL:  "https://not-there-yet.example/hook",
	})
	s.request("POST /research/async", jsonObject("query", question, "webhook_url", "")).wantStatus(http.StatusAccepted)
}

func TestBodiesWithAByteOrderMarkAreDecoded(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "0")
	inUTF8 := toJSON(taskRequest{Query: "¿Qué?"})
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(inUTF8)
	must(t, err)
	for _, body := range []string{inUTF16, "\ufeff" + inUTF8} {
		r := s.request("POST /research/async", body).wantStatus(http.StatusAccepted)
		assertEqual(t, "query", decodeBody[task](r).Query, "¿Qué?")
	}
}

func TestMetadataIsMeasuredWithoutItsEscapes(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	withEscapes := func(n int) string {
		return `{"query": "x", "metadata": {"a": "` + strings.Repeat(`\u00e9`, n) + `"}}`
	}
	s.request("POST /research/async", withEscapes(2044)).wantStatus(http.StatusAccepted)
	s.request("POST /research/async", withEscapes(2045)).wantInvalid("4098 bytes")
}

func TestIDsAreAcceptedInEverySpellingOfAUUID(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	older := s.submitQuestion().ID
	newer := s.submitQuestion().ID
	for _, spelling := range []string{strings.ToUpper(newer), strings.ReplaceAll(newer, "-", ""), "urn:uuid:" + newer} {
		items := decodeBody[itemPage[task]](s.get("/tasks?before=" + spelling)).Items
		if len(items) != 1 || items[0].ID != older {
			t.Errorf("before %s: got %v, want only the older task", spelling, items)
		}
	}
}

func TestCommonMistakesGetHelpfulErrors(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	id := s.submitQuestion().ID
	s.request("POST /research/async", `{"query": "x", "depth": 5.0}`).wantInvalid("depth", "whole number")
	s.request("GET /tasks/"+id+"?wait=30s", nil).wantInvalid("plain number")
	s.request("POST /webhooks/endpoints/"+id+"/replay", `{"since": "1h"}`).wantInvalid("2025-01-15T")
	s.request("POST /research/async", taskRequest{Query: "x", URLs: []string{"127.0.0.1:1/a"}}).wantInvalid("http://")

	passwordAsPort := s.request("POST /research/async", taskRequest{Query: "x", WebhookURL: "https://h:hunter2/"})
	assertNotContains(t, passwordAsPort.body, "hunter2")
}

func TestClientThatSendsALargeBodyBeforeReadingGets413(t *testing.T) {
	t.Parallel()
	const size = 8 << 20
	s := startServer(t)
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	defer conn.Close()
	must(t, conn.SetDeadline(time.Now().Add(waitTimeout)))

	const format = "POST /research/async HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
	_, err = fmt.Fprintf(conn, format, size, make([]byte, size))
	must(t, err)
	raw, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(t, err)
	defer raw.Body.Close()
	assertEqual(t, "status", raw.StatusCode, http.StatusRequestEntityTooLarge)
}

func TestUnknownIDsRoutesAndMethodsAreRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	for _, id := range []string{"0191e2b0-0000-7000-8000-000000000000", "nonsense", "%00", "%ff"} {
		for _, collection := range []string{"/tasks/", "/results/", "/webhooks/endpoints/", "/webhooks/deliveries/"} {
			s.request("GET "+collection+id, nil).wantError(http.StatusNotFound)
		}
	}
	s.request("GET /nowhere", nil).wantError(http.StatusNotFound, "route")
	s.request("GET /research/async", nil).wantError(http.StatusMethodNotAllowed, "POST")
}

func TestUnknownQueryParametersAreRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	p := s.request("GET /tasks?staus=failed&limit=1", nil).wantInvalid("staus", "status")
	assertEqual(t, "location", p.Errors[0].Location, "query.staus")
	s.request("GET /tasks?status=failed;limit=1", nil).wantInvalid("cannot be read")

	routes := []string{"POST /mcp", "GET /openapi.json"}
	for path, methods := range openAPI.Load().Paths {
		for method := range methods {
			routes = append(routes, routeFor(method, path, "x"))
		}
	}
	for _, route := range routes {
		r := s.request(route+"?typo=1", nil)
		switch route {
		case "GET /health", "GET /ready", "GET /feed":
			r.wantStatus(http.StatusOK)
		case "GET /lookouts/x/feed", "POST /billing/webhook":
			r.wantStatus(http.StatusNotFound)
		default:
			r.wantInvalid("typo")
		}
	}

	// Feed readers and links add parameters of their own.
	s.get(s.createLookout(lookoutRequest{Query: question}).FeedURL + "&reader=1")
	newDashboardUser(s).open("/ui/lookouts?utm_source=chat").wantStatus(http.StatusOK)
}
