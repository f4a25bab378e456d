package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"krawl/webhook"
)

// Request is a question. Every field but Query may be left out, for the server's default.
type Request struct {
	Query        string          `json:"query"`
	URLs         []string        `json:"urls,omitempty"`
	Read         *Reading        `json:"read,omitempty"`
	Sources      []string        `json:"sources,omitempty"`
	SourcePolicy *SourcePolicy   `json:"source_policy,omitempty"`
	Mode         string          `json:"mode,omitempty"` // "deep" or "quick"
	Depth        int             `json:"depth,omitempty"`
	Breadth      int             `json:"breadth,omitempty"`
	DepthLevels  int             `json:"depth_levels,omitempty"`
	Model        string          `json:"model,omitempty"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	WebhookURL   string          `json:"webhook_url,omitempty"`
	Metadata     json.RawMessage `json:"metadata,omitempty"`
	// SessionID is an earlier task's id, which makes this a follow-up. A lookout cannot have one.
	SessionID string `json:"session_id,omitempty"`
}

// SourcePolicy limits which pages may be used.
type SourcePolicy struct {
	IncludeDomains []string `json:"include_domains,omitempty"`
	ExcludeDomains []string `json:"exclude_domains,omitempty"`
	Freshness      string   `json:"freshness,omitempty"` // the greatest age, such as "30d"
}

// Task is a question being answered. What has not happened yet is zero.
type Task struct {
	ID             string          `json:"id"`
	SessionID      string          `json:"session_id"`
	Status         string          `json:"status"` // "queued", "running", "completed", "failed" or "cancelled"
	Query          string          `json:"query"`
	ResultID       string          `json:"result_id"`
	Confidence     string          `json:"confidence"` // of its result
	Error          string          `json:"error"`
	Detail         string          `json:"detail"`
	StepsCompleted int             `json:"steps_completed"`
	Metadata       json.RawMessage `json:"metadata"`
	CreatedAt      time.Time       `json:"created_at"`
	FinishedAt     time.Time       `json:"finished_at"`
	// WebhookSecret is given only by the call that made the task's endpoint.
	WebhookSecret string `json:"webhook_secret"`
	// WebhookWarning is given by the call that made the task, if its endpoint is disabled.
	WebhookWarning string `json:"webhook_warning"`
}

// The values of a result's Confidence.
const (
	High = "high" // the first claim answers the question
	Low  = "low"  // the claims are only the closest passages
)

// Result is a finished report.
type Result struct {
	ID       string `json:"id"`
	TaskID   string `json:"task_id"` // for a follow-up's SessionID
	Query    string `json:"query"`
	Markdown string `json:"markdown"`
	// Confidence is [High] or [Low]. It is empty if the report does not open with an answer, as a
	// lookout's may not, or was stored before Krawl judged it.
	Confidence      string          `json:"confidence"`
	Claims          []Claim         `json:"claims"`
	Sources         []Source        `json:"sources"`
	Structured      json.RawMessage `json:"structured"`
	StructuredBasis []FieldBasis    `json:"structured_basis"`
	// Diff is nil unless the result is of a lookout's run.
	Diff *webhook.Diff `json:"diff"`
}

// FieldBasis says which claims a field of a result's Structured rests on.
type FieldBasis struct {
	Path   string `json:"path"`   // a JSON Pointer
	Claims []int  `json:"claims"` // indexes into the result's
	// Stated is false for a boolean or a choice that the LLM made from those claims.
	Stated bool `json:"stated"`
}

// Claim is one statement of a report.
type Claim struct {
	Text      string     `json:"text"`
	Context   []string   `json:"context"` // its document's title, then the headings above it
	Citations []Citation `json:"citations"`
}

// Citation is a verbatim quote from the source whose N is Source.
type Citation struct {
	Source int    `json:"source"`
	Quote  string `json:"quote"`
	// Start and End are the quote's byte offsets in the source's stored text. An old result has neither, and End is 0.
	Start int `json:"start"`
	End   int `json:"end"`
}

// Source is a document that a report cites.
type Source struct {
	N     int    `json:"n"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// Submit starts a task. On a server whose queue is full, it has failed with "server_busy".
func (c *Client) Submit(ctx context.Context, request Request) (*Task, error) {
	return call[Task](ctx, c, http.MethodPost, "/research/async", request)
}

// Task returns a task as it is now.
func (c *Client) Task(ctx context.Context, id string) (*Task, error) {
	return call[Task](ctx, c, http.MethodGet, "/tasks/"+url.PathEscape(id), nil)
}

// Wait returns a task, or a lookout's run, once it has ended in any way.
func (c *Client) Wait(ctx context.Context, id string) (*Task, error) {
	for {
		task, err := call[Task](ctx, c, http.MethodGet, "/tasks/"+url.PathEscape(id)+"?wait=25", nil)
		if err != nil {
			return nil, err
		}
		if task.Status != "queued" && task.Status != "running" {
			return task, nil
		}
	}
}

// Result returns a result.
func (c *Client) Result(ctx context.Context, id string) (*Result, error) {
	return call[Result](ctx, c, http.MethodGet, "/results/"+url.PathEscape(id), nil)
}

// Export returns a result as "markdown", "html", "pdf", or the "zip" that krawl verify checks.
func (c *Client) Export(ctx context.Context, resultID, format string) ([]byte, error) {
	return c.download(ctx, "/results/"+url.PathEscape(resultID)+"?format="+url.QueryEscape(format))
}

// Research starts a task and waits for its result. A task that has none is an [*Error].
func (c *Client) Research(ctx context.Context, request Request) (*Result, error) {
	task, err := c.Submit(ctx, request)
	if err != nil {
		return nil, err
	}
	task, err = c.Wait(ctx, task.ID)
	if err != nil {
		return nil, err
	}
	if task.ResultID == "" {
		return nil, &Error{Code: task.Error, Detail: task.Detail}
	}
	return c.Result(ctx, task.ResultID)
}
