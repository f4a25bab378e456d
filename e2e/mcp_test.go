package e2e

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPToolsWorkOverEachTransport(t *testing.T) {
	t.Parallel()
	for name, transport := range mcpTransports {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testMCPTools(t, transport)
		})
	}
}

func testMCPTools(t *testing.T, transport func(*apiClient) mcp.Transport) {
	s := startServer(t)
	acme := s.clientFor("acme")
	agent := connectMCP(t, transport(acme))
	var names []string
	for tool, err := range agent.session.Tools(timeoutContext(t), nil) {
		must(t, err)
		names = append(names, tool.Name)
	}
	assertList(t, "tools", sorted(names),
		"create_lookout", "delete_lookout", "follow_up", "get_changes", "get_result", "get_task", "get_values",
		"import_lookouts", "list_collections", "list_lookouts", "pause_lookout", "preview_lookout", "read_source",
		"research", "resume_lookout", "run_lookout", "start_research")

	report := agent.callTool("research", "query", question)
	assertContains(t, report.text, fact+" [1]")
	acme.assertCitations(decodeJSON[result](t, report.structured))
	waitUntil(t, "progress is reported", func() bool {
		return strings.Contains(agent.progress.String(), "Searched docs")
	})

	started := agent.callTool("start_research", "query", question, "mode", "quick")
	ended := agent.waitForTask(decodeJSON[task](t, started.structured).ID)
	assertContains(t, agent.callTool("get_result", "result_id", ended.ResultID).text, fact)

	page := newSite(t, pricingPage("$20"))
	created := agent.callTool("create_lookout", "query", pricingQuery, "urls", []string{page.URL}, "schedule", "hourly")
	l := testLookout{lookout: decodeJSON[lookout](t, created.structured), api: acme}
	l.waitForLatestRun()
	page.serve(pricingPage("$25"))
	l.run()
	assertContains(t, agent.callTool("list_lookouts").text, l.ID)
	assertContains(t, agent.callTool("get_changes", "lookout_id", l.ID).text, `"old":"$20","new":"$25"`)
	assertContains(t, agent.callTool("get_values", "lookout_id", l.ID).text, `"number":25`)
	assertContains(t, agent.callTool("preview_lookout", "urls", []string{page.URL}).text, "costs $25")
	assertContains(t, agent.callTool("import_lookouts", "text", page.URL+"/other").text, page.URL+"/other")

	assertContains(t, agent.toolError("research", "query", unanswerable), "no_evidence")
	assertContains(t, agent.toolError("research"), "query")
	assertContains(t, agent.toolError("research", "qurey", question), "qurey")
	assertContains(t, agent.toolError("create_lookout", "query", question, "notify", "some"), "notify", "one of")
	assertContains(t, agent.toolError("list_lookouts", "limit", 201), "limit")

	stranger := connectMCP(t, transport(s.clientFor("stranger")))
	assertContains(t, stranger.toolError("get_task", "task_id", ended.ID), "not_found")
	assertContains(t, stranger.toolError("get_result", "result_id", ended.ResultID), "not_found")
	assertContains(t, stranger.toolError("get_changes", "lookout_id", l.ID), "not_found")
}

func TestMCPArgumentOfTheWrongTypeGetsAnErrorCode(t *testing.T) {
	t.Parallel()
	agent := connectMCP(t, mcpOverHTTP(startServer(t).apiClient))
	assertContains(t, agent.toolError("get_task", "task_id", 7), "invalid_request: ")
}

func TestMCPHasTheSameKeysAndLimitsAsTheAPI(t *testing.T) {
	t.Parallel()
	s := newServer(t, "--rate-limit", "30")
	s.clock.freeze(time.Now())
	s.start()
	foreign := s.request("POST /mcp", mcpListTools, "Accept", mcpAccept, "Origin", "https://evil.example")
	foreign.wantError(http.StatusForbidden)
	tools := s.request("POST /mcp", mcpListTools, "Accept", mcpAccept).wantStatus(http.StatusOK)
	assertContains(t, tools.body, `"required":["query"]`, `"enum":["all","changes"]`, "The question")

	acme := s.clientFor("acme")
	s.request("POST /mcp", mcpListTools, "Accept", mcpAccept).wantError(http.StatusUnauthorized)
	acme.request("POST /mcp", "["+mcpListTools+"]", "Accept", mcpAccept).wantError(http.StatusBadRequest, "one message")
	assertContains(t, s.cliError("mcp", "--server", s.url), "--api-key")

	agent := connectMCP(t, mcpOverStdio(acme))
	for range 30 {
		acme.request("GET /tasks", nil)
	}
	assertContains(t, agent.toolError("list_lookouts"), "rate_limited")
	s.clock.advance(time.Minute)
	agent.callTool("list_lookouts")
}

