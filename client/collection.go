package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Collection is a set of documents, which the source "docs:" + Name searches.
type Collection struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"` // "folder" for one of the server's --docs, or "uploaded"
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
	var all []Collection
	for {
		next, err := call[page[Collection]](ctx, c, http.MethodGet, "/collections?offset="+strconv.Itoa(len(all)), nil)
		if err != nil {
			return nil, err
		}
		all = append(all, next.Items...)
		if !next.HasMore || len(next.Items) == 0 {
			return all, nil
		}
	}
}

type page[T any] struct {
	Items   []T  `json:"items"`
	HasMore bool `json:"has_more"`
}

// UploadedFile is a file in a collection.
type UploadedFile struct {
	ID         string    `json:"id"`
	Path       string    `json:"path"`
	URL        string    `json:"url"`
	Size       int64     `json:"size"`
	SHA256     string    `json:"sha256"`
	UploadedAt time.Time `json:"uploaded_at"`
}

func collectionPath(name string) string { return "/collections/" + url.PathEscape(name) }

func filePath(collection, path string) string {
	return collectionPath(collection) + "/files/" + url.PathEscape(path)
}

// CreateCollection makes an empty collection.
func (c *Client) CreateCollection(ctx context.Context, name string) (*Collection, error) {
	return call[Collection](ctx, c, http.MethodPost, "/collections", map[string]string{"name": name})
}

// DeleteCollection deletes a collection and its files.
func (c *Client) DeleteCollection(ctx context.Context, name string) error {
	return c.Do(ctx, http.MethodDelete, collectionPath(name), nil, nil)
}

// Files returns all of a collection's files, the last uploaded first.
func (c *Client) Files(ctx context.Context, collection string) ([]UploadedFile, error) {
	var all []UploadedFile
	for before := ""; ; before = "&before=" + all[len(all)-1].ID {
		path := collectionPath(collection) + "/files?limit=200" + before
		next, err := call[page[UploadedFile]](ctx, c, http.MethodGet, path, nil)
		if err != nil {
			return nil, err
		}
		all = append(all, next.Items...)
		if !next.HasMore || len(next.Items) == 0 {
			return all, nil
		}
	}
}

// PutFile uploads a file, in place of any that has its path.
func (c *Client) PutFile(ctx context.Context, collection, path string, content []byte) (*UploadedFile, error) {
	return call[UploadedFile](ctx, c, http.MethodPut, filePath(collection, path), File(content))
}

// ReadFile downloads a file.
func (c *Client) ReadFile(ctx context.Context, collection, path string) ([]byte, error) {
	return c.download(ctx, filePath(collection, path))
}

// DeleteFile deletes a file.
func (c *Client) DeleteFile(ctx context.Context, collection, path string) error {
	return c.Do(ctx, http.MethodDelete, filePath(collection, path), nil, nil)
}
