package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestBadRequestsAreNamedAndNothingIsStored(t *testing.T) {
	t.Parallel()
	s := prepare(t)
	s.network.point("intranet.example", "10.1.2.3")
	s.network.point("public.example", "93.184.216.34")
	s.boot()
	const hook = "https://public.example/hook"
	with := func(pairs ...any) string {
		return object(append([]any{"query", question, "webhook_url", hook}, pairs...)...)
	}
	hooked := func(url string) string { return object("query", question, "webhook_url", url) }
	for _, c := range []struct {
		body     string
		status   int
		location string
		words    string
	}{
		{"", 400, "", "no body"},
		{`{"query": "a"`, 400, "", "JSON"},
		{"{\"query\": \"caf\xe9\"}", 400, "", "UTF-8"},
		{object("query", strings.Repeat("a", 1<<20)), 413, "", "1 MiB"},
		{`[]`, 422, "body", "object"},
		{`{}`, 422, "body.query", "required"},
		{`{"query": 7}`, 422, "body.query", "string"},
		{`{"query": " \t\u00a0"}`, 422, "body.query", "blank"},
		{`{"query": "a\u0000"}`, 422, "body.query", "NUL"},
		{object("query", strings.Repeat("ñ", 2001)), 422, "body.query", "2,000"},
		{with("webhook", hook), 422, "body.webhook", "unknown"},
		{with("mode", "slow"), 422, "body.mode", "quick"},
		{with("depth", 101), 422, "body.depth", "100"},
		{with("breadth", 0), 422, "body.breadth", "10"},
		{with("depth_levels", 6), 422, "body.depth_levels", "5"},
		{with("sources", []string{"library"}), 422, "body.sources[0]", "docs"},
		{with("metadata", "text"), 422, "body.metadata", "object"},
		{with("metadata", json.RawMessage(object("k", strings.Repeat("v", 4096)))), 422, "body.metadata", "4 KiB"},
		{with("urls", slices.Repeat([]string{hook}, 101)), 422, "body.urls", "100"},
		{with("urls", []string{hook, "file:///etc/hosts"}), 422, "body.urls[1]", "https://"},
		{with("urls", []string{"http://127.0.0.1/"}), 422, "body.urls[0]", "--fetch-allow"},
		{hooked("ftp://public.example/"), 422, "body.webhook_url", "https://"},
		{hooked("http://public.example/"), 422, "body.webhook_url", "plain HTTP"},
		{hooked("https://127.0.0.1/"), 422, "body.webhook_url", "--webhook-allow"},
		{hooked("https://intranet.example/"), 422, "body.webhook_url", "--webhook-allow"}, // D9
	} {
		p := s.do("POST /research/async", c.body).refused(c.status, c.words)
		if c.location != "" && (len(p.Errors) == 0 || p.Errors[0].Location != c.location) {
			t.Errorf("%.80s: got errors %v, want one at %s", c.body, p.Errors, c.location)
		}
	}
	equal(t, "tasks", len(s.tasks()), 0)
	equal(t, "endpoints", len(as[page[endpoint]](s.get("/webhooks/endpoints")).Items), 0)
	equal(t, "connections", len(s.network.dials()), 0)
}

func TestValuesAtTheLimitsPass(t *testing.T) {
	t.Parallel()
	s := start(t, "--workers", "0")
	s.submit("query", strings.Repeat("😀", 2000), "urls", slices.Repeat([]string{"http://127.0.0.1:1/"}, 100),
		"metadata", json.RawMessage(object("k", strings.Repeat("v", 4096-len(`{"k":""}`)))),
		"depth", 100, "breadth", 10, "depth_levels", 5, "webhook_url", "https://not-there-yet.example/hook")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object("query", "¿Qué?"))
	must(t, err)
	for _, body := range []string{utf16, "\ufeff" + object("query", "¿Qué?")} {
		equal(t, "query", as[task](s.do("POST /research/async", body).is(http.StatusAccepted)).Query, "¿Qué?")
	}
}

func TestUnknownThings(t *testing.T) {
	t.Parallel()
	s := start(t)
	for _, id := range []string{"0191e2b0-0000-7000-8000-000000000000", "nonsense", "%00", "%ff"} {
		for _, route := range []string{"GET /tasks/", "GET /results/", "GET /webhooks/endpoints/", "GET /webhooks/deliveries/"} {
			s.do(route+id, "").refused(http.StatusNotFound)
		}
	}
	s.do("GET /nowhere", "").refused(http.StatusNotFound, "route")
	s.do("GET /research/async", "").refused(http.StatusMethodNotAllowed, "POST")
}

func TestOpenServerRefusesForeignPages(t *testing.T) {
	t.Parallel()
	s := start(t)
	body := object("query", question)
	s.do("POST /research/async", body, "Origin", "https://other.example").refused(http.StatusForbidden, "Origin")
	s.do("POST /research/async", body, "Origin", "null").refused(http.StatusForbidden, "Origin")
	s.do("GET /tasks", "", "Host", "rebound.example").refused(http.StatusForbidden, "Host")
	equal(t, "tasks", len(s.tasks()), 0)
	s.do("POST /research/async", body, "Origin", s.url).is(http.StatusAccepted)
	s.do("GET /tasks", "", "Host", "localhost:8080").is(http.StatusOK)
}

func TestAPIKey(t *testing.T) {
	t.Parallel()
	const key = "a-key-that-must-stay-secret"
	s := prepare(t)
	s.env = map[string]string{"KRAWL_API_KEY": key + "\r"}
	s.boot()
	for _, given := range []string{"", "wrong"} {
		p := s.do("GET /tasks", "", "X-API-Key", given).refused(http.StatusUnauthorized)
		equal(t, "detail", p.Detail, "Invalid or missing API key")
	}
	s.do("GET /tasks", "", "X-API-Key", key, "Host", "krawl.example").is(http.StatusOK)
	s.do("GET /tasks", "", "Authorization", "Bearer "+key).is(http.StatusOK)
	equal(t, "health", fieldsOf(t, s.get("/health").body), "status version")
	lacks(t, s.stdout.String()+s.stderr.String(), key)

	s.env = nil
	s.boot()
	s.do("GET /tasks", "").refused(http.StatusUnauthorized)
}
