package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"krawl/internal/engine/report"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/sse"
	"krawl/internal/platform/store"
	"krawl/internal/service/account"
	"krawl/internal/service/run"
)

const internalError = "internal_error: Krawl failed on this call, and the server's log has the cause; " +
	"try again shortly."

var (
	readOnly       = &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	destructive    = &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)}
	nonDestructive = &sdk.ToolAnnotations{DestructiveHint: new(false)}
)

// call is one use of a tool.
type call struct {
	account  string
	progress *progress
}

// toolError is an error whose text is meant for the caller.
type toolError string

func (e toolError) Error() string { return string(e) }

// addTool adds a tool whose arguments are an In.
func addTool[In, Out any](s *server, tool sdk.Tool, handler func(context.Context, call, In) (Out, error)) {
	tool.InputSchema = schemaOf[In]()
	s.sdk.AddTool(&tool, func(ctx context.Context, request *sdk.CallToolRequest) (result *sdk.CallToolResult, _ error) {
		// The SDK runs a tool on a goroutine of its own, where a panic would end the process.
		defer func() {
			if p := recover(); p != nil {
				s.Log.Error("a tool panicked", "tool", tool.Name, "panic", p, "stack", string(debug.Stack()))
				result = errorResult(internalError)
			}
		}()
		ctx, release := s.callContext(ctx)
		defer release()

		var in In
		if err := decodeArguments(request.Params.Arguments, &in); err != nil {
			return s.resultOfError(ctx, tool.Name, err), nil
		}
		progress := startProgress(ctx, request)
		defer progress.stop()
		out, err := handler(ctx, call{account: account.FromContext(ctx), progress: progress}, in)
		if err != nil {
			return s.resultOfError(ctx, tool.Name, err), nil
		}
		return successResult(out)
	})
}

// callContext returns a context that also ends when the call's HTTP request does, or the server begins to stop.
func (s *server) callContext(ctx context.Context) (_ context.Context, release func()) {
	httpCtx := ctx.Value(httpContextKey{}).(context.Context)
	ctx, releaseRequest := sse.Hold(ctx, httpCtx)
	ctx, releaseServer := sse.Hold(ctx, s.Stopping)
	return ctx, func() {
		releaseServer()
		releaseRequest()
	}
}

func decodeArguments(arguments json.RawMessage, target any) error {
	if len(arguments) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		message := "The arguments do not fit the tool's schema: " + err.Error()
		return &apierr.Error{Kind: apierr.KindInvalid, Message: message}
	}
	return nil
}

// successResult gives out as structured content, and as text: a result's report, or else the JSON.
func successResult(out any) (*sdk.CallToolResult, error) {
	data, err := store.JSON(out)
	if err != nil {
		return nil, fmt.Errorf("encoding a tool's result: %w", err)
	}
	text := string(data)
	if result, ok := out.(run.Result); ok {
		text = reportText(result)
	}
	return &sdk.CallToolResult{Content: textContent(text), StructuredContent: json.RawMessage(data)}, nil
}

// reportText is a result's Markdown, with its confidence and its ids. That of a low report opens with the former.
func reportText(result run.Result) string {
	text := result.Markdown + "\n"
	if result.Confidence == report.High {
		text += "Confidence is high: the first claim answers the question.\n"
	}
	text += "For read_source, the result_id is " + result.ID + ".\n"
	if result.TaskID != "" {
		text += "For follow_up, the session_id is " + result.TaskID + ".\n"
	}
	return text
}

// resultOfError words an error for the caller. The text of one that is not theirs goes to the log only.
func (s *server) resultOfError(ctx context.Context, tool string, err error) *sdk.CallToolResult {
	if running, ok := errors.AsType[*stillRunningError](err); ok {
		result := errorResult(running.Error())
		result.StructuredContent = running.task
		return result
	}
	if apiErr, ok := errors.AsType[*apierr.Error](err); ok {
		return errorResult(string(apiErr.Kind) + ": " + apiErr.Error())
	}
	if toolErr, ok := errors.AsType[toolError](err); ok {
		return errorResult(toolErr.Error())
	}
	// Reads take the call's context, so they fail when the client goes. That is no fault of the server's.
	if ctx.Err() == nil {
		s.Log.Error("a tool failed", "tool", tool, "error", err)
	}
	return errorResult(internalError)
}

func errorResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: textContent(text)}
}

func textContent(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }
