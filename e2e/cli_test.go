package e2e

import (
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"krawl/webhook"
)

func countLines(text string) int {
	return strings.Count(text, "\n")
}

func TestTaskCommands(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.env = map[string]string{
		"KRAWL_SERVER":  s.url,
		"KRAWL_API_KEY": s.createKey("acme"),
		"KRAWL_SOURCES": "a setting of the server, which these commands must ignore",
	}
	assertContains(t, s.cliOutput("tasks", "create", question, "--wait"), fact+" [1]")
	assertContains(t, s.cliError("tasks", "create", "zorbulant \x1b[2J quartet", "--wait"), "no_evidence")

	id := decodeJSON[task](t, s.cliOutput("tasks", "create", question, "--url", newHangingSite(t).URL, "--json")).ID
	assertContains(t, s.cliOutput("tasks", "cancel", strings.ToUpper(id)), "cancelled")
	assertContains(t, s.cliError("tasks", "cancel", id), "already ended")
	assertContains(t, s.cliError("tasks", "wait", id), "cancelled")
	assertContains(t, s.cliOutput("tasks", "get", id), question)

	table := s.cliOutput("tasks")
	assertContains(t, table, "STATUS", id, "failed: no_evidence", "completed")
	assertNotContains(t, table, "\x1b")
	assertEqual(t, "lines, with the header", countLines(s.cliOutput("tasks", "--status", "failed")), 2)
	assertEqual(t, "fields", fieldNames(t, s.cliOutput("tasks", "list", "--limit", "1", "--json")), "has_more items")
	assertContains(t, s.cliOutput("__complete", "tasks", "get", ""), id+"\t"+question)

	assertContains(t, s.cliError("tasks", "get", "unknown"), "no task")
	assertContains(t, s.cliError("tasks", "get", ""), "one id")
	assertContains(t, s.cliError("tasks", "lst"), "lst")
	assertContains(t, s.cliError("tasks", "--status", "late"), "status")
	assertContains(t, s.cliError("tasks", "--api-key", "wrong"), "--api-key")
	s.stop()
	assertContains(t, s.cliError("tasks"), "cannot reach")
}

func TestLookoutAndDeliveryCommands(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url}
	page := newSite(t, pricingPage("$20"))
	hook := newReceiver(t)
	created := s.cliOutput("lookouts", "create", pricingQuery, "--url", page.URL, "--schedule", "every 15m",
		"--notify", "changes", "--webhook-url", hook.URL, "--json")
	id := decodeJSON[lookout](t, created).ID
	runs := decodeJSON[itemPage[lookoutRun]](t, s.cliOutput("lookouts", "runs", id, "--json"))
	s.cliOutput("tasks", "wait", runs.Items[0].ID)

	page.serve(pricingPage("$25"))
	assertContains(t, s.cliOutput("lookouts", "run", id, "--wait"), "$20 → $25")
	assertEqual(t, "lines, with the header", countLines(s.cliOutput("lookouts", "runs", id, "--has-changes")), 2)
	assertContains(t, s.cliOutput("lookouts", "pause", id), "paused")
	assertContains(t, s.cliOutput("lookouts"), id, "paused", "every 15m")
	assertContains(t, s.cliOutput("lookouts", "resume", id), "active", s.url+"/lookouts/"+id+"/feed?token=")

	eventID := hook.next().EventID
	s.waitForDeliveries()
	assertContains(t, s.cliOutput("deliveries", "--lookout-id", id), eventID, "delivered")
	assertContains(t, s.cliOutput("deliveries", "get", eventID), `"has_changes":true`, "200")
	s.cliOutput("deliveries", "replay", eventID)
	assertEqual(t, "the replayed event", hook.next().EventID, eventID)

	s.cliOutput("lookouts", "delete", id)
	assertContains(t, s.cliError("lookouts", "get", id), "no lookout")
}

