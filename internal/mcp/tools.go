package mcp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"krawl/internal/fault"
	"krawl/internal/lookout"
	"krawl/internal/research"
	"krawl/internal/store"
	"krawl/internal/task"
)

const (
	longestWait = 3600 // seconds
	itemsShown  = 20
	longestPage = 200
)

var (
	reads = &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds  = &sdk.ToolAnnotations{DestructiveHint: new(false)}
)

type taskArguments struct {
	TaskID string  `json:"task_id" doc:"From start_research."`
	Wait   float64 `json:"wait,omitempty" doc:"Hold the answer until the task ends, up to this many seconds."`
}

type resultArguments struct {
	ResultID string `json:"result_id" doc:"From a task, or from a lookout's run."`
}

type pageArguments struct {
	Limit  int    `json:"limit,omitempty" doc:"How many to return: 20 by default, up to 200."`
	Before string `json:"before,omitempty" doc:"Only those older than the one with this id."`
}

func (p pageArguments) paging() (store.Paging, error) {
	if p.Limit < 0 || p.Limit > longestPage {
		return store.Paging{}, fault.Invalid("limit", "it must be from 1 to %d", longestPage)
	}
	return store.Paging{Limit: cmp.Or(p.Limit, itemsShown), Before: p.Before}, nil
}

type changesArguments struct {
	LookoutID string `json:"lookout_id" doc:"From create_lookout or list_lookouts."`
	pageArguments
}

func (t *tools) taskTools() {
	offer(t, sdk.Tool{Name: "research", Title: "Research a question", Annotations: adds,
		Description: "Research a question, wait, and return a report that cites its sources. It can take minutes; to go on meanwhile, use start_research."},
		t.research)

	offer(t, sdk.Tool{Name: "start_research", Title: "Start research", Annotations: adds,
		Description: "Start researching a question in the background, and return its task at once. Follow it with get_task, or give a webhook_url."},
		func(ctx context.Context, c call, in task.Request) (task.Accepted, error) {
			accepted, err := t.Tasks.Submit(ctx, c.account, in)
			if err == nil && accepted.Busy() {
				err = ended(accepted.Task)
			}
			return accepted, err
		})

	offer(t, sdk.Tool{Name: "get_task", Title: "Get a task", Annotations: reads,
		Description: "Get a task's status. Once it is completed, give its result_id to get_result."},
		func(ctx context.Context, c call, in taskArguments) (task.Task, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(min(max(in.Wait, 0), longestWait)*float64(time.Second)))
			defer cancel()
			return t.Tasks.Wait(ctx, c.account, in.TaskID)
		})

	offer(t, sdk.Tool{Name: "get_result", Title: "Get a report", Annotations: reads,
		Description: "Get a finished report, with its claims, their quotes and their sources."},
		func(_ context.Context, c call, in resultArguments) (task.Result, error) {
			return t.Tasks.Result(c.account, in.ResultID)
		})
}

// research waits for a task. The task goes on if the caller leaves.
func (t *tools) research(ctx context.Context, c call, in research.Request) (task.Result, error) {
	accepted, err := t.Tasks.Submit(ctx, c.account, task.Request{Request: in})
	if err != nil {
		return task.Result{}, err
	}
	progress := sdk.ProgressNotificationParams{ProgressToken: c.Params.GetProgressToken()}
	tell := func(message string) {
		if progress.ProgressToken != nil {
			progress.Progress, progress.Message = progress.Progress+1, message
			_ = c.Session.NotifyProgress(ctx, &progress) // a caller that has gone ends ctx
		}
	}
	tell("Started task " + accepted.ID)
	final, err := t.Tasks.Follow(ctx, c.account, accepted.ID, func(step research.Step) { tell(step.String()) })
	switch {
	case err != nil:
		return task.Result{}, refusal(fmt.Sprintf("The wait was interrupted, but task %s goes on; follow it with get_task.", accepted.ID))
	case final.ResultID == nil:
		return task.Result{}, ended(final)
	}
	return t.Tasks.Result(c.account, *final.ResultID)
}

func ended(t task.Task) error { return refusal(*t.Error + ": " + *t.Detail) }

func (t *tools) lookoutTools() {
	offer(t, sdk.Tool{Name: "create_lookout", Title: "Create a lookout", Annotations: adds,
		Description: "Watch pages, or a standing question, on a schedule. Its first run starts at once and is the baseline; later runs record which facts changed."},
		func(ctx context.Context, c call, in lookout.Spec) (lookout.Saved, error) {
			return t.Lookouts.Create(ctx, c.account, in)
		})

	offer(t, sdk.Tool{Name: "list_lookouts", Title: "List lookouts", Annotations: reads,
		Description: "List the lookouts, newest first, with their schedules and latest runs."},
		func(_ context.Context, c call, in pageArguments) (page store.Page[lookout.Lookout], err error) {
			paging, err := in.paging()
			if err != nil {
				return page, err
			}
			return t.Lookouts.List(c.account, paging)
		})

	offer(t, sdk.Tool{Name: "get_changes", Title: "Get a lookout's changes", Annotations: reads,
		Description: "List the runs of a lookout that found changes, newest first, each with its first changes as old and new quotes."},
		func(_ context.Context, c call, in changesArguments) (page store.Page[lookout.Moment], err error) {
			paging, err := in.paging()
			if err != nil {
				return page, err
			}
			return t.Lookouts.History(c.account, in.LookoutID, true, paging)
		})
}
