package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// as makes a key for an account, and returns a client that sends it.
func (s *server) as(account string) *api {
	s.t.Helper()
	c := s.krawl("keys", "create", "--db", s.db, "--account", account)
	if c.code != 0 {
		s.t.Fatal(c.stderr.String())
	}
	return &api{t: s.t, url: s.url, key: strings.TrimSuffix(c.stdout.String(), "\n")}
}

func TestKeysWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	s, hook := start(t, "--webhook-secret", "the default account's own secret"), newReceiver(t)
	early := s.submit("query", question)
	first, acme := s.as("default"), s.as("acme")
	equal(t, "a key's form", strings.HasPrefix(acme.key, "krawl_live_") && len(acme.key) > 50 && !strings.ContainsAny(acme.key, " \n"), true)
	s.do("GET /tasks", "").refused(http.StatusUnauthorized)
	equal(t, "what was there before", first.tasks()[0].ID, early.ID)
	lacks(t, acme.ask(hook.URL).Secret, "default")

	listed := s.krawl("keys", "list", "--db", s.db).stdout.String()
	contains(t, listed, "acme", "default")
	lacks(t, listed+s.stderr.String()+storedBytes(t, s.db), acme.key)

	id := decode[[]task](t, []byte(s.krawl("keys", "list", "--db", s.db, "--account", "acme", "--json").stdout.String()))[0].ID
	for which, revoked := range map[string]*api{id: acme, first.key: first} {
		revoked.get("/tasks")
		equal(t, "exit code", s.krawl("keys", "revoke", which, "--db", s.db).code, 0)
		revoked.do("GET /tasks", "").refused(http.StatusUnauthorized)
	}
	s.boot()
	s.do("GET /tasks", "").refused(http.StatusUnauthorized)
	contains(t, s.krawl("keys", "revoke", "unknown", "--db", s.db).stderr.String(), "krawl keys list")
	contains(t, s.krawl("keys", "create", "--db", s.db, "--account", "a b").stderr.String(), "letters")
	contains(t, s.krawl("keys", "list", "--db", filepath.Join(s.docs, "typo.db")).stderr.String(), "does not exist")
}

// freeze stops a server's clock, except for advances. Call it before the server starts.
func (s *server) freeze(at time.Time) {
	s.now = func() time.Time { return at.Add(time.Duration(s.clock.ahead.Load())) }
}

func TestRateLimitIsPerAccount(t *testing.T) {
	t.Parallel()
	s := prepare(t, "--rate-limit", "3")
	s.freeze(time.Unix(1_800_000_000, 0))
	s.boot()
	busy, sameAccount, calm := s.as("busy"), s.as("busy"), s.as("calm")
	for used := 1; used <= 3; used++ {
		h := busy.get("/tasks").header
		same(t, "headers", []string{h.Get("X-RateLimit-Limit"), h.Get("X-RateLimit-Remaining"), h.Get("X-RateLimit-Reset")},
			"3", strconv.Itoa(3-used), strconv.Itoa(1_800_000_000+20*used))
	}
	over := sameAccount.do("POST /research/async", object("query", question))
	equal(t, "code", over.refused(http.StatusTooManyRequests).Code, "rate_limited")
	same(t, "headers", []string{over.header.Get("Retry-After"), over.header.Get("X-RateLimit-Remaining")}, "20", "0")
	contains(t, over.body, `"retry_after":20`)
	calm.get("/tasks")
	busy.get("/health")
	s.clock.advance(20 * time.Second)
	equal(t, "tasks", len(busy.tasks()), 0)
}

func TestWrongKeysAreLimited(t *testing.T) {
	t.Parallel()
	s := prepare(t, "--api-key", "short")
	s.freeze(time.Now())
	s.boot()
	for i := range 20 {
		s.do("GET /tasks", "", "X-API-Key", fmt.Sprint("guess", i)).refused(http.StatusUnauthorized)
	}
	s.do("GET /tasks", "", "X-API-Key", "guess").refused(http.StatusTooManyRequests, "wrong API keys")
	s.as("acme").get("/tasks")
	s.do("GET /tasks", "", "X-API-Key", "short").is(http.StatusOK)
}

func TestBacklogDelaysOnlyItsOwner(t *testing.T) {
	t.Parallel()
	s := start(t, "--workers", "0", "--queue-limit", "5000")
	hog, other := s.as("hog"), s.as("other")
	items := `{"items":[` + strings.Repeat(object("query", question)+",", 99) + object("query", question) + `]}`
	for range 50 {
		hog.do("POST /research/batch", items).is(http.StatusAccepted)
	}
	equal(t, "one more of its own", hog.submit("query", question).Error, "server_busy")
	single := other.submit("query", question)
	s.boot("--workers", "1")
	other.url = s.url
	equal(t, "status", other.ended(single.ID).Status, "completed")
	if ahead := countRows(t, s.db, "runs WHERE started_at < (SELECT started_at FROM runs WHERE account = 'other')"); ahead > 10 {
		t.Errorf("%d tasks went before it", ahead)
	}
}
