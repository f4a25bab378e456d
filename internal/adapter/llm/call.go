package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"krawl/internal/platform/timeutil"
)

const (
	maxRetries   = 3
	firstBackoff = 250 * time.Millisecond
	// maxRetryAfter is the longest Retry-After that is obeyed. A report can be
	// written without the model, so a longer wait is a failure.
	maxRetryAfter = time.Minute
	// shortPromptTokens is a length that fits every window.
	shortPromptTokens = 200
	// probeMaxTokens limits the answer to probeOverflow's request, which is not read.
	probeMaxTokens = 16
)

// The values of Reply.Unusable.
const (
	reasonDeclined      = "the model declined to answer, or its server's content filter did"
	reasonOnlyReasoning = "the model spent all of its output tokens on reasoning; choose a model that reasons less"
	reasonAlwaysEmpty   = "the model's replies were empty, however it was asked; check that --llm-model is a chat model"
)

// call is one prompt's requests. It adjusts the dialect until the server accepts the request and the model answers.
type call struct {
	client  *Client
	prompt  Prompt
	dialect dialect
	// completed holds the requests that were paid for, by their bodies, so that none is sent again.
	completed map[string]completion
	// limitRejected is set once the server may have rejected the token limit, which is then not raised again.
	limitRejected bool
	retries       int
	// inputTokens and outputTokens add up all of its requests.
	inputTokens, outputTokens int
}

// run returns a reply whose InputTokens and OutputTokens are not yet set.
func (c *call) run(ctx context.Context) (Reply, error) {
	for {
		answer, err := c.complete(ctx)
		if errors.Is(err, errOverflow) {
			return Reply{Overflow: true}, nil
		}
		if err != nil {
			return Reply{}, err
		}
		reply, final := c.toReply(answer)
		if final {
			reply.PromptTokens = answer.inputTokens
			return reply, nil
		}
	}
}

var errOverflow = errors.New("the prompt is too long")

// complete sends the request until it brings a completion, adjusting the dialect or waiting as each error requires.
func (c *call) complete(ctx context.Context) (completion, error) {
	for {
		answer, err := c.send(ctx)
		serverErr, ok := errors.AsType[*serverError](err)
		if !ok {
			return answer, err
		}
		if c.adjustDialect(serverErr) {
			continue
		}
		if serverErr.isOverflow() {
			return completion{}, errOverflow
		}
		if serverErr.isInvalidRequest() && Tokens(c.prompt.User) > shortPromptTokens {
			return completion{}, c.probeOverflow(ctx, serverErr)
		}
		if err := c.waitToRetry(ctx, serverErr); err != nil {
			return completion{}, err
		}
	}
}

// send makes the request in the current dialect, unless the same request has been completed already.
func (c *call) send(ctx context.Context) (completion, error) {
	body, err := json.Marshal(c.dialect.request(c.prompt))
	if err != nil {
		return completion{}, fmt.Errorf("encoding the prompt's schema: %w", err)
	}
	answer, ok := c.completed[string(body)]
	if ok {
		return answer, nil
	}
	answer, err = c.client.post(ctx, body)
	c.inputTokens += answer.inputTokens
	c.outputTokens += answer.outputTokens
	if err != nil {
		return completion{}, err
	}
	c.completed[string(body)] = answer
	return answer, nil
}

// toReply returns the reply that a completion makes. If another dialect may do better, it changes to that instead,
// and final is false.
func (c *call) toReply(answer completion) (reply Reply, final bool) {
	if wasTruncated(c.prompt, answer.inputTokens) {
		return Reply{Overflow: true}, true
	}
	if answer.declined {
		return Reply{Unusable: reasonDeclined}, true
	}
	text := stripReasoning(answer.content)
	// A short answer that reached the limit spent the rest on reasoning, which not every server reports.
	isShort := Tokens(text) < c.prompt.MaxTokens/2
	if answer.reachedLimit && isShort && !answer.isPadded() {
		if !c.limitRejected && c.dialect.raiseReasoningTokens() {
			return Reply{}, false
		}
		return Reply{Unusable: reasonOnlyReasoning}, true
	}
	if answer.isBlank() {
		if c.dialect.avoidEmptyReply(c.prompt) {
			return Reply{}, false
		}
		return Reply{Unusable: reasonAlwaysEmpty}, true
	}
	return Reply{Text: text, Cut: answer.reachedLimit}, true
}

// adjustDialect changes the dialect in response to an error, and reports whether it did.
func (c *call) adjustDialect(serverErr *serverError) bool {
	isOverflow := serverErr.isOverflow()
	if !isOverflow && c.dialect.dropRejectedField(serverErr, c.prompt) {
		return true
	}
	if !isOverflow && !serverErr.isInvalidRequest() {
		return false
	}
	// The allowance for reasoning may have taken the token limit over the server's maximum, or over the window.
	if c.prompt.MaxTokens == 0 || !c.dialect.lowerReasoningTokens() {
		return false
	}
	c.limitRejected = true
	return true
}

// probeOverflow diagnoses an error whose wording is unknown, by sending the same request with a short prompt.
// If that succeeds, the length was the cause, and it returns errOverflow. Otherwise it returns the new error.
// An error that was diagnosed so before needs no probe.
func (c *call) probeOverflow(ctx context.Context, serverErr *serverError) error {
	if known, _ := c.client.overflows.Get(c.prompt.Model); known == serverErr.wording() {
		return errOverflow
	}
	c.prompt.User = "Hello."
	c.prompt.MaxTokens = probeMaxTokens
	if _, err := c.send(ctx); err != nil {
		return err
	}
	c.client.overflows.Add(c.prompt.Model, serverErr.wording())
	return errOverflow
}

// waitToRetry returns nil when it is time to send the request again, and serverErr if a retry is of no use.
func (c *call) waitToRetry(ctx context.Context, serverErr *serverError) error {
	if !serverErr.retryable || c.retries == maxRetries || serverErr.retryAfter > maxRetryAfter {
		return serverErr
	}
	wait := serverErr.retryAfter
	if wait == noRetryAfter {
		wait = firstBackoff << c.retries
	}
	deadline, ok := ctx.Deadline()
	if ok && time.Until(deadline) < wait {
		return serverErr
	}
	c.retries++
	return timeutil.Sleep(ctx, wait)
}
