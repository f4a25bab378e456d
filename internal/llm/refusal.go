package llm

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"krawl/internal/chrono"
)

// refusal is a request that brought no completion. Servers shape their errors
// differently, so the body is only searched. It is never shown: it can echo the key.
type refusal struct {
	reason string
	status int
	body   string // in lower case
	retry  bool
	wait   time.Duration // negative if the server did not say
}

func (r *refusal) Error() string { return r.reason }

func refusalOf(resp *http.Response, body []byte) *refusal {
	r := &refusal{status: resp.StatusCode, body: strings.ToLower(string(body)), wait: retryAfter(resp.Header)}
	advice := ""
	switch status := resp.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		advice = "; check --llm-key"
	case status == http.StatusNotFound:
		advice = "; check the model's name and --llm-url"
	case status/100 == 3:
		advice = ", a redirect, which is not followed; check --llm-url"
	case r.mentions("insufficient_quota"):
		advice = "; the account's quota is used up"
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests || status >= 500:
		r.retry = resp.Header.Get("X-Should-Retry") != "false"
	case r.mentions("model"):
		advice = "; check the model's name"
	}
	r.reason = fmt.Sprintf("the model's server answered %d%s", resp.StatusCode, advice)
	return r
}

// overflow knows the common wordings, which saves finding out by a trial.
func (r *refusal) overflow() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.mentions("context_length_exceeded", "exceed_context_size", "context length",
		"context size", "context window", "maximum model length", "prompt is too long", "prompt too long", "request too large",
		"input is too long", "input token count", "`inputs` tokens", "`inputs` must have less")
}

// invalid reports whether the server blames the request's content.
func (r *refusal) invalid() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
}

func (r *refusal) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.body, phrase) })
}

func retryAfter(header http.Header) time.Duration {
	if ms, err := strconv.ParseUint(header.Get("Retry-After-Ms"), 10, 32); err == nil {
		return time.Duration(ms) * time.Millisecond
	}
	if wait, ok := chrono.RetryAfter(header.Get("Retry-After"), time.Now()); ok {
		return wait
	}
	return -1
}
