// Package websearch asks outside search services, each at its own pace.
package websearch

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// Service searches one outside service. It is safe for concurrent use.
type Service interface {
	// Name is what a request's sources call it, such as "arxiv".
	Name() string
	// Search returns hits, best first. No hits and no error is a true "nothing
	// found". A service that failed in part returns its hits and an error. An
	// error is a sentence for a person, and holds no secret.
	Search(ctx context.Context, q Query) ([]Hit, error)
}

// Query is one search. A service applies the filters that it can, so the caller
// must still check what comes back.
type Query struct {
	Text                           string
	Limit                          int
	Since                          time.Time
	IncludeDomains, ExcludeDomains []string
}

// Hit is a lead: a page that may hold evidence.
type Hit struct {
	URL       string    `json:"url"`
	Title     string    `json:"title,omitempty"`
	Published time.Time `json:"published,omitzero"`
	// Text is set when the service is itself the source and gave the whole record,
	// such as an abstract or a post, as plain text. It is never a snippet. Without
	// it, the page at URL has to be read.
	Text string `json:"text,omitempty"`
}

const (
	defaultLimit = 10
	maxLimit     = 100
)

func (c *caller) Name() string { return c.name }

func (c *caller) Search(ctx context.Context, q Query) ([]Hit, error) {
	if !wordPattern.MatchString(q.Text) {
		return nil, fmt.Errorf("%s was not asked, as the query has no words", c.name)
	}
	q.Limit = min(cmp.Or(max(q.Limit, 0), defaultLimit), maxLimit)
	q.Since = q.Since.UTC()
	q.IncludeDomains, q.ExcludeDomains = domainFilters(q)
	hits, err := c.search(ctx, c, q)
	if err != nil {
		err = fmt.Errorf("%s %w", c.name, err)
	}
	return hits, err
}
