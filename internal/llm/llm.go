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
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// callTimeout covers a call with its retries. A model on a CPU can take minutes.
	callTimeout = 10 * time.Minute
	maxRetries  = 3
	firstPause  = 250 * time.Millisecond
	// longestPause is the most that a Retry-After may ask. A report can be
	// written without the model, so a longer wait is a failure.
	longestPause = time.Minute
	// maxModels bounds the dialects that are remembered, since clients choose the names.
	maxModels = 64
	// shortPrompt is a length, in tokens, that fits every window.
	shortPrompt = 200
	// trialAnswer caps the answer to a trial, which nobody reads.
	trialAnswer = 16
)

// Config says where the model is.
type Config struct {
	URL     string // the API's base, such as http://localhost:11434/v1
	Model   string
	Key     string
	Context int // the model's window in tokens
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
	config   Config
	http     *http.Client
	dialects *lru.Cache[string, dialect] // by model
}

// New makes a client. It connects to nothing until asked.
func New(config Config) *Client {
	transport := &http.Transport{ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute, DialContext: config.Dial}
	if config.Dial == nil {
		transport.Proxy = http.ProxyFromEnvironment
		transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	}
	dialects, _ := lru.New[string, dialect](maxModels) // fails only for a size below 1
	return &Client{config: config, dialects: dialects, http: &http.Client{
		Transport: transport,
		// A redirect would carry the prompt to a place that the operator did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Window is how many tokens a prompt and its answer may take together.
func (c *Client) Window() int { return c.config.Context }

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
	speech, _ := c.dialects.Get(prompt.Model)
	for retries := 0; ; {
		reply, refused := c.post(ctx, prompt, speech)
		switch {
		case refused == nil:
			speech.format = bySchema // a refused schema may be the fault of that schema alone
			c.dialects.Add(prompt.Model, speech)
			return reply, nil
		case refused.overflow():
			return Reply{Overflow: true}, nil
		case speech.adapt(refused, prompt):
			continue
		case refused.invalid() && Tokens(prompt.User) > shortPrompt:
			// Whatever the wording, the length was at fault if the same request passes without it.
			prompt.User, prompt.MaxTokens = "Hello.", trialAnswer
			trial, err := c.complete(ctx, prompt)
			if err != nil {
				return Reply{}, err
			}
			return Reply{Overflow: true, InputTokens: trial.InputTokens, OutputTokens: trial.OutputTokens}, nil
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
