// Package apierr describes client errors: requests that Krawl rejects, with a message
// meant for the client. Any other error is internal, and its text stays in the log.
package apierr

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Kind is the reason why a request was rejected. Its value is the API's error code.
type Kind string

// The kinds of client error.
const (
	KindInvalid      Kind = "invalid_request"
	KindNotFound     Kind = "not_found"
	KindConflict     Kind = "conflict"
	KindRateLimited  Kind = "rate_limited"
	KindQuota        Kind = "quota_exceeded"
	KindLookoutLimit Kind = "lookout_limit"
	KindStorageLimit Kind = "storage_limit"
	KindTooLarge     Kind = "too_large"
	KindUnreadable   Kind = "unreadable_body"
	KindTooSoon      Kind = "too_soon"
)

// Error is a client error. Message names the cause and the remedy.
type Error struct {
	Kind    Kind
	Field   string // the input at fault, such as "urls[2]"; for KindInvalid only
	Message string
	// RetryAfter is set for a limit: the same request may work after that many seconds.
	RetryAfter int
	// Plain, if set, is for a person at the dashboard, in place of a Message that names ids, routes or commands.
	Plain string
}

func (e *Error) Error() string {
	if e.Field != "" {
		return e.Field + ": " + e.Message
	}
	return e.Message
}

// Status returns the HTTP status for the error's kind.
func (e *Error) Status() int {
	switch e.Kind {
	case KindInvalid:
		return http.StatusUnprocessableEntity
	case KindNotFound:
		return http.StatusNotFound
	case KindConflict:
		return http.StatusConflict
	case KindTooLarge:
		return http.StatusRequestEntityTooLarge
	case KindUnreadable:
		return http.StatusBadRequest
	}
	return http.StatusTooManyRequests
}

// Invalid rejects the value of a field.
func Invalid(field, format string, args ...any) error {
	return &Error{Kind: KindInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// NotFound reports that the account has no such resource. It reads the same
// whether the id is unknown or another account's.
func NotFound(resource string) error {
	message := fmt.Sprintf("There is no %s with this id; check the id and the API key.", resource)
	return &Error{Kind: KindNotFound, Message: message}
}

// New rejects a request for any other reason.
func New(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Conflict rejects an action that the current state does not allow.
func Conflict(format string, args ...any) error {
	return &Error{Kind: KindConflict, Message: fmt.Sprintf(format, args...)}
}

// Limited rejects a request that is over a limit for now. The word retry_after in
// format becomes the wait in whole seconds, since not every transport has a field for it.
func Limited(kind Kind, wait time.Duration, format string, args ...any) error {
	seconds := max(int(math.Ceil(wait.Seconds())), 1)
	format = strings.Replace(format, "retry_after", strconv.Itoa(seconds), 1)
	return &Error{Kind: kind, RetryAfter: seconds, Message: fmt.Sprintf(format, args...)}
}

// Plainly gives a client error its Plain sentence.
func Plainly(sentence string, err error) error {
	if clientErr, ok := errors.AsType[*Error](err); ok {
		clientErr.Plain = sentence
	}
	return err
}
