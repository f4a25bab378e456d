package fetch

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	"krawl/internal/platform/netguard"
	"krawl/internal/text/document"
	"krawl/internal/text/selector"
)

// ErrNotModified is the result of a read whose Validators still hold.
var ErrNotModified = errors.New("the page has not changed")

// ErrBlocked reports a page that was sent in place of the one asked for, such as a
// CAPTCHA or a notice that the site is busy.
var ErrBlocked = errors.New("the page is blocked")

// BlockedError is an ErrBlocked with its cause.
type BlockedError struct {
	Reason string
	// Words are what the page says, if that may be news to a person: that the site is down, for one.
	Words string

	needsScripts bool
}

func (e *BlockedError) Error() string {
	message := ErrBlocked.Error() + ": " + e.Reason
	if e.Words != "" {
		message += ": “" + e.Words + "”"
	}
	return message
}

func (e *BlockedError) Unwrap() error { return ErrBlocked }

// UnmatchedError is a selector.ErrNoMatch, with the page's bytes.
type UnmatchedError struct{ Page *Page }

func (*UnmatchedError) Error() string { return selector.ErrNoMatch.Error() }

func (*UnmatchedError) Unwrap() error { return selector.ErrNoMatch }

var (
	errRedirects = fmt.Errorf("the site redirected more than %d times", maxRedirects)
	errTimeout   = fmt.Errorf("the site did not send the whole page within %s", pageTimeout)
)

// readError keeps a cause for errors.Is and errors.As, but replaces its message, since
// those of net/http quote URLs, which may hold secrets.
type readError struct {
	message string
	cause   error
}

func (e *readError) Error() string { return e.message }
func (e *readError) Unwrap() error { return e.cause }

// explain returns the error to show for a read that failed with err. If ctx has ended, that is the cause.
func explain(ctx context.Context, err error) error {
	switch {
	case errors.Is(context.Cause(ctx), errTimeout):
		return errTimeout
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &readError{message: "time ran out before the whole page was read", cause: ctx.Err()}
	case ctx.Err() != nil:
		return &readError{message: "the read was cancelled", cause: ctx.Err()}
	}
	return networkError(err)
}

func networkError(err error) error { return &readError{message: describe(err), cause: err} }

func describe(err error) string {
	if refused, ok := errors.AsType[*netguard.RefusedError](err); ok {
		return refused.Error()
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the site's name could not be resolved"
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the site's TLS certificate is not valid: " + strings.TrimPrefix(invalid.Err.Error(), "x509: ")
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return "the site did not answer in time"
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, errRedirects):
		return errRedirects.Error()
	case errors.Is(err, document.ErrTooLarge):
		return document.ErrTooLarge.Error()
	case errors.Is(err, http.ErrSchemeMismatch):
		return "the site speaks plain HTTP, not HTTPS"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the site refused the connection"
	case corrupt, errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum):
		return "the page's compressed body is damaged"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return "the site closed the connection before the page was complete"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return "the connection to the site failed: " + op.Err.Error()
	}
	return "the site's answer was not valid HTTP"
}
