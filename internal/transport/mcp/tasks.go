package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/service/run"
)

const maxWaitSeconds = 3600

const confidenceHelp = "A confidence of high means that the report's first claim answers the question. " +
	"With low, it has only the closest passages, which may not answer: do not present them as the answer."

func (s *server) addTaskTools() {
	addTool(s, sdk.Tool{
		Name:        "research",
		Title:       "Research a question",
		Annotations: nonDestructive,
		Description: "Research a question, wait, and return a report that cites its sources. " + confidenceHelp +
			" If the research takes longer than the wait, the answer is still_running with a task id for get_task. " +
			"To go on meanwhile, use start_research.",
	}, s.research)

	addTool(s, sdk.Tool{
		Name:        "follow_up",
		Title:       "Ask a follow-up",
		Annotations: nonDestructive,
		Description: "Ask a question after an earlier one, such as \"And how much does it cost?\". " +
			"It takes its subject and its sources from the session, and answers as research does.",
	}, s.followUp)

	addTool(s, sdk.Tool{
		Name:        "start_research",
		Title:       "Start research",
		Annotations: nonDestructive,
		Description: "Start researching a question in the background, and return its task at once. " +
			"Follow it with get_task, or give a webhook_url.",
	}, s.startResearch)

	addTool(s, sdk.Tool{
		Name:        "get_task",
		Title:       "Get a task",
		Annotations: readOnly,
		Description: "Get a task's status and confidence. Once it is completed, give its result_id to get_result.",
	}, s.getTask)

	addTool(s, sdk.Tool{
		Name:        "get_result",
		Title:       "Get a report",
		Annotations: readOnly,
		Description: "Get a finished report, with its claims, their quotes and their sources. " + confidenceHelp,
	}, s.getResult)
}

type researchArguments struct {
	research.Request
	SessionID string  `json:"session_id,omitempty" doc:"An earlier task's id, which makes this a follow-up."`
	Wait      float64 `json:"wait,omitempty" doc:"Seconds to wait for the report. Many clients allow at most 50."`
}

// research starts a task and waits for its report. The task goes on if the wait ends or the caller leaves.
func (s *server) research(ctx context.Context, c call, in researchArguments) (run.Result, error) {
	waitCtx, cancel := context.WithTimeout(ctx, cmp.Or(waitDuration(in.Wait), s.ResearchWait, DefaultResearchWait))
	defer cancel()
	request := run.TaskRequest{Request: run.Request{Request: in.Request}, SessionID: in.SessionID}
	accepted, err := s.Tasks.Submit(ctx, c.account, request)
	if err != nil {
		return run.Result{}, err
	}
	c.progress.send("Started task " + accepted.ID)

	task, err := s.Tasks.Follow(waitCtx, c.account, accepted.ID, func(step research.Step) {
		c.progress.send(step.String())
	})
	unfinished := task.ID != "" && !task.Status.Final()
	if errors.Is(err, context.DeadlineExceeded) && unfinished {
		return run.Result{}, &stillRunningError{task: task}
	}
	if err != nil {
		const interrupted = "The wait was interrupted, but task %s goes on; follow it with get_task."
		return run.Result{}, toolError(fmt.Sprintf(interrupted, accepted.ID))
	}
	if task.ResultID == nil {
		return run.Result{}, taskError(task)
	}
	return s.Tasks.Result(ctx, c.account, *task.ResultID)
}

type followUpArguments struct {
	SessionID string  `json:"session_id" doc:"The task_id of an earlier report or task."`
	Query     string  `json:"query" doc:"The question."`
	Wait      float64 `json:"wait,omitempty" doc:"Seconds to wait for the report. Many clients allow at most 50."`
}

func (s *server) followUp(ctx context.Context, c call, in followUpArguments) (run.Result, error) {
	if in.SessionID == "" {
		return run.Result{}, apierr.Invalid("session_id", "it is required; use research for a first question")
	}
	return s.research(ctx, c, researchArguments{
		Request:   research.Request{Query: in.Query},
		SessionID: in.SessionID,
		Wait:      in.Wait,
	})
}

// stillRunningError is for a call whose task outlasts its wait. It is an error so that no caller takes it for a report.
type stillRunningError struct{ task run.Task }

func (e *stillRunningError) Error() string {
	return fmt.Sprintf("still_running: Task %s is %s and goes on. Do not ask again: call get_task with this task_id "+
		"and a wait of %.0f until it ends, then get_result with its result_id.",
		e.task.ID, e.task.Status, DefaultResearchWait.Seconds())
}

// taskError is for a task that has ended without a result.
func taskError(task run.Task) error { return toolError(*task.Error + ": " + *task.Detail) }

func (s *server) startResearch(ctx context.Context, c call, in run.TaskRequest) (run.Accepted, error) {
	accepted, err := s.Tasks.Submit(ctx, c.account, in)
	if err != nil {
		return run.Accepted{}, err
	}
	if accepted.Busy() {
		return run.Accepted{}, taskError(accepted.Task)
	}
	return accepted, nil
}

type getTaskArguments struct {
	TaskID string  `json:"task_id" doc:"From start_research or research."`
	Wait   float64 `json:"wait,omitempty" doc:"Seconds to wait for the task to end. Many clients allow at most 50."`
}

func (s *server) getTask(ctx context.Context, c call, in getTaskArguments) (run.Task, error) {
	ctx, cancel := context.WithTimeout(ctx, waitDuration(in.Wait))
	defer cancel()
	return s.Tasks.Wait(ctx, c.account, in.TaskID)
}

// waitDuration turns a wait argument into a duration within its bounds.
func waitDuration(seconds float64) time.Duration {
	seconds = min(max(seconds, 0), maxWaitSeconds)
	return time.Duration(seconds * float64(time.Second))
}

type getResultArguments struct {
	ResultID string `json:"result_id" doc:"From a task, or from a lookout's run."`
}

func (s *server) getResult(ctx context.Context, c call, in getResultArguments) (run.Result, error) {
	return s.Tasks.Result(ctx, c.account, in.ResultID)
}
