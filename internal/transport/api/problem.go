package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/account"
)

// retrySoon is the Retry-After, in seconds, of a condition that should pass shortly.
const retrySoon = "5"

// maxFieldErrors bounds the response to a body with thousands of errors.
const maxFieldErrors = 20

// statusClientClosedRequest is nginx's status for a request whose client has gone. Only the log sees it.
const statusClientClosedRequest = 499

// problem is the body of every error.
type problem struct {
	status     int
	header     http.Header
	Detail     string       `json:"detail" doc:"The cause and the remedy."`
	Code       string       `json:"code"`
	Errors     []fieldError `json:"errors,omitempty" doc:"For invalid input."`
	RetryAfter int          `json:"retry_after,omitempty" doc:"For a 429: seconds to wait."`
}

type fieldError struct {
	Location string `json:"location" example:"body.query"`
	Message  string `json:"message"`
}

func (p *problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *problem) GetStatus() int { return p.status }

// GetHeaders implements huma.HeadersError.
func (p *problem) GetHeaders() http.Header { return p.header }

func (p *problem) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), p.header)
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(p.status)
	_ = json.NewEncoder(w).Encode(p) // it fails only for a client that has gone
}

var (
	errBadKey = &problem{
		status: http.StatusUnauthorized,
		header: http.Header{"Www-Authenticate": {"Bearer"}},
		Code:   "unauthorized",
		Detail: "Invalid or missing API key",
	}
	errClientGone = &problem{
		status: statusClientClosedRequest,
		Code:   "client_closed_request",
		Detail: "The client closed its connection before the response.",
	}
	errInternal = &problem{
		status: http.StatusInternalServerError,
		Code:   "internal_error",
		Detail: "Krawl failed on this request; the server's log has the cause, under the X-Request-Id of this answer.",
	}
)

func unreadableBody(format string, args ...any) *problem {
	return &problem{status: http.StatusBadRequest, Code: "unreadable_body", Detail: fmt.Sprintf(format, args...)}
}

func notFound(detail string) *problem {
	return &problem{status: http.StatusNotFound, Code: string(apierr.KindNotFound), Detail: detail}
}

func invalidRequest(errs ...fieldError) *problem {
	name := strings.TrimPrefix(errs[0].Location, "body.")
	message := strings.TrimSuffix(errs[0].Message, ".")
	return &problem{
		status: http.StatusUnprocessableEntity,
		Code:   string(apierr.KindInvalid),
		Detail: fmt.Sprintf("Invalid %s: %s.", name, message),
		Errors: errs[:min(len(errs), maxFieldErrors)],
	}
}

func unavailable(code, detail string) *problem {
	return &problem{
		status: http.StatusServiceUnavailable,
		header: http.Header{"Retry-After": {retrySoon}},
		Code:   code,
		Detail: detail,
	}
}

// problemFor turns a handler's error into a response. The text of one that is not the client's fault goes to
// the log only.
func (s *server) problemFor(ctx context.Context, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if apiErr, ok := errors.AsType[*apierr.Error](err); ok {
		return clientProblem(apiErr)
	}
	if errors.Is(err, account.ErrBadKey) || keyWasRevoked(ctx) {
		return errBadKey
	}
	// Reads take the request's context, so they fail when the client goes. That is no fault of the server's.
	if ctx.Err() != nil {
		return errClientGone
	}
	s.Log.Error("a request failed", "request_id", infoOf(ctx).id, "error", err)
	if store.Unavailable(err) {
		return unavailable("database_unavailable",
			"The database cannot be used right now, as when it is restarting or its disk is full; try again shortly.")
	}
	return errInternal
}

func clientProblem(err *apierr.Error) *problem {
	if err.Kind == apierr.KindInvalid {
		return invalidRequest(fieldError{Location: strings.TrimSuffix("body."+err.Field, "."), Message: err.Message})
	}
	p := &problem{status: err.Status(), Code: string(err.Kind), Detail: err.Message, RetryAfter: err.RetryAfter}
	if err.RetryAfter > 0 {
		p.header = http.Header{"Retry-After": {strconv.Itoa(err.RetryAfter)}}
	}
	return p
}
