package notify

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"krawl/internal/platform/netguard"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/timeutil"
)

const (
	// maxExcerpt is how much of a receiver's text a Result keeps, in bytes.
	maxExcerpt = 1 << 10
	// A body of up to maxDrained bytes is read to its end, so that the connection can
	// be used again, if that takes no more than bodyTimeout.
	maxDrained    = 256 << 10
	bodyTimeout   = time.Second
	maxRetryAfter = time.Hour
)

// httpClient does the work of every sender that posts over HTTP.
type httpClient struct {
	guard     *netguard.Guard
	transport *netguard.Transport
	clock     func() time.Time
}

func newHTTPClient(config Config) *httpClient {
	return &httpClient{
		guard:     config.Guard,
		transport: config.Guard.Transport(config.IdleConnections),
		clock:     config.Clock,
	}
}

// Check refuses a URL that is not a web address, or that the guard does not admit.
func (c *httpClient) Check(ctx context.Context, to Target) error {
	_, err := c.guard.Check(ctx, to.URL)
	return err
}

// post signs a message and sends it once. prepare, if set, adapts the request.
func (c *httpClient) post(ctx context.Context, message Message, prepare func(*http.Request)) Result {
	ctx, cancel := context.WithTimeout(ctx, message.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, message.To.URL, bytes.NewReader(message.Body))
	if err != nil {
		return Result{Error: "the URL cannot be read"}
	}
	request.Header = signedHeader(message, c.clock())
	if prepare != nil {
		prepare(request)
	}
	sent := attempt{message: message}
	if user := request.URL.User; user != nil && request.Header.Get("Authorization") == "" {
		sent.basicAuth = basicAuth(user)
		request.Header.Set("Authorization", "Basic "+sent.basicAuth)
	}

	// An http.Client would follow redirects, and would put the URL, perhaps a secret, in its errors.
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return sent.unanswered(err)
	}
	defer response.Body.Close()

	result := sent.answered(response, c.clock())
	// The status decides. Whatever goes wrong with the body changes nothing.
	if response.ContentLength != 0 {
		timer := time.AfterFunc(bodyTimeout, cancel)
		defer timer.Stop()
		excerpt, _ := io.ReadAll(io.LimitReader(response.Body, maxExcerpt))
		_, _ = io.CopyN(io.Discard, response.Body, maxDrained)
		result.Response = sent.redact(string(excerpt))
	}
	return result
}

func basicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// attempt turns the answer to a message into a Result.
type attempt struct {
	message Message
	// basicAuth is the token that was made of the URL's user name and password, if any.
	basicAuth string
}

func (a attempt) unanswered(err error) Result {
	if errors.Is(err, context.DeadlineExceeded) {
		text := "timeout: no answer within " + timeutil.FormatDuration(a.message.Timeout)
		return Result{Error: text, Cause: text}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		const text = "the receiver closed the connection without answering"
		return Result{Error: text, Cause: text}
	}
	result := Result{Error: a.redact(err.Error())}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		result.Cause = op.Err.Error()
	}
	return result
}

// answered returns the result that an answer's status and headers call for.
func (a attempt) answered(response *http.Response, now time.Time) Result {
	code := response.StatusCode
	result := Result{Code: code}
	if code/100 == 2 {
		return result
	}
	result.Status = strings.TrimSpace(fmt.Sprintf("%d %s", code, http.StatusText(code)))
	result.Error = "the receiver answered " + result.Status
	if location := response.Header.Get("Location"); code/100 == 3 && location != "" {
		result.Error += "; redirects are not followed, and the new location is " + a.redact(location)
	}
	if code == http.StatusGone {
		result.Gone = true
		result.Permanent = true
	}
	wait, _ := timeutil.RetryAfter(response.Header.Get("Retry-After"), now)
	result.RetryAfter = min(wait, maxRetryAfter)
	return result
}

// redact returns the start of a receiver's text without the message's secrets, which
// it holds if the receiver repeats the request.
func (a attempt) redact(text string) string {
	secrets := append(a.message.To.secrets(), a.basicAuth)
	secrets = append(secrets, headerSecrets(a.message.Credentials.Headers)...)
	text = secret.Redact(secret.MaskText(text), secrets)
	return text[:min(len(text), maxExcerpt)]
}
