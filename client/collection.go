package client

import (
	"context"
	"net/http"
	"strconv"
)

// Collection is a set of documents, which the source "docs:" + Name searches.
type Collection struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"` // "folder" for one of the server's --docs
	Documents int    `json:"documents"`
	// Indexed counts the documents that have their vectors. The rest are found by their words.
	Indexed      int           `json:"indexed"`
	Skipped      []SkippedFile `json:"skipped"` // up to 1,000 of SkippedCount
	SkippedCount int           `json:"skipped_count"`
}

// SkippedFile is a file or a subfolder that is not searched.
type SkippedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Collections returns all the collections that the account may search.
func (c *Client) Collections(ctx context.Context) ([]Collection, error) {
	type page struct {
		Items   []Collection `json:"items"`
		HasMore bool         `json:"has_more"`
	}
	var all []Collection
	for {
		next, err := call[page](ctx, c, http.MethodGet, "/collections?offset="+strconv.Itoa(len(all)), nil)
		if err != nil {
			return nil, err
		}
		all = append(all, next.Items...)
		if !next.HasMore || len(next.Items) == 0 {
			return all, nil
		}
	}
}
