package llm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"krawl/internal/platform/timeutil"
)

// noRetryAfter is serverError.retryAfter when the server did not say how long to wait.
const noRetryAfter time.Duration = -1

// serverError is a request that brought no completion, but may succeed later or in another dialect.
// Servers shape their errors differently, so the body is only searched. It is never shown: it can echo the key.
type serverError struct {
	message    string
	status     int    // zero if the server could not be reached
	body       string // in lower case
	retryable  bool
	retryAfter time.Duration
}

func (e *serverError) Error() string { return e.message }

// numbered matches a word with a digit, such as a count of tokens or a request's id.
var numbered = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// wording is the same for errors that differ only in their numbers.
func (e *serverError) wording() [sha256.Size]byte {
	return sha256.Sum256(fmt.Append(nil, e.status, numbered.ReplaceAllString(e.body, "")))
}

// newUnreachableError leaves out the cause, because that quotes the server's address.
func newUnreachableError() *serverError {
	return &serverError{
		message:    "the model's server could not be reached; check --llm-url",
		retryable:  true,
		retryAfter: noRetryAfter,
	}
}

func newStatusError(status int, header http.Header, body []byte) *serverError {
	e := &serverError{status: status, body: strings.ToLower(string(body)), retryAfter: parseRetryAfter(header)}
	advice := ""
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		advice = "; check --llm-key"
	case status == http.StatusNotFound:
		advice = "; check the model's name and --llm-url"
	case status/100 == 3:
		advice = ", a redirect, which is not followed; check --llm-url"
	case status == http.StatusPaymentRequired || e.mentions("insufficient_quota"):
		advice = "; the account's quota is used up"
	case isTransient(status):
		e.retryable = header.Get("X-Should-Retry") != "false"
	case e.mentions("model"):
		advice = "; check the model's name"
	}
	e.message = fmt.Sprintf("the model's server answered %d%s", status, advice)
	return e
}

func isTransient(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return status >= http.StatusInternalServerError
}

// embeddedStatus returns the status of an error inside a 200: its code, or else that of a failed upstream.
func embeddedStatus(detail json.RawMessage) int {
	var parsed struct {
		Code json.Number `json:"code"`
	}
	err := json.Unmarshal(detail, &parsed)
	if err != nil {
		return http.StatusBadGateway
	}
	status, err := strconv.Atoi(parsed.Code.String())
	if err != nil || status < 400 || status > 599 {
		return http.StatusBadGateway
	}
	return status
}

// overflowPhrases are the common wordings of a prompt that is too long. Knowing them saves a probe.
var overflowPhrases = []string{
	"context_length_exceeded", "exceed_context_size", "context length", "context size", "context window",
	"maximum model length", "prompt is too long", "prompt too long", "request too large", "input is too long",
	"input token count", "`inputs` tokens", "`inputs` must have less",
}

func (e *serverError) isOverflow() bool {
	return e.status == http.StatusRequestEntityTooLarge || e.mentions(overflowPhrases...)
}

// isInvalidRequest reports whether the server blames the request's content.
func (e *serverError) isInvalidRequest() bool {
	return e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity
}

func (e *serverError) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(e.body, phrase) })
}

func parseRetryAfter(header http.Header) time.Duration {
	ms, err := strconv.ParseUint(header.Get("Retry-After-Ms"), 10, 32)
	if err == nil {
		return time.Duration(ms) * time.Millisecond
	}
	wait, ok := timeutil.RetryAfter(header.Get("Retry-After"), time.Now())
	if !ok {
		return noRetryAfter
	}
	return wait
}
