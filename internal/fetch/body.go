package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"

	"krawl/internal/document"
)

const (
	// A body beyond smallBody needs one of largeBodies slots. Most pages are
	// smaller, so a few slow, large ones cannot hold the rest up.
	smallBody   = 1 << 20
	largeBodies = 8
	// parseBudget is the bytes being parsed at once; their trees take many
	// times as much. It leaves room for small pages beside the largest.
	parseBudget = document.MaxBytes + 2*smallBody
)

// memory bounds what all the reads in progress hold between them.
type memory struct {
	large, parsing *semaphore.Weighted
}

func newMemory() *memory {
	return &memory{large: semaphore.NewWeighted(largeBodies), parsing: semaphore.NewWeighted(parseBudget)}
}

// receive reads a whole body. Unless it fails, the caller must call release
// when done with the body.
func (m *memory) receive(ctx context.Context, response *http.Response) (body []byte, release func(), err error) {
	if response.ContentLength > document.MaxBytes {
		return nil, nil, document.ErrTooLarge
	}
	start, err := io.ReadAll(io.LimitReader(response.Body, smallBody))
	if err != nil || len(start) < smallBody {
		return start, func() {}, err
	}
	if err := m.large.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	body, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), response.Body), document.MaxBytes+1))
	if err == nil && len(body) > document.MaxBytes {
		err = document.ErrTooLarge
	}
	if err != nil {
		m.large.Release(1)
		return nil, nil, err
	}
	return body, func() { m.large.Release(1) }, nil
}

// parse reads a body and then releases it. If ctx ends it returns at once, though
// a slow PDF keeps its share of memory until it is done.
func (m *memory) parse(ctx context.Context, body []byte, release func(), hint document.Hint) (*document.Document, error) {
	if len(body) == 0 {
		release()
		return nil, &failure{"the site sent an empty page", document.ErrEmpty}
	}
	if err := m.parsing.Acquire(ctx, int64(len(body))); err != nil {
		release()
		return nil, explain(ctx, err)
	}
	var doc *document.Document
	done := make(chan error, 1)
	go func() {
		defer release()
		defer m.parsing.Release(int64(len(body)))
		// No caller could recover a parser's panic on this goroutine.
		err := errors.New("the page could not be parsed")
		defer func() {
			_ = recover()
			done <- err
		}()
		doc, err = document.Read(body, hint)
	}()
	select {
	case err := <-done:
		return doc, err
	case <-ctx.Done():
		return nil, explain(ctx, ctx.Err())
	}
}
