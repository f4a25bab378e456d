package research

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"krawl/internal/adapter/llm"
	"krawl/internal/engine/generate"
	"krawl/internal/platform/textutil"
)

// The shares of a run's remaining time that the LLM may take, so that a slow one cannot make the run time out.
const (
	planTimeShare = 0.25 // the rest is for searching, reading and writing
	// earlyWriteTimeShare is for writing when an output_schema is still to be filled in.
	earlyWriteTimeShare = 0.6
	lastJobTimeShare    = 0.9
)

// timeToFinish is kept back from the LLM whatever its share, to store its step and the report on a busy server.
const timeToFinish = 2 * time.Second

var errNoSteps = errors.New("the request's depth left no step for the LLM")

// llmDownError is about a call that got no reply.
type llmDownError struct{ reason string }

func (e *llmDownError) Error() string { return e.reason }

// completion is what came of a call to the LLM, as the journal keeps it.
type completion struct {
	Reply    llm.Reply `json:"reply"`
	Error    string    `json:"error,omitempty"`
	TimedOut bool      `json:"timed_out,omitempty"`
}

// err returns the call's error. An LLM that is only slow is not down.
func (c completion) err() error {
	if c.Error == "" {
		return nil
	}
	if c.TimedOut {
		return errors.New(c.Error)
	}
	return &llmDownError{c.Error}
}

// llmJob is a part of a run that the LLM does.
type llmJob struct {
	// timeShare is how much of the run's remaining time all of its calls may take, waits for a slot included.
	timeShare float64
	// fallback says what the run does if the job fails.
	fallback string
	work     func(context.Context, generate.Author) error
}

// runLLM is the LLM as one run uses it: each call is a step, and is paid for once.
type runLLM struct {
	client   *llm.Client
	name     string // empty for the server's own
	progress *progress
}

func (c *Collection) llm() runLLM {
	return runLLM{client: c.engine.LLM, name: c.req.Model, progress: c.progress}
}

// run does a job. jobErr is the job's own error, which it also adds to the run's failures.
// fatal is set only if the run cannot go on.
func (m runLLM) run(ctx context.Context, job llmJob) (jobErr, fatal error) {
	ask := func(callCtx context.Context, prompt llm.Prompt) (llm.Reply, error) {
		if fatal != nil || m.progress.usage.Steps >= m.progress.maxSteps {
			return llm.Reply{}, errNoSteps
		}
		prompt.Model = m.name
		c, err := m.complete(ctx, callCtx, prompt)
		if err != nil {
			fatal = err
			return llm.Reply{}, err
		}
		return c.Reply, c.err()
	}
	jobCtx, cancel := withTimeShare(ctx, job.timeShare)
	defer cancel()
	jobErr = job.work(jobCtx, generate.Author{Ask: ask, Window: m.client.Window()})
	if jobErr != nil {
		m.progress.fail(toolLLM, "", fmt.Errorf("%s: %w", job.fallback, jobErr))
	}
	return jobErr, fatal
}

// complete makes a call to the LLM within callCtx, unless an earlier attempt has. ctx is the run's, which lasts longer.
func (m runLLM) complete(ctx, callCtx context.Context, prompt llm.Prompt) (completion, error) {
	text, err := json.Marshal(prompt)
	if err != nil {
		return completion{}, fmt.Errorf("encode a prompt: %w", err)
	}
	step := Step{Kind: StepModel, Tool: toolLLM, Query: textutil.SHA256(text)}
	var c completion
	if !m.progress.journal.recall(step, &c) {
		c.Reply, err = m.client.Complete(callCtx, prompt)
		if ctx.Err() != nil {
			return completion{}, ctx.Err()
		}
		if err != nil {
			c.Error = err.Error()
			c.TimedOut = errors.Is(err, llm.ErrTimeout)
		}
	}
	step.Error = c.Error
	m.progress.usage.InputTokens += c.Reply.InputTokens
	m.progress.usage.OutputTokens += c.Reply.OutputTokens
	return c, m.progress.recordOutcome(ctx, step, c)
}

// withTimeShare returns a context that ends after a share of the time that ctx has left.
func withTimeShare(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	left := time.Until(deadline)
	reserve := min(timeToFinish, left/2)
	return context.WithTimeout(ctx, min(time.Duration(float64(left)*share), left-reserve))
}
