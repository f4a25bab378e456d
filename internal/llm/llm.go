// Package llm asks a language model over the OpenAI-compatible chat API, and
// hides the ways in which OpenAI, Ollama, llama.cpp and vLLM differ.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	defaultWindow = 8192
	// callTimeout covers a call with its retries. A model on a CPU can take minutes.
	callTimeout = 10 * time.Minute
	maxRetries  = 3
	firstPause  = 250 * time.Millisecond
	// longestPause is the most that a Retry-After may ask. A report can be
	// written without the model, so a longer wait is a failure.
	longestPause = time.Minute
)

// Config says where the model is.
type Config struct {
	URL     string // the API's base, such as http://localhost:11434/v1
	Model   string
	Key     string
	Context int // the model's window in tokens; 8192 if zero
	// Spent, if set, hears of each call's tokens.
	Spent func(input, output int)
	// Dial, if set, makes every connection, and no proxy is used.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Prompt is one question to a model.
type Prompt struct {
	Model     string          `json:"model,omitempty"` // overrides Config.Model
	System    string          `json:"system,omitempty"`
	User      string          `json:"user"`
	Schema    json.RawMessage `json:"schema,omitempty"` // a request that the server may ignore
	MaxTokens int             `json:"max_tokens,omitempty"`
}

// Reply is the outcome of a finished call, which there is no use in repeating.
type Reply struct {
	Text         string `json:"text"` // without reasoning; empty if the model gave no answer
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
	Overflow     bool   `json:"overflow,omitempty"` // the prompt was refused for its length, or truncated; Text is empty
	Cut          bool   `json:"cut,omitempty"`      // the answer reached its cap
}

// Client is safe for concurrent use.
type Client struct {
	config Config
	http   *http.Client

	mu       sync.Mutex
	dialects map[string]dialect // by model
}

// New makes a client. It connects to nothing until asked.
func New(config Config) *Client {
	transport := &http.Transport{ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute, DialContext: config.Dial}
	if config.Dial == nil {
		transport.Proxy = http.ProxyFromEnvironment
		transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	}
	return &Client{config: config, dialects: map[string]dialect{}, http: &http.Client{
		Transport: transport,
		// A redirect would carry the prompt to a place that the operator did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Window is how many tokens a prompt and its answer may take together.
func (c *Client) Window() int { return cmp.Or(c.config.Context, defaultWindow) }

// Close releases idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Complete asks the model. Its error is ctx's own, or a sentence that holds
// neither the key, the address nor any text of the server's.
func (c *Client) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	prompt.Model = cmp.Or(prompt.Model, c.config.Model)
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := c.complete(call, prompt)
	if c.config.Spent != nil {
		c.config.Spent(reply.InputTokens, reply.OutputTokens)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case err != nil && call.Err() != nil:
		return Reply{}, errors.New("the model did not answer within ten minutes")
	}
	return reply, err
}

func (c *Client) complete(ctx context.Context, prompt Prompt) (Reply, error) {
	speech := c.dialect(prompt.Model)
	for retries := 0; ; {
		reply, refused := c.post(ctx, prompt, speech)
		switch {
		case refused == nil:
			c.remember(prompt.Model, speech)
			return reply, nil
		case refused.overflow():
			return Reply{Overflow: true}, nil
		case speech.adapt(refused, prompt):
			continue
		case !refused.retry || retries == maxRetries || refused.wait > longestPause:
			return Reply{}, refused
		}
		pause := refused.wait
		if pause < 0 {
			pause = firstPause << retries
		}
		retries++
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
	}
}

func (c *Client) dialect(model string) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dialects[model]
}

// remember keeps what holds for every prompt. A refused schema may be the fault of that schema alone.
func (c *Client) remember(model string, speech dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.dialects) >= 64 { // clients choose the names
		clear(c.dialects)
	}
	speech.format = bySchema
	c.dialects[model] = speech
}

// Tokens estimates a text's length in tokens, erring high for prose. Digits
// and letters outside ASCII cost most models far more than English letters do.
func Tokens(text string) int {
	sixths := 0
	for _, r := range text {
		switch {
		case r >= 0x800:
			sixths += 9
		case r >= 0x80 || '0' <= r && r <= '9':
			sixths += 5
		default:
			sixths += 2
		}
	}
	return (sixths + 5) / 6
}

// truncated reports whether a server counted fewer tokens than any tokenizer
// would, which is the only sign that Ollama gives of having cut a prompt.
// Short prompts are exempt: they fit every window, and count less regularly.
func truncated(prompt Prompt, counted int) bool {
	least := 0
	for word := range strings.FieldsSeq(prompt.System + " " + prompt.User) {
		least += max(1, len(word)/8)
	}
	return counted > 0 && least > 1000 && counted < least*9/10
}
