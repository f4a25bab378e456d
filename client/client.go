// Package client calls a Krawl server. It uses the standard library only.
//
//	krawl := client.New("http://127.0.0.1:8080", os.Getenv("KRAWL_API_KEY"))
//	result, err := krawl.Research(ctx, client.Request{Query: "How is a webhook signed?"})
//
// A call that meets a rate limit, an outage or a lost connection is tried again.
// Each POST carries an idempotency key, so that never makes a thing twice.
// [Client.Do] reaches the routes that have no method here.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	random "math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	firstWait = 250 * time.Millisecond
	// longestWait bounds a wait between tries. A server that asks for more is not tried again.
	longestWait = time.Minute
)

// Client is one account's client of one server. It is safe for concurrent use,
// once its fields are set.
type Client struct {
	// HTTP sends the requests. The one from [New] allows each two minutes, and follows no redirect.
	HTTP *http.Client
	// Retries is how many more tries a call may take. [New] sets it to 5.
	Retries int

	url, key string
}

// New returns a client of the server at serverURL. key is empty for a server that has none.
func New(serverURL, key string) *Client {
	// A redirect would turn a POST into a GET, which would pass for a success.
	web := &http.Client{Timeout: 2 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Client{HTTP: web, Retries: 5, url: strings.TrimRight(serverURL, "/"), key: key}
}

// Error is a request that the server refused, or a task that ended without a result.
type Error struct {
	// Status is the HTTP status, or 0 for a task.
	Status int `json:"-"`
	// Code is for programs, such as "not_found" or "no_evidence".
	Code string `json:"code"`
	// Detail names the cause and the remedy.
	Detail string `json:"detail"`
	// RetryAfter is how long the server asks to be left alone, if it does.
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return cmp.Or(e.Code, strconv.Itoa(e.Status)) + ": " + e.Detail }

// passing reports whether the same request may work in a moment.
func (e *Error) passing() bool {
	switch e.Status {
	case http.StatusTooManyRequests:
		return (e.Code == "rate_limited" || e.Code == "") && e.RetryAfter <= longestWait
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return e.RetryAfter <= longestWait
	}
	return false
}

type idempotencyKey struct{}

// WithIdempotencyKey returns a context whose POST carries key in place of a random
// one. For 24 hours, a program that repeats the call then gets the first answer.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, key)
}

// Do sends in as JSON to a path such as "/tasks?limit=5", and decodes the answer
// into out. Either may be nil. A refusal is an [*Error].
func (c *Client) Do(ctx context.Context, method, path string, in, out any) error {
	// Anything else would run into the server's name, and send the key to another host.
	if !strings.HasPrefix(path, "/") {
		return fmt.Errorf("the path %q must start with /", path)
	}
	var body bytes.Buffer
	if in != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, &body)
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return errors.New("the server's address must be a URL such as http://127.0.0.1:8080, and the method and the path must be valid")
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	if method == http.MethodPost {
		key, _ := ctx.Value(idempotencyKey{}).(string)
		request.Header.Set("Idempotency-Key", cmp.Or(key, rand.Text()))
	}
	answer, err := c.insist(request)
	if err != nil || out == nil || len(answer) == 0 {
		return err
	}
	if err := json.Unmarshal(answer, out); err != nil {
		return fmt.Errorf("the answer is not a Krawl server's: %w", err)
	}
	return nil
}

// insist sends a request until it is answered for good, or the tries are used up.
func (c *Client) insist(request *http.Request) ([]byte, error) {
	ctx := request.Context()
	for tries, backoff := 0, firstWait; ; tries, backoff = tries+1, min(2*backoff, longestWait) {
		answer, err := c.send(request.Clone(ctx))
		wait := backoff
		if refused, ok := errors.AsType[*Error](err); ok {
			if wait = max(wait, refused.RetryAfter); !refused.passing() {
				return nil, err
			}
		}
		if err == nil || tries >= c.Retries {
			return answer, err
		}
		select {
		case <-time.After(wait + random.N(backoff/2)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Client) send(request *http.Request) ([]byte, error) {
	request.Body, _ = request.GetBody() // it reads from memory
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode/100 == 2 {
		return answer, err
	}
	refused := &Error{Status: response.StatusCode, Detail: http.StatusText(response.StatusCode) + ", from a proxy or another server than Krawl; check the server's address"}
	_ = json.Unmarshal(answer, refused)
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		refused.RetryAfter = time.Duration(seconds) * time.Second
	}
	return nil, refused
}
