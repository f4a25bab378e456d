package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// Reading says how a request's URLs are read.
type Reading struct {
	// Select and Exclude hold CSS selectors, XPath and JSONPath.
	Select  []string `json:"select,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Headers go only to the origin of the URLs. The server gives their values back as ***.
	Headers  map[string]string `json:"headers,omitempty"`
	Render   string            `json:"render,omitempty"` // "auto", "always" or "never"
	WaitFor  string            `json:"wait_for,omitempty"`
	Follow   string            `json:"follow,omitempty"` // "sitemap", "links" or "next"
	MaxPages int               `json:"max_pages,omitempty"`
}

// When is the tests that a change must all pass to be told.
type When struct {
	Kinds        []string `json:"kinds,omitempty"` // "new", "removed" or "changed"
	Below        *float64 `json:"below,omitempty"`
	Above        *float64 `json:"above,omitempty"`
	MovesPercent *float64 `json:"moves_percent,omitempty"`
	Appears      string   `json:"appears,omitempty"` // a phrase or a /regular expression/
	Disappears   string   `json:"disappears,omitempty"`
}

// Destination is a place that a lookout tells.
type Destination struct {
	URL    string `json:"url"`
	Format string `json:"format,omitempty"` // such as "krawl", "teams" or "email"
	Digest string `json:"digest,omitempty"` // a schedule
}

// Preview is what a lookout would watch.
type Preview struct {
	Pages []struct {
		URL   string   `json:"url"`
		Facts []string `json:"facts"`
	} `json:"pages"`
	Warnings []string `json:"warnings"`
}

// PreviewLookout reads a lookout's pages, and stores nothing.
func (c *Client) PreviewLookout(ctx context.Context, request LookoutRequest) (*Preview, error) {
	return call[Preview](ctx, c, http.MethodPost, "/lookouts/preview", request)
}

// Series is the values that one amount has had, oldest first.
type Series struct {
	Subject string `json:"subject"`
	URL     string `json:"url"`
	Unit    string `json:"unit"`
	Points  []struct {
		At     time.Time `json:"at"`
		Number float64   `json:"number"`
	} `json:"points"`
}

// Values lists each of a lookout's amounts that has changed.
func (c *Client) Values(ctx context.Context, lookoutID string) ([]Series, error) {
	var list struct{ Items []Series }
	err := c.Do(ctx, http.MethodGet, "/lookouts/"+url.PathEscape(lookoutID)+"/values", nil, &list)
	return list.Items, err
}

// File is a body that [Client.Do] sends, or fills, as it is and not as JSON.
type File []byte

// Imported is what came of a file.
type Imported struct {
	Created []Lookout `json:"created"`
	// Notes say what was skipped, or could not be carried over.
	Notes []string `json:"notes"`
}

// ImportLookouts makes the lookouts in another tool's file, or in an export, that the account does not have yet.
func (c *Client) ImportLookouts(ctx context.Context, file []byte) (*Imported, error) {
	return call[Imported](ctx, c, http.MethodPost, "/lookouts/import", File(file))
}

// ExportLookouts returns all the account's lookouts as a file, without their request headers.
func (c *Client) ExportLookouts(ctx context.Context) ([]byte, error) {
	return c.download(ctx, "/lookouts/export")
}

// Screenshot returns a PNG of a result's source n, if that was read in a browser.
func (c *Client) Screenshot(ctx context.Context, resultID string, n int) ([]byte, error) {
	return c.download(ctx, fmt.Sprintf("/results/%s/sources/%d/screenshot", url.PathEscape(resultID), n))
}
