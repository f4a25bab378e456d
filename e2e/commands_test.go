package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// says runs a command that must exit with code, and returns what it printed: on stdout if it worked.
func (s *server) says(code int, args ...string) string {
	s.t.Helper()
	c := s.krawl(args...)
	if c.code != code {
		s.t.Fatalf("%q exited with %d, want %d: %s", args, c.code, code, &c.stderr)
	} else if code != 0 {
		return c.stderr.String()
	}
	return c.stdout.String()
}

func TestTaskCommands(t *testing.T) {
	t.Parallel()
	s, page := start(t), newGate(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url, "KRAWL_API_KEY": s.as("acme").key, "KRAWL_SOURCES": "the server's own"}
	contains(t, s.says(0, "tasks", "create", question, "--wait"), fact+" [1]")
	contains(t, s.says(1, "tasks", "create", "zorbulant \x1b[2J quartet", "--wait"), "no_evidence")
	held := decode[task](t, []byte(s.says(0, "tasks", "create", question, "--url", page.URL, "--json")))
	contains(t, s.says(0, "tasks", "cancel", strings.ToUpper(held.ID)), "cancelled")
	contains(t, s.says(1, "tasks", "cancel", held.ID), "already ended")
	contains(t, s.says(1, "tasks", "wait", held.ID), "cancelled")
	contains(t, s.says(0, "tasks", "get", held.ID), question)

	table := s.says(0, "tasks")
	contains(t, table, "STATUS", held.ID, "failed: no_evidence", "completed")
	lacks(t, table, "\x1b")
	equal(t, "rows", strings.Count(s.says(0, "tasks", "--status", "failed"), "\n"), 2)
	equal(t, "a page", fieldsOf(t, s.says(0, "tasks", "list", "--limit", "1", "--json")), "has_more items")
	contains(t, s.says(0, "__complete", "tasks", "get", ""), held.ID+"\t"+question)

	contains(t, s.says(1, "tasks", "get", "unknown"), "no task")
	contains(t, s.says(1, "tasks", "get", ""), "needs one id")
	contains(t, s.says(1, "tasks", "lst"), "lst")
	contains(t, s.says(1, "tasks", "--status", "late"), "status")
	contains(t, s.says(1, "tasks", "--api-key", "wrong"), "--api-key")
	s.stop()
	contains(t, s.says(1, "tasks"), "cannot reach the server")
}

func TestLookoutAndDeliveryCommands(t *testing.T) {
	t.Parallel()
	s, site, hook := start(t), newSite(t, pricing("$20")), newReceiver(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url}
	id := decode[lookout](t, []byte(s.says(0, "lookouts", "create", pricingQuery, "--url", site.URL, "--schedule", "every 15m",
		"--notify", "changes", "--webhook-url", hook.URL, "--json"))).ID
	s.says(0, "tasks", "wait", decode[page[run]](t, []byte(s.says(0, "lookouts", "runs", id, "--json"))).Items[0].ID)
	site.show(pricing("$25"))
	contains(t, s.says(0, "lookouts", "run", id, "--wait"), "$20 → $25")
	equal(t, "rows", strings.Count(s.says(0, "lookouts", "runs", id, "--has-changes"), "\n"), 2)
	contains(t, s.says(0, "lookouts", "pause", id), "paused")
	contains(t, s.says(0, "lookouts"), id, "paused", "every 15m")
	contains(t, s.says(0, "lookouts", "resume", id), "active", s.url+"/lookouts/"+id+"/feed?token=")

	event := hook.next().EventID
	s.drained()
	contains(t, s.says(0, "deliveries", "--lookout-id", id), event, "delivered")
	contains(t, s.says(0, "deliveries", "get", event), `"has_changes":true`, "200")
	s.says(0, "deliveries", "replay", event)
	equal(t, "the replay", hook.next().EventID, event)
	s.says(0, "lookouts", "delete", id)
	contains(t, s.says(1, "lookouts", "get", id), "no lookout")
}

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	s, name := prepare(t), regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	var seen []string
	var visit func(path ...string)
	visit = func(path ...string) {
		help := s.says(0, append(path, "--help")...)
		contains(t, help, "Examples:\n  ")
		seen = append(seen, strings.Join(path, " "))
		for _, below := range name.FindAllStringSubmatch(help, -1) {
			visit(append(path, below[1])...)
		}
	}
	visit()
	contains(t, strings.Join(seen, ","), "lookouts runs", "completion fish", "keys revoke")
	contains(t, s.says(0, "completion", "bash"), "__start_krawl")
	contains(t, s.says(0, "version"), "krawl 0.")
}

func TestEndpointCommandsRecoverFromA410(t *testing.T) {
	t.Parallel()
	s, hook := start(t), newReceiver(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url}
	hook.answer(http.StatusGone)
	id := s.register("url", hook.URL).ID
	contains(t, s.says(0, "endpoints", "test", id), "Queued event")
	s.attempted(hook.next().EventID, 1)
	contains(t, s.says(0, "endpoints"), id, "disabled")
	contains(t, s.says(0, "endpoints", "get", id), "410")
	contains(t, s.says(0, "deliveries", "get", s.ping(id)), "krawl endpoints get "+id)
	contains(t, s.says(1, "endpoints", "replay", id), "krawl endpoints enable")

	hook.answer(http.StatusOK)
	s.clock.advance(2 * time.Hour)
	contains(t, s.says(0, "endpoints", "enable", id), "enabled")
	contains(t, s.says(0, "endpoints", "replay", id, "--since", "1h"), ": 0")
	contains(t, s.says(0, "endpoints", "replay", id), ": 2")
	s.drained()
	equal(t, "delivered", len(s.deliveries("status=delivered")), 2)
	contains(t, s.says(0, "endpoints", "disable", id), "by hand")
}