func TestMCPRefusesAForeignOriginEvenWithAKey(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	acme := s.clientFor("acme")
	listTools := func(caller *apiClient, origin string) response {
		return caller.request("POST /mcp", mcpListTools, "Accept", mcpAccept, "Host", "krawl.example", "Origin", origin)
	}
	for _, origin := range []string{"https://evil.example", "null", "https://krawl.example:8443"} {
		p := listTools(acme, origin).wantError(http.StatusForbidden, "Origin")
		assertEqual(t, "code for "+origin, p.Code, "foreign_origin")
		listTools(s.apiClient, origin).wantError(http.StatusForbidden, "Origin")
	}
	listTools(acme, "https://krawl.example").wantStatus(http.StatusOK)
	listTools(acme, "").wantStatus(http.StatusOK)
	acme.request("GET /tasks", nil, "Origin", "https://other.example").wantStatus(http.StatusOK)
}

func TestMCPResearchSurvivesARestart(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newBlockedSite(t)
	agent := connectMCP(t, mcpOverHTTP(s.apiClient))
	interrupt := s.interrupt
	go func() {
		<-page.targets
		interrupt()
		page.unblock()
	}()
	answer := agent.tryTool("research", "query", question, "urls", []string{page.URL})

	s.restart()
	id := s.listTasks()[0].ID
	assertEqual(t, "status", s.waitForTask(id).Status, "completed")
	if answer.isError { // it is not if the task ended before the server stopped
		assertContains(t, answer.text, id)
	}
}

func TestMCPResearchReturnsItsTaskWhenTheWaitEnds(t *testing.T) {
	t.Parallel()
	for name, transport := range mcpTransports {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startServer(t)
			page := newBlockedSite(t)
			agent := connectMCP(t, transport(s.apiClient))
			answer := agent.tryTool("research", "query", question, "urls", []string{page.URL}, "wait", 0.1)
			assertEqual(t, "isError", answer.isError, true)
			id := decodeJSON[task](t, answer.structured).ID
			assertEqual(t, "the task", id, s.listTasks()[0].ID)
			assertContains(t, answer.text, "still_running: ", id, "get_task", "get_result")

			page.unblock()
			assertContains(t, agent.callTool("get_result", "result_id", agent.waitForTask(id).ResultID).text, fact)
		})
	}
}

func TestMCPWaitFlagSetsTheDefaultWait(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "0", "--mcp-wait", "10ms")
	call := s.openToolCall(jsonObject("name", "research", "arguments", taskRequest{Query: question}))
	call.waitForLine("still_running")
}

// A client that is offered notices of changed tools keeps a request open for them, which would delay a stop.
func TestMCPDoesNotOfferToolListNotifications(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	options := &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}}
	sdkClient := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	session, err := sdkClient.Connect(t.Context(), mcpOverHTTP(s.apiClient), nil)
	must(t, err)
	defer session.Close()

	assertEqual(t, "listChanged", session.InitializeResult().Capabilities.Tools.ListChanged, false)
	s.stop()
	assertEqual(t, "exit code", s.exitCode, 0)
}

func TestAgentCanWorkAloneThroughMCP(t *testing.T) {
	t.Parallel()
	s := startWithTickets(t)
	agent := connectMCP(t, mcpOverHTTP(s.apiClient))
	assertContains(t, agent.callTool("list_collections").text, `"town"`, `"notes"`)
	first := agent.callTool("research", "query", museumQuestion)
	session := mustMatch(t, first.text, `session_id is (\S+)\.`)[0]
	second := agent.callTool("follow_up", "session_id", session, "query", ticketQuestion)
	r := decodeJSON[result](t, second.structured)
	assertEqual(t, "the follow-up", r.Claims[0].Text, museumTicket)
	source := agent.callTool("read_source", "result_id", r.ID, "n", 1, "offset", *r.Claims[0].Citations[0].Start)
	assertContains(t, source.text, `"text":"`+museumTicket, `"next_offset":null`)

	l := s.createLookout(lookoutRequest{Query: question})
	agent.waitForTask(decodeJSON[lookoutRun](t, agent.callTool("run_lookout", "lookout_id", l.ID).structured).RunID)
	assertEqual(t, "runs", len(l.runs()), 2)
	agent.callTool("pause_lookout", "lookout_id", l.ID)
	assertTrue(t, "it is paused", !l.current().Active)
	agent.callTool("resume_lookout", "lookout_id", l.ID)
	assertTrue(t, "it is active", l.current().Active)
	agent.callTool("delete_lookout", "lookout_id", l.ID)
	assertEqual(t, "lookouts", len(s.listLookouts()), 0)
}
