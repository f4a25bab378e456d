package e2e

import (
	"fmt"
	"testing"
)

func plansPage(teamSupport string) string {
	return "<title>Plans</title><h2>Basic plan</h2><p>Support is by email only.</p>" +
		"<h2>Team plan</h2><p>" + teamSupport + "</p>"
}

func TestConfidenceIsTheSameEverywhere(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.env = map[string]string{"KRAWL_SERVER": s.url}
	hook := newReceiver(t)

	accepted := s.submitWithWebhook(hook.URL)
	event := hook.next()
	assertEqual(t, "the event's", event.Confidence, "high")
	assertEqual(t, "the result's", s.getResult(event.ResultID).Confidence, "high")
	assertEqual(t, "the task's", s.waitForTask(accepted.ID).Confidence, "high")
	assertEqual(t, "the list's", s.listTasks()[0].Confidence, "high")

	user := newDashboardUser(s)
	assertContains(t, user.open("/").body, "high confidence")
	assertContains(t, user.open("/ui/results/"+event.ResultID).body, "high confidence")
	mustMatch(t, s.cliOutput("tasks", "get", accepted.ID), `Confidence: +high`)
	mustMatch(t, s.cliOutput("tasks"), `completed +high`)
	report := connectMCP(t, mcpOverHTTP(s.apiClient)).callTool("get_result", "result_id", event.ResultID)
	assertContains(t, report.text, "Confidence is high")
	assertEqual(t, "the tool's", decodeJSON[result](t, report.structured).Confidence, "high")
}

func TestARepeatedSentenceIsCitedWhereItChanged(t *testing.T) {
	t.Parallel()
	const sentence = "Support is by email only."
	s := startServer(t)
	page := newSite(t, plansPage("Calls are answered within 2 hours."))
	l := s.watchURLs("What support is there?", page.URL)
	page.serve(plansPage(sentence))
	_, r := l.run()

	assertEqual(t, "confidence", r.Confidence, "")
	assertEqual(t, "first claim", r.Claims[0].Text, sentence)
	assertList(t, "context", r.Claims[0].Context, "Plans", "Team plan")
	s.assertCitations(r)

	path := fmt.Sprintf("/ui/results/%s/sources/%d?claim=0", r.ID, r.Claims[0].Citations[0].Source)
	mustMatch(t, newDashboardUser(s).open(path).body, `Team plan\s+<mark[^>]*>`+sentence)
}
