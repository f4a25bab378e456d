package api

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"krawl/internal/engine/research"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/sse"
	"krawl/internal/service/delivery"
	"krawl/internal/service/run"
)

// The data of a task's server-sent events.
type (
	sessionData struct {
		SessionID        string `json:"session_id"`
		delivery.Binding        // only for the call that made the task
	}
	planData struct {
		Queries []string `json:"queries"`
		Sources []string `json:"sources"`
	}
	queryData struct {
		Query string `json:"query"`
		Tool  string `json:"tool"`
	}
	sourceData struct {
		URL   secret.URL `json:"url"`
		Title string     `json:"title"`
		Tool  string     `json:"tool"`
	}
	chunkData struct {
		Text string `json:"text"`
	}
	errorData struct {
		Error  string `json:"error"`
		Detail string `json:"detail"`
	}
	doneData struct{}
)

const streamDescription = "Each event's name, id and decoded data make a `StreamEvent`."

func (s *server) streamRoutes() {
	handle(s, operation{
		id:          "stream-research",
		pattern:     "POST /research",
		summary:     "Start a task, and follow it as server-sent events",
		idempotent:  true,
		example:     `{"query": "How is a webhook signed?", "mode": "quick"}`,
		produces:    []string{"text/event-stream"},
		description: streamDescription,
	}, s.streamResearch)

	handle(s, operation{
		id:          "stream-task",
		pattern:     "GET /tasks/{id}/events",
		summary:     "Follow a task as server-sent events",
		produces:    []string{"text/event-stream"},
		description: streamDescription,
	}, s.streamTask)
}

func (s *server) streamResearch(
	ctx context.Context, account string, in *jsonBody[run.TaskRequest],
) (*huma.StreamResponse, error) {
	task, err := s.Tasks.Submit(ctx, account, in.Body)
	if err != nil {
		return nil, err
	}
	logStarted(ctx, "run_id", task.ID)
	return s.stream(account, task, 0), nil
}

type streamTaskInput struct {
	ID          string `path:"id"`
	LastEventID int    `header:"Last-Event-ID" minimum:"0" doc:"Leave out the events up to this one."`
}

func (s *server) streamTask(ctx context.Context, account string, in *streamTaskInput) (*huma.StreamResponse, error) {
	task, err := s.Tasks.Get(ctx, account, in.ID)
	if err != nil {
		return nil, err
	}
	return s.stream(account, run.Accepted{Task: task}, in.LastEventID), nil
}

// stream sends a task's events from what is stored, so they are the same, under the same ids, on any node and at
// any time. The task does not depend on the stream.
func (s *server) stream(account string, task run.Accepted, lastEventID int) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(h huma.Context) {
		ctx, release := sse.Hold(h.Context(), s.Stopping)
		defer release()
		if task.Busy() {
			h.SetHeader("Retry-After", retrySoon)
		}
		_, w := humago.Unwrap(h)
		events := sse.Open(w, lastEventID)
		defer events.Close()

		events.Send("session", sessionData{SessionID: task.ID, Binding: task.Binding})
		err := s.sendTaskEvents(ctx, events, account, task.ID)
		if err != nil && ctx.Err() == nil {
			s.Log.Warn("a stream ended early", "request_id", infoOf(ctx).id, "error", err)
		}
	}}
}

func (s *server) sendTaskEvents(ctx context.Context, events *sse.Stream, account, id string) error {
	task, err := s.Tasks.Follow(ctx, account, id, func(step research.Step) { sendStep(events, step) })
	if err != nil {
		return err
	}
	if task.ResultID == nil {
		events.Send("error", errorData{Error: *task.Error, Detail: *task.Detail})
		events.Send("done", doneData{})
		return nil
	}
	result, err := s.Tasks.Result(ctx, account, *task.ResultID)
	if err != nil {
		return err
	}
	for paragraph := range strings.SplitAfterSeq(result.Markdown, "\n\n") {
		events.Send("report_chunk", chunkData{Text: paragraph})
	}
	events.Send("result", result)
	events.Send("done", doneData{})
	return nil
}

func sendStep(events *sse.Stream, step research.Step) {
	switch {
	case step.Kind == research.StepPlan:
		events.Send("plan", planData{Queries: nonNil(step.Queries), Sources: nonNil(step.Sources)})
	case step.Kind == research.StepSearch:
		events.Send("query", queryData{Query: step.Query, Tool: step.Tool})
	case step.Kind == research.StepRead && step.Error == "":
		events.Send("source", sourceData{URL: step.URL, Title: step.Title, Tool: step.Tool})
	}
}

// nonNil has an empty list encoded as [], and not as null.
func nonNil(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}
