package hub

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"syscall"
	"time"

	"krawl/internal/platform/timeutil"
)

// The causes for which a model cannot be had. They name no path and no address, so a client may see them.
var (
	errNoFolder    = errors.New("there is no folder to keep models in")
	errNoHub       = errors.New("no hub is set")
	errUnreachable = errors.New("the hub cannot be reached")
	errInterrupted = errors.New("the hub broke off the download")
	errStalled     = errors.New("the hub stopped sending")
	errWrongFile   = errors.New("the hub sent a file that differs from the pinned one")
	errDiskFull    = errors.New("the disk is full")
	errUnwritable  = errors.New("the models folder cannot be written")
)

// failure is why a download ended without its file.
type failure struct {
	// cause may be shown to a client.
	cause error
	// detail is for the operator alone, and may be nil.
	detail error
	// busy says that the hub may answer the same request later.
	busy bool
	// retryAfter is the wait that the hub asked for, if any.
	retryAfter time.Duration
}

func (f *failure) Error() string {
	if f.detail == nil {
		return f.cause.Error()
	}
	return fmt.Sprintf("%v: %v", f.cause, f.detail)
}

func (f *failure) Unwrap() error { return f.cause }

// asFailure returns err as a failure, with a cause that is safe to show whatever err is.
func asFailure(err error) *failure {
	if known, ok := errors.AsType[*failure](err); ok {
		return known
	}
	return &failure{cause: errInterrupted, detail: err}
}

func diskFailure(err error) *failure {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return &failure{cause: errDiskFull, detail: err}
	}
	return &failure{cause: errUnwritable, detail: err}
}

// connectionFailure leaves out the request's URL, which is a signed one after a redirect.
func connectionFailure(err error) *failure {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	return &failure{cause: errUnreachable, detail: err}
}

func statusFailure(response *http.Response) *failure {
	status := response.StatusCode
	return &failure{
		cause:      fmt.Errorf("the hub answered %d %s", status, http.StatusText(status)),
		busy:       status == http.StatusTooManyRequests || status >= http.StatusInternalServerError,
		retryAfter: askedWait(response.Header),
	}
}

// exhaustedLimit matches a RateLimit header, such as `"resolvers";r=0;t=55`, that says
// that no request remains for t seconds.
var exhaustedLimit = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)`)

// askedWait reads the Hugging Face hub's RateLimit header, or else Retry-After.
func askedWait(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if match := exhaustedLimit.FindStringSubmatch(header.Get("RateLimit")); match != nil {
		value = match[1]
	}
	wait, _ := timeutil.RetryAfter(value, time.Now()) // zero without a header
	return wait
}