func TestEndpointCommandsRecoverFromA410(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url}
	hook := newReceiver(t)
	hook.respondWith(http.StatusGone)
	id := s.registerURL(hook.URL).ID
	assertContains(t, s.cliOutput("endpoints", "test", id), "Queued event")
	s.waitForAttempt(hook.next().EventID, 1)
	assertContains(t, s.cliOutput("endpoints"), id, "disabled")
	assertContains(t, s.cliOutput("endpoints", "get", id), "410")
	assertContains(t, s.cliOutput("deliveries", "get", s.ping(id)), "krawl endpoints get "+id)
	assertContains(t, s.cliError("endpoints", "replay", id), "krawl endpoints enable")

	hook.respondWith(http.StatusOK)
	s.clock.advance(2 * time.Hour)
	assertContains(t, s.cliOutput("endpoints", "enable", id), "enabled")
	assertContains(t, s.cliOutput("endpoints", "replay", id, "--since", "1h"), ": 0")
	assertContains(t, s.cliOutput("endpoints", "replay", id), ": 2")
	s.waitForDeliveries()
	assertEqual(t, "delivered", len(s.listDeliveries("status=delivered")), 2)
	assertContains(t, s.cliOutput("endpoints", "disable", id), "by hand")
}

func TestCommandsWarnOfADisabledEndpoint(t *testing.T) {
	t.Parallel()
	const warning = "endpoint is disabled"
	s := startServer(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url}
	hook := newReceiver(t)
	s.updateEndpoint(s.registerURL(hook.URL).ID, "enabled", false)

	assertContains(t, s.cliOutput("tasks", "create", question, "--webhook-url", hook.URL), warning)
	assertContains(t, s.cliOutput("lookouts", "create", question, "--webhook-url", hook.URL), warning)
	waited := s.runCLIExpecting(0, "tasks", "create", question, "--webhook-url", hook.URL, "--wait")
	assertContains(t, waited.stderr.String(), warning)
}

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	subcommand := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	var checked []string
	var check func(path []string)
	check = func(path []string) {
		help := s.cliOutput(append(path, "--help")...)
		assertContains(t, help, "Examples:\n  ")
		checked = append(checked, strings.Join(path, " "))
		for _, match := range subcommand.FindAllStringSubmatch(help, -1) {
			check(append(path, match[1]))
		}
	}
	check(nil)
	assertContains(t, strings.Join(checked, ","), "lookouts runs", "completion fish", "keys revoke")
}

func TestCompletionAndVersionCommands(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	assertContains(t, s.cliOutput("completion", "bash"), "__start_krawl")
	assertContains(t, s.cliOutput("version"), "krawl ", runtime.Version())
}

func TestCommandSaysWhenItCreatesADatabase(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	first := s.runCLIExpecting(0, "keys", "create", "--db", s.db)
	assertContains(t, first.stderr.String(), "new database")
	assertEqual(t, "lines on stdout", countLines(first.stdout.String()), 1)

	second := s.runCLIExpecting(0, "keys", "create", "--db", s.db)
	assertNotContains(t, second.stderr.String(), "new database")
}

func TestResearchCommandNeedsNoServer(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	answered := s.runCLIExpecting(0, "research", question, "--docs", s.docs)
	assertContains(t, answered.stdout.String(), fact+" [1]")
	assertContains(t, answered.stderr.String(), "Searched docs", "Read docs://notes/coast/lighthouse.md")

	page := newSite(t, "<p>The Vellmar lighthouse is painted red, and is tall.</p>")
	output := s.cliOutput("research", question, "--docs", s.docs, "--url", page.URL, "--fetch-allow", "127.0.0.1",
		"--json")
	assertEqual(t, "sources", len(decodeJSON[result](t, output).Sources), 2)

	failed := s.runCLIExpecting(1, "research", unanswerable, "--docs", s.docs)
	assertEqual(t, "stdout", failed.stdout.String(), "")
	assertContains(t, failed.stderr.String(), "no_evidence")
}

func TestListenPrintsOnlyVerifiedEvents(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	listener := startCommand(t, s.cliEnv(), "listen", "--server", s.url, "--addr", "127.0.0.1:0")
	url := listener.waitForStderr(`webhook_url: (\S+)\n`)
	forger := &apiClient{t: t, url: url, skipSchemaCheck: true}
	forger.request("POST ", `{"event":"forged"}`, "X-Krawl-Signature", "t=1,v1=00").wantStatus(http.StatusUnauthorized)

	id := s.submitWithWebhook(url).ID
	firstLine := listener.waitForStdout(`^(.+)\n`)
	assertEqual(t, "task_id", decodeJSON[webhook.Event](t, firstLine).TaskID, id)
}

func TestListenNamesTheFlagThatLetsTheServerReachIt(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.start()
	assertContains(t, s.cliError("listen", "--server", s.url, "--addr", "127.0.0.1:0"), "--webhook-allow")
}
