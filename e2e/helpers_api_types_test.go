package e2e

import (
	"encoding/json"
	"time"

	"krawl/client"
	"krawl/webhook"
)

// The API's shapes are spelled out here, apart from the server's own types, so that a renamed field fails a test.

type taskRequest struct {
	Read         *client.Reading `json:"read,omitempty"`
	Query        string          `json:"query"`
	URLs         []string        `json:"urls,omitempty"`
	Sources      []string        `json:"sources,omitempty"`
	SourcePolicy json.RawMessage `json:"source_policy,omitempty"`
	Mode         string          `json:"mode,omitempty"`
	Depth        int             `json:"depth,omitempty"`
	Breadth      int             `json:"breadth,omitempty"`
	DepthLevels  int             `json:"depth_levels,omitempty"`
	Model        string          `json:"model,omitempty"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	WebhookURL   string          `json:"webhook_url,omitempty"`
	Metadata     json.RawMessage `json:"metadata,omitempty"`
	SessionID    string          `json:"session_id,omitempty"`
}

type task struct {
	SessionID  string    `json:"session_id"`
	ID         string    `json:"id"`
	TaskID     string    `json:"task_id"`
	Status     string    `json:"status"`
	Query      string    `json:"query"`
	Mode       string    `json:"mode"`
	ResultID   string    `json:"result_id"`
	Confidence string    `json:"confidence"`
	Error      string    `json:"error"`
	Detail     string    `json:"detail"`
	Steps      int       `json:"steps_completed"`
	StartedAt  time.Time `json:"started_at"`
	EndpointID string    `json:"webhook_endpoint_id"`
	Secret     string    `json:"webhook_secret"`
	Warning    string    `json:"webhook_warning"`
}

type batchRequest struct {
	WebhookURL string        `json:"webhook_url,omitempty"`
	Items      []taskRequest `json:"items"`
}

type batch struct {
	ID     string         `json:"id"`
	Tasks  []task         `json:"tasks"`
	Counts map[string]int `json:"counts"`
	Secret string         `json:"webhook_secret"`
}

type result struct {
	ID         string `json:"id"`
	TaskID     string `json:"task_id"`
	Markdown   string `json:"markdown"`
	Confidence string `json:"confidence"`
	Claims     []struct {
		Text      string   `json:"text"`
		Context   []string `json:"context"`
		Citations []struct {
			Source int    `json:"source"`
			Quote  string `json:"quote"`
			Start  *int   `json:"start"`
			End    *int   `json:"end"`
		} `json:"citations"`
	} `json:"claims"`
	Sources []struct {
		N      int    `json:"n"`
		URL    string `json:"url"`
		Tool   string `json:"tool"`
		SHA256 string `json:"sha256"`
	} `json:"sources"`
	Failures []struct {
		Tool  string `json:"tool"`
		URL   string `json:"url"`
		Error string `json:"error"`
	} `json:"failures"`
	Usage struct {
		Steps        int `json:"steps"`
		InputTokens  int `json:"input_tokens"`
		OutputTokens int `json:"output_tokens"`
	} `json:"usage"`
	Diff       webhook.Diff    `json:"diff"`
	Changes    []change        `json:"changes"`
	SetAside   []setAside      `json:"set_aside"`
	Structured json.RawMessage `json:"structured"`
}

type setAside struct {
	Reason string `json:"reason"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

type change struct {
	Subject   string  `json:"subject"`
	OldNumber float64 `json:"old_number"`
	NewNumber float64 `json:"new_number"`
	Unit      string  `json:"unit"`
	URL       string  `json:"url"`
	OldQuote  string  `json:"old_quote"`
	NewQuote  string  `json:"new_quote"`
}

type lookoutRequest struct {
	Read          *client.Reading      `json:"read,omitempty"`
	When          *client.When         `json:"when,omitempty"`
	Destinations  []client.Destination `json:"destinations,omitempty"`
	Query         string               `json:"query,omitempty"`
	Name          string               `json:"name,omitempty"`
	Tags          []string             `json:"tags,omitempty"`
	Ignore        []string             `json:"ignore,omitempty"`
	Always        []string             `json:"always,omitempty"`
	URLs          []string             `json:"urls,omitempty"`
	Sources       []string             `json:"sources,omitempty"`
	Mode          string               `json:"mode,omitempty"`
	Depth         int                  `json:"depth,omitempty"`
	WebhookURL    string               `json:"webhook_url,omitempty"`
	WebhookFormat string               `json:"webhook_format,omitempty"`
	Metadata      json.RawMessage      `json:"metadata,omitempty"`
	Schedule      string               `json:"schedule,omitempty"`
	Watch         string               `json:"watch,omitempty"`
	Notify        string               `json:"notify,omitempty"`
	Active        *bool                `json:"active,omitempty"`
}

type lookout struct {
	Name         string    `json:"name"`
	Health       string    `json:"health"`
	Warnings     []string  `json:"warnings"`
	LastChange   string    `json:"last_change"`
	ID           string    `json:"id"`
	URLs         []string  `json:"urls"`
	WebhookURL   string    `json:"webhook_url"`
	Schedule     string    `json:"schedule"`
	Active       bool      `json:"active"`
	CreatedAt    time.Time `json:"created_at"`
	NextRun      time.Time `json:"next_run"`
	LastResultID string    `json:"last_result_id"`
	LastError    string    `json:"last_error"`
	FeedURL      string    `json:"feed_url"`
	EndpointID   string    `json:"webhook_endpoint_id"`
}

type lookoutRun struct {
	SetAside   int       `json:"set_aside"`
	ID         string    `json:"id"`
	RunID      string    `json:"run_id"`
	Status     string    `json:"status"`
	ResultID   string    `json:"result_id"`
	HasChanges bool      `json:"has_changes"`
	CreatedAt  time.Time `json:"created_at"`
}

type endpointRequest struct {
	URL       string            `json:"url"`
	Name      string            `json:"name,omitempty"`
	Secret    string            `json:"secret,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	RateLimit float64           `json:"rate_limit,omitempty"`
}

type endpoint struct {
	ID         string   `json:"id"`
	URL        string   `json:"url"`
	Secret     string   `json:"secret"`
	Enabled    bool     `json:"enabled"`
	Name       string   `json:"name"`
	LookoutIDs []string `json:"lookout_ids"`
	Health     struct {
		Status   string `json:"status"`
		Pending  int    `json:"pending"`
		Failures int    `json:"consecutive_failures"`
	} `json:"health"`
}

type delivery struct {
	ID          string          `json:"id"`
	EventID     string          `json:"event_id"`
	EndpointID  string          `json:"endpoint_id"`
	Status      string          `json:"status"`
	Payload     json.RawMessage `json:"payload"`
	NextAttempt time.Time       `json:"next_attempt_at"`
	Attempts    []struct {
		At       time.Time `json:"at"`
		Status   int       `json:"status_code"`
		Error    string    `json:"error"`
		Response string    `json:"response"`
	} `json:"attempts"`
}

type account struct {
	Plan             string `json:"plan"`
	BillingReference string `json:"billing_reference"`
	Limits           limits `json:"limits"`
	Usage            struct {
		Runs     int `json:"runs"`
		Lookouts int `json:"lookouts"`
		Storage  int `json:"storage"`
	} `json:"usage"`
	Subscription struct {
		PaymentFailed bool `json:"payment_failed"`
	} `json:"subscription"`
}

type limits struct {
	RateLimit int `json:"rate_limit"`
	Runs      int `json:"runs_per_month"`
	Lookouts  int `json:"lookouts"`
}

// itemPage is one page of a list.
type itemPage[T any] struct {
	Items   []T  `json:"items"`
	HasMore bool `json:"has_more"`
}

// problem is the body of an error.
type problem struct {
	Detail string `json:"detail"`
	Code   string `json:"code"`
	Errors []struct {
		Location string `json:"location"`
	} `json:"errors"`
}
