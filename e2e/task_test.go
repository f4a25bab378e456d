package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestQuestionEndsInAWebhookAndACitedReport(t *testing.T) {
	t.Parallel()
	const (
		uuidPattern = `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`
		timePattern = `"(timestamp|created_at)":"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"`
		metadata    = `{"z":12345678901234567890,"a":["<b>"]}`
	)
	s := startServer(t)
	hook := newReceiver(t)

	request := taskRequest{Query: question, WebhookURL: hook.URL + "/in?team=7", Metadata: json.RawMessage(metadata)}
	// This is the Content-Type that curl -d sends.
	answer := s.request("POST /research/async", request, "Content-Type", "application/x-www-form-urlencoded")
	answer.wantStatus(http.StatusAccepted)
	assertEqual(t, "fields", fieldNames(t, answer.body), "confidence created_at detail error finished_at id metadata "+
		"mode query result_id session_id started_at status steps_completed task_id webhook_endpoint_id webhook_secret")
	mustMatch(t, answer.body, timePattern)
	accepted := decodeBody[task](answer)
	mustMatch(t, accepted.ID, uuidPattern)
	assertEqual(t, "task_id", accepted.TaskID, accepted.ID)
	assertEqual(t, "mode", accepted.Mode, "deep")

	event := hook.next()
	assertEqual(t, "fields", fieldNames(t, event.body),
		"confidence event event_id metadata query result_id task_id timestamp")
	assertEqual(t, "event", event.Type, "completed")
	assertEqual(t, "task_id", event.TaskID, accepted.ID)
	assertEqual(t, "target", event.target, "/in?team=7")
	assertEqual(t, "metadata", string(event.Metadata), metadata)
	mustMatch(t, event.body, timePattern)

	r := s.getResult(event.ResultID)
	assertEqual(t, "first claim", r.Claims[0].Text, fact)
	assertEqual(t, "source", r.Sources[0].URL, "docs://notes/coast/lighthouse.md")
	assertEqual(t, "result's task", r.TaskID, accepted.ID)
	s.assertCitations(r)
	assertEqual(t, "markdown", s.get("/results/"+r.ID+"?format=markdown").body, r.Markdown)
	assertContains(t, s.get("/results/"+r.ID+"?format=html").body, ":</strong> "+fact)
	s.request("GET /results/"+r.ID+"/sources/9", nil).wantError(http.StatusNotFound, "no source")
}

func TestTaskWithURLsReadsOnlyThoseURLs(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	good := newSite(t, "<p>The Vellmar lighthouse is 52 metres tall since its repair.</p>")
	bad := newFailingSite(t, http.StatusBadGateway)

	r := s.research(taskRequest{Query: question, URLs: []string{good.URL, bad.URL}})
	assertEqual(t, "sources", len(r.Sources), 1)
	assertContains(t, r.Claims[0].Text, "52 metres")
	assertContains(t, r.Failures[0].Error, "502")
	s.assertCitations(r)
}

func TestEachKindOfFailureSendsOneErrorEvent(t *testing.T) {
	t.Parallel()
	tests := []struct {
		code    string
		detail  string
		flags   []string
		request taskRequest
	}{{
		code:    "no_evidence",
		detail:  "docs",
		request: taskRequest{Query: unanswerable},
	}, {
		code:    "sources_unavailable",
		detail:  "500",
		request: taskRequest{Query: question, URLs: []string{newFailingSite(t, http.StatusInternalServerError).URL}},
	}, {
		code:    "research engine timeout",
		detail:  "--task-timeout",
		flags:   []string{"--task-timeout", "50ms"},
		request: taskRequest{Query: question, URLs: []string{newHangingSite(t).URL}},
	}, {
		code:    "server_busy",
		detail:  "--queue-limit",
		flags:   []string{"--queue-limit", "0"},
		request: taskRequest{Query: question},
	}}
	for _, test := range tests {
		t.Run(test.code, func(t *testing.T) {
			t.Parallel()
			s := startServer(t, test.flags...)
			hook := newReceiver(t)
			test.request.WebhookURL = hook.URL

			id := s.submit(test.request).ID
			s.assertEndsInErrorEvent(hook, id, "failed", test.code)
			assertContains(t, s.waitForTask(id).Detail, test.detail)
		})
	}
}

// No input is known to cause a panic, so the clock panics when the engine reads it.
func TestPanicFailsOnlyItsOwnTask(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	hook := newReceiver(t)
	var panicking atomic.Bool
	env := s.cliEnv()
	env.Clock = func() time.Time {
		if panicking.Load() && bytes.Contains(debug.Stack(), []byte("krawl/internal/engine/")) {
			panic("a fault in the engine")
		}
		return time.Now()
	}
	s.start("--workers", "0")
	id := s.submitWithWebhook(hook.URL).ID
	s.stop()

	panicking.Store(true)
	s.command = startCommand(t, env, s.serveArgs()...)
	s.waitUntilServing()
	s.assertEndsInErrorEvent(hook, id, "failed", "internal_error")

	panicking.Store(false)
	assertEqual(t, "the next task", s.waitForTask(s.submitWithWebhook(hook.URL).ID).Status, "completed")
}

func TestQueuedAndRunningTasksCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "1")
	hook := newReceiver(t)
	page := newHangingSite(t)
	running := s.submit(taskRequest{Query: question, URLs: []string{page.URL}, WebhookURL: hook.URL})
	page.waitForRequest()
	queued := s.submitWithWebhook(hook.URL)
	assertEqual(t, "after a short wait", decodeBody[task](s.get("/tasks/"+running.ID+"?wait=0.01")).Status, "running")

	for _, id := range []string{queued.ID, running.ID} {
		s.cancelTask(id)
		s.assertEndsInErrorEvent(hook, id, "cancelled", "cancelled")
		s.request("POST /tasks/"+id+"/cancel", nil).wantError(http.StatusConflict, "already ended")
	}
	assertEqual(t, "the next task", s.waitForTask(s.submitWithWebhook(hook.URL).ID).Status, "completed")
}

func TestTaskListIsPagedNewestFirst(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "0")
	assertEqual(t, "the empty list", strings.TrimSpace(s.get("/tasks").body), `{"items":[],"has_more":false}`)
	var ids []string
	for range 5 {
		ids = append(ids, s.submitQuestion().ID)
	}

	tests := []struct {
		query   string
		want    []string
		hasMore bool
	}{
		{query: "limit=2", want: []string{ids[4], ids[3]}, hasMore: true},
		{query: "limit=2&offset=3", want: []string{ids[1], ids[0]}},
		{query: "limit=1&before=" + ids[2], want: []string{ids[1]}, hasMore: true},
		{query: "status=completed"},
	}
	for _, test := range tests {
		page := decodeBody[itemPage[task]](s.get("/tasks?" + test.query))
		var got []string
		for _, item := range page.Items {
			got = append(got, item.ID)
		}
		assertList(t, test.query, got, test.want...)
		assertEqual(t, "has_more of "+test.query, page.HasMore, test.hasMore)
	}
	for _, query := range []string{"limit=201", "limit=0", "offset=-1", "before=7", "status=done"} {
		s.request("GET /tasks?"+query, nil).wantInvalid()
	}
}
