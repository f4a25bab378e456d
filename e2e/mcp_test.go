package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// agent is the SDK's client.
type agent struct {
	t        *testing.T
	session  *mcp.ClientSession
	progress output
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return client.Transport.RoundTrip(r)
}

func overHTTP(a *api) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: a.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(a.key)}}
}

func overStdio(a *api) mcp.Transport {
	path, err := binary()
	must(a.t, err)
	return &mcp.CommandTransport{Command: exec.Command(path, "mcp", "--server", a.url, "--api-key", a.key)}
}

func connect(t *testing.T, transport mcp.Transport) *agent {
	a := &agent{t: t}
	var err error
	a.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
			_, _ = a.progress.Write([]byte(note.Params.Message + "\n"))
		},
	}).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { _ = a.session.Close() })
	return a
}

// use calls a tool, and returns its text and its structured content.
func (a *agent) use(tool string, fails bool, pairs ...any) (string, []byte) {
	a.t.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(object(pairs...))}
	params.SetProgressToken(tool)
	answer, err := a.session.CallTool(a.t.Context(), params)
	must(a.t, err)
	text := answer.Content[0].(*mcp.TextContent).Text
	if answer.IsError != fails {
		a.t.Fatalf("%s: isError is %v: %s", tool, answer.IsError, text)
	}
	structured, err := json.Marshal(answer.StructuredContent)
	must(a.t, err)
	return text, structured
}

func (a *agent) refused(words, tool string, pairs ...any) {
	a.t.Helper()
	text, _ := a.use(tool, true, pairs...)
	contains(a.t, text, words)
}

func TestMCPTools(t *testing.T) {
	t.Parallel()
	for name, transport := range map[string]func(*api) mcp.Transport{"http": overHTTP, "stdio": overStdio} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, site := start(t), newSite(t, pricing("$20"))
			acme := s.as("acme")
			a, stranger := connect(t, transport(acme)), connect(t, transport(s.as("stranger")))
			var names []string
			for tool, err := range a.session.Tools(t.Context(), nil) {
				must(t, err)
				names = append(names, tool.Name)
			}
			same(t, "tools", slices.Sorted(slices.Values(names)), "create_lookout", "get_changes", "get_result", "get_task", "list_lookouts", "research", "start_research")

			report, structured := a.use("research", false, "query", question)
			contains(t, report, fact+" [1]")
			acme.checkCitations(decode[result](t, structured))
			eventually(t, "progress is told", func() bool { return strings.Contains(a.progress.String(), "Searched docs") })

			_, structured = a.use("start_research", false, "query", question, "mode", "quick")
			_, structured = a.use("get_task", false, "task_id", decode[task](t, structured).ID, "wait", patience.Seconds())
			done := decode[task](t, structured)
			report, _ = a.use("get_result", false, "result_id", done.ResultID)
			contains(t, report, fact)

			_, structured = a.use("create_lookout", false, "query", pricingQuery, "urls", []string{site.URL}, "schedule", "hourly")
			made := decode[lookout](t, structured)
			w := watcher{acme, "/lookouts/" + made.ID, made}
			w.ended(w.runs()[0].ID)
			site.show(pricing("$25"))
			w.look()
			listed, _ := a.use("list_lookouts", false)
			changes, _ := a.use("get_changes", false, "lookout_id", made.ID)
			contains(t, listed+changes, made.ID, `"old":"$20","new":"$25"`)

			a.refused("no_evidence", "research", "query", "Who composed the zorbulant quartet?")
			a.refused("query", "research")
			a.refused("qurey", "research", "qurey", question)
			a.refused("notify: it must be one of", "create_lookout", "query", question, "notify", "some")
			a.refused("limit", "list_lookouts", "limit", 201)
			stranger.refused("not_found", "get_task", "task_id", done.ID)
			stranger.refused("not_found", "get_result", "result_id", done.ResultID)
			stranger.refused("not_found", "get_changes", "lookout_id", made.ID)
		})
	}
}

func TestMCPHasTheSameKeysAndLimits(t *testing.T) {
	t.Parallel()
	s := prepare(t, "--rate-limit", "30")
	s.freeze(s.now())
	s.boot()
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	const accept = "application/json, text/event-stream"
	s.do("POST /mcp", list, "Accept", accept, "Origin", "https://evil.example").refused(http.StatusForbidden)
	contains(t, s.do("POST /mcp", list, "Accept", accept).is(http.StatusOK).body, `"required":["query"]`, `"enum":["all","changes"]`, "The question")

	acme := s.as("acme")
	s.do("POST /mcp", list, "Accept", accept).refused(http.StatusUnauthorized)
	acme.do("POST /mcp", "["+list+"]", "Accept", accept).refused(http.StatusBadRequest, "one message")
	contains(t, s.krawl("mcp", "--server", s.url).stderr.String(), "--api-key")
	a := connect(t, overStdio(acme))
	for range 30 {
		acme.do("GET /tasks", "")
	}
	a.refused("rate_limited", "list_lookouts")
	s.clock.advance(patience)
	a.use("list_lookouts", false)
}

func TestMCPResearchOutlivesAStop(t *testing.T) {
	t.Parallel()
	s, page := start(t), newGate(t)
	a := connect(t, overHTTP(&s.api))
	go func() {
		<-page.visited
		s.cancel()
		page.open()
	}()
	answer, err := a.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "research", Arguments: json.RawMessage(object("query", question, "urls", []string{page.URL}))})
	must(t, err)
	s.boot()
	only := s.tasks()[0]
	equal(t, "status", s.ended(only.ID).Status, "completed")
	if answer.IsError { // unless the run was quicker than the stop
		contains(t, answer.Content[0].(*mcp.TextContent).Text, only.ID)
	}
}
