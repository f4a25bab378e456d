package api

import (
	"context"
	"net/http"
	"time"

	"krawl/internal/platform/sse"
	"krawl/internal/platform/store"
	"krawl/internal/service/run"
)

func (s *server) taskRoutes() {
	handle(s, operation{
		id:         "start-research",
		pattern:    "POST /research/async",
		summary:    "Start a task",
		status:     http.StatusAccepted,
		idempotent: true,
		example: `{"query": "How is a webhook signed?", "webhook_url": "https://example.com/hooks/krawl",
			"metadata": {"ticket": 42}}`,
	}, s.startResearch)

	handle(s, operation{
		id:         "start-batch",
		pattern:    "POST /research/batch",
		summary:    "Start several tasks, all or none",
		status:     http.StatusAccepted,
		idempotent: true,
		example: `{"items": [{"query": "Who makes SQLite?"}, {"query": "Who makes PostgreSQL?"}],
			"webhook_url": "https://example.com/hooks/krawl"}`,
	}, s.startBatch)

	route(s, operation{
		id:      "get-batch",
		pattern: "GET /research/batch/{id}",
		summary: "Get a batch, with its counts by status",
	}, s.getBatch)

	route(s, operation{
		id:      "list-tasks",
		pattern: "GET /tasks",
		summary: "List tasks",
	}, s.listTasks)

	route(s, operation{
		id:      "get-task",
		pattern: "GET /tasks/{id}",
		summary: "Get a task, or wait for its end",
	}, s.getTask)

	route(s, operation{
		id:      "cancel-task",
		pattern: "POST /tasks/{id}/cancel",
		summary: "Stop a task",
	}, s.cancelTask)
}

// retryAfterIf returns the Retry-After of a response, which has none unless the server was busy.
func retryAfterIf(busy bool) string {
	if busy {
		return retrySoon
	}
	return ""
}

type startResearchOutput struct {
	Location   string `header:"Location"`
	RetryAfter string `header:"Retry-After" doc:"Seconds to wait, when the task failed with server_busy."`
	Body       run.Accepted
}

func (s *server) startResearch(
	ctx context.Context, account string, in *jsonBody[run.TaskRequest],
) (*startResearchOutput, error) {
	task, err := s.Tasks.Submit(ctx, account, in.Body)
	if err != nil {
		return nil, err
	}
	logStarted(ctx, "run_id", task.ID)
	return &startResearchOutput{Location: "/tasks/" + task.ID, RetryAfter: retryAfterIf(task.Busy()), Body: task}, nil
}

type startBatchOutput struct {
	RetryAfter string `header:"Retry-After" doc:"Seconds to wait, when its tasks failed with server_busy."`
	Body       run.AcceptedBatch
}

func (s *server) startBatch(
	ctx context.Context, account string, in *jsonBody[run.BatchRequest],
) (*startBatchOutput, error) {
	batch, err := s.Tasks.SubmitBatch(ctx, account, in.Body)
	if err != nil {
		return nil, err
	}
	logStarted(ctx, "batch_id", batch.ID)
	return &startBatchOutput{RetryAfter: retryAfterIf(batch.Busy()), Body: batch}, nil
}

func (s *server) getBatch(ctx context.Context, account string, in *byID) (run.Batch, error) {
	return s.Tasks.Batch(ctx, account, in.ID)
}

type listTasksInput struct {
	store.Paging
	run.Filter
}

func (s *server) listTasks(ctx context.Context, account string, in *listTasksInput) (store.Page[run.Task], error) {
	return s.Tasks.List(ctx, account, in.Filter, in.Paging)
}

type getTaskInput struct {
	ID   string  `path:"id"`
	Wait float64 `query:"wait" minimum:"0" maximum:"86400" doc:"Hold the answer until the task ends, up to this many seconds."`
}

func (s *server) getTask(ctx context.Context, account string, in *getTaskInput) (run.Task, error) {
	if in.Wait == 0 {
		return s.Tasks.Get(ctx, account, in.ID)
	}
	ctx, release := sse.Hold(ctx, s.Stopping)
	defer release()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.Wait*float64(time.Second)))
	defer cancel()
	task, err := s.Tasks.Wait(ctx, account, in.ID)
	if keyWasRevoked(ctx) {
		return run.Task{}, errBadKey
	}
	return task, err
}

func (s *server) cancelTask(ctx context.Context, account string, in *byID) (run.Task, error) {
	return s.Tasks.Cancel(ctx, account, in.ID)
}
