package client

import (
	"context"
	"net/http"
	"time"
)

// LookoutRequest is a question to ask again and again.
type LookoutRequest struct {
	Request
	Name          string        `json:"name,omitempty"`
	Tags          []string      `json:"tags,omitempty"`
	Ignore        []string      `json:"ignore,omitempty"` // phrases or /regular expressions/
	Always        []string      `json:"always,omitempty"`
	When          *When         `json:"when,omitempty"`
	Destinations  []Destination `json:"destinations,omitempty"`
	Schedule      string        `json:"schedule,omitempty"` // such as "hourly", "every 15m" or five cron fields
	Timezone      string        `json:"timezone,omitempty"`
	Watch         string        `json:"watch,omitempty"`          // "everything", "relevant" or "exact"
	Notify        string        `json:"notify,omitempty"`         // "all" or "changes"
	WebhookFormat string        `json:"webhook_format,omitempty"` // "krawl", or a chat service such as "slack"
}

// Lookout is a question that is asked on a schedule.
type Lookout struct {
	LookoutRequest
	ID           string    `json:"id"`
	Active       bool      `json:"active"`
	LastRun      time.Time `json:"last_run"`
	LastResultID string    `json:"last_result_id"`
	LastError    string    `json:"last_error"`
	NextRun      time.Time `json:"next_run"` // zero while it is paused
	FeedURL      string    `json:"feed_url"` // a path on the server
	Health       string    `json:"health"`   // "ok", "warning" or "failing"
	Warnings     []string  `json:"warnings"`
	LastChange   string    `json:"last_change"`
	LastChangeAt time.Time `json:"last_change_at"`
	// WebhookSecret is given only by the call that made the lookout's endpoint.
	WebhookSecret string `json:"webhook_secret"`
	// WebhookWarning is given by the call that made the lookout, if its endpoint is disabled.
	WebhookWarning string `json:"webhook_warning"`
}

// CreateLookout makes a lookout. Its first run starts at once, and is its baseline.
func (c *Client) CreateLookout(ctx context.Context, request LookoutRequest) (*Lookout, error) {
	return call[Lookout](ctx, c, http.MethodPost, "/lookouts", request)
}
