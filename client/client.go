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
	"net/http"
	"strings"
	"time"
)

// Client is one account's client of one server. It is safe for concurrent use, once its fields are set.
type Client struct {
	// HTTP sends the requests. The one from [New] allows each two minutes, and follows no redirect.
	HTTP *http.Client
	// Retries is how many more tries a call may take. [New] sets it to 5.
	Retries int

	url string
	key string
}

// New returns a client of the server at serverURL. key is empty for a server that has none.
func New(serverURL, key string) *Client {
	return &Client{
		HTTP: &http.Client{
			Timeout: 2 * time.Minute,
			// A redirect would turn a POST into a GET, which would pass for a success.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		Retries: 5,
		url:     strings.TrimRight(serverURL, "/"),
		key:     key,
	}
}

type idempotencyKey struct{}

// WithIdempotencyKey returns a context whose POST carries key in place of a random one. For 24 hours, a program
// that repeats the call then gets the first answer.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, key)
}

// Do sends in as JSON to a path such as "/tasks?limit=5", and decodes the response into out. Either may be nil.
// A status other than 2xx is an [*Error].
func (c *Client) Do(ctx context.Context, method, path string, in, out any) error {
	request, err := c.newRequest(ctx, method, path, in)
	if err != nil {
		return err
	}
	body, err := c.doWithRetry(request)
	if err != nil {
		return err
	}
	if file, isFile := out.(*File); isFile {
		*file = body
		return nil
	}
	if out == nil || len(body) == 0 {
		return nil
	}
	if err := json.Unmarshal(body, out); err != nil {
		return fmt.Errorf("the answer is not a Krawl server's: %w", err)
	}
	return nil
}

// call is Do for a response of a known type.
func call[T any](ctx context.Context, c *Client, method, path string, in any) (*T, error) {
	out := new(T)
	if err := c.Do(ctx, method, path, in, out); err != nil {
		return nil, err
	}
	return out, nil
}

func (c *Client) download(ctx context.Context, path string) ([]byte, error) {
	var file File
	err := c.Do(ctx, http.MethodGet, path, nil, &file)
	return file, err
}

var errBadAddress = errors.New("the server's address must be a URL such as http://127.0.0.1:8080, " +
	"and the method and the path must be valid")

func (c *Client) newRequest(ctx context.Context, method, path string, in any) (*http.Request, error) {
	// Any other path would become part of the server's name, and send the key to another host.
	if !strings.HasPrefix(path, "/") {
		return nil, fmt.Errorf("the path %q must start with /", path)
	}
	body := new(bytes.Buffer)
	contentType := "application/json"
	if file, isFile := in.(File); isFile {
		body = bytes.NewBuffer(file)
		contentType = "application/octet-stream"
	} else if form, isForm := in.(Form); isForm {
		var err error
		contentType, err = form.encode(body)
		if err != nil {
			return nil, fmt.Errorf("encoding the request: %w", err)
		}
	} else if in != nil {
		encoder := json.NewEncoder(body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return nil, fmt.Errorf("encoding the request: %w", err)
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return nil, errBadAddress
	}
	isHTTP := request.URL.Scheme == "http" || request.URL.Scheme == "https"
	if !isHTTP || request.URL.Host == "" {
		return nil, errBadAddress
	}

	request.Header.Set("Content-Type", contentType)
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	if method == http.MethodPost {
		key, _ := ctx.Value(idempotencyKey{}).(string)
		request.Header.Set("Idempotency-Key", cmp.Or(key, rand.Text()))
	}
	return request, nil
}

// send makes one try, and returns the response's body.
func (c *Client) send(request *http.Request) ([]byte, error) {
	request = request.Clone(request.Context())
	request.Body, _ = request.GetBody() // it reads from memory
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode/100 != 2 {
		return nil, newError(response, body)
	}
	return body, err
}
