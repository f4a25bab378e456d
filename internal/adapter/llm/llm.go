// Package llm asks a language model over the OpenAI-compatible chat API, and
// hides the ways in which its servers differ.
package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
)

// DefaultConcurrency is how many calls are made at once if Config does not say.
const DefaultConcurrency = 4

const (
	// callTimeout covers a call with its retries, but not its wait for a slot. A model on a CPU can take minutes.
	callTimeout = 10 * time.Minute
	// maxModels bounds the dialects that are remembered, since clients choose the names.
	maxModels = 64
)

// ErrTimeout is in the error of a call that ran out of time, whether it was under way or still waiting for a slot.
var ErrTimeout = errors.New("the model did not answer in time")

// Config says where the model is.
type Config struct {
	URL     string // the API's base, such as http://localhost:11434/v1
	Model   string
	Key     string
	Context int // the model's window in tokens
	// Concurrency is how many calls may be under way at once. Zero means DefaultConcurrency.
	Concurrency int
	// Spent, if set, is called with each call's token counts.
	Spent func(input, output int)
	// Dial, if set, makes every connection, and no proxy is used.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Prompt is one question to a model.
type Prompt struct {
	Model     string          `json:"model,omitempty"` // overrides Config.Model
	System    string          `json:"system,omitempty"`
	User      string          `json:"user"`
	Schema    json.RawMessage `json:"schema,omitempty"`     // a hint, which the server may ignore
	MaxTokens int             `json:"max_tokens,omitempty"` // for the answer; reasoning is allowed for on top
	// UserSchema marks a Schema that a user wrote. If the server cannot use it, that says nothing about other schemas.
	UserSchema bool `json:"-"`
}

// Reply is the outcome of a finished call. Repeating the call would not change it.
type Reply struct {
	// Text is the answer without its reasoning. It is empty if the model gave none.
	Text string `json:"text"`
	// InputTokens and OutputTokens add up all the requests that the call took.
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// PromptTokens is the server's count of the prompt in the last of those requests.
	PromptTokens int `json:"prompt_tokens,omitempty"`
	// Overflow means that the prompt was rejected for its length, or truncated. Text is empty.
	Overflow bool `json:"overflow,omitempty"`
	// Cut means that the answer reached the token limit.
	Cut bool `json:"cut,omitempty"`
	// Unusable, if set, says why there is no Text, and that asking again would not help.
	Unusable string `json:"unusable,omitempty"`
}

// Client is safe for concurrent use.
type Client struct {
	config   Config
	http     *http.Client
	slots    *semaphore.Weighted
	dialects *lru.Cache[string, dialect] // by model
	// overflows holds, by model, the wording of an error that a probe showed to mean a prompt that is too long.
	overflows *lru.Cache[string, [sha256.Size]byte]
}

// New makes a client. It connects to nothing until asked.
func New(config Config) *Client {
	transport := &http.Transport{
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     time.Minute,
		DialContext:         config.Dial,
	}
	if config.Dial == nil {
		transport.Proxy = http.ProxyFromEnvironment
		transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	}
	dialects, _ := lru.New[string, dialect](maxModels) // fails only for a size below 1
	overflows, _ := lru.New[string, [sha256.Size]byte](maxModels)
	return &Client{
		config:    config,
		slots:     semaphore.NewWeighted(int64(cmp.Or(config.Concurrency, DefaultConcurrency))),
		dialects:  dialects,
		overflows: overflows,
		http: &http.Client{
			Transport: transport,
			// A redirect would carry the prompt to a place that the operator did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Window is how many tokens a prompt and its answer may take together.
func (c *Client) Window() int { return c.config.Context }

// Close releases idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Complete asks the model, once a slot is free. Its error is context.Canceled, or a sentence that holds neither the
// key, the address nor any text of the server's. Even with an error, the reply has the tokens that were spent.
func (c *Client) Complete(ctx context.Context, prompt Prompt) (Reply, error) {
	err := c.slots.Acquire(ctx, 1)
	if errors.Is(err, context.DeadlineExceeded) {
		return Reply{}, fmt.Errorf("%w: the call was still waiting for one of the --llm-concurrency slots", ErrTimeout)
	}
	if err != nil {
		return Reply{}, err
	}
	defer c.slots.Release(1)
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()

	prompt.Model = cmp.Or(prompt.Model, c.config.Model)
	known, _ := c.dialects.Get(prompt.Model)
	current := call{client: c, prompt: prompt, dialect: known, completed: map[string]completion{}}
	reply, err := current.run(ctx)
	reply.InputTokens = current.inputTokens
	reply.OutputTokens = current.outputTokens
	if c.config.Spent != nil {
		c.config.Spent(reply.InputTokens, reply.OutputTokens)
	}
	// A call that was only ever rejected, or was too long, has not shown that its changes were the right ones.
	if len(current.completed) > 0 && !reply.Overflow {
		c.saveDialect(prompt, known, current.dialect, reply.Text != "")
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return reply, ErrTimeout
	}
	if err != nil && ctx.Err() != nil {
		return reply, ctx.Err()
	}
	return reply, err
}

// saveDialect keeps what a call learned about its model, so that later calls need not pay to learn it again.
func (c *Client) saveDialect(prompt Prompt, before, after dialect, answered bool) {
	if answered && before.unproven {
		// The model gave nothing in any dialect, and has recovered. The changes were not the cause, so drop them.
		c.dialects.Remove(prompt.Model)
		return
	}
	if answered {
		after.unproven = false
	}
	if prompt.UserSchema {
		after.format = before.format
	}
	// A call that learned nothing must not undo what another has learned meanwhile.
	if after != before {
		c.dialects.Add(prompt.Model, after)
	}
}
