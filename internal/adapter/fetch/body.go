package fetch

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"

	"krawl/internal/text/document"
)

// unreservedBody is how many bytes of a body are read before memory is reserved for it.
const unreservedBody = 64 << 10

// bodyPool bounds the memory of the bodies of up to maxSize that are being downloaded. Each
// size has its own pool, so that a few slow, large pages cannot hold up the many small ones.
type bodyPool struct {
	maxSize int64
	memory  *semaphore.Weighted
}

// newBodyPools returns the pools, smallest first.
func newBodyPools() []bodyPool {
	return []bodyPool{
		{maxSize: 1 << 20, memory: semaphore.NewWeighted(32 << 20)},
		{maxSize: document.MaxBytes, memory: semaphore.NewWeighted(3 * document.MaxBytes)},
	}
}

// reservation is memory held in a bodyPool. The zero value holds none.
type reservation struct {
	memory *semaphore.Weighted
	size   int64
}

// moveTo waits for size bytes in pool, and then releases what r held before.
func (r *reservation) moveTo(ctx context.Context, pool bodyPool, size int64) error {
	if err := pool.memory.Acquire(ctx, size); err != nil {
		return err
	}
	r.release()
	*r = reservation{memory: pool.memory, size: size}
	return nil
}

func (r *reservation) release() {
	if r.memory != nil {
		r.memory.Release(r.size)
	}
}

// readBody reads a whole body, moving to a larger pool each time that it outgrows one, and
// then acquires the permit to parse it. Waiting for memory does not count against the deadline.
func (r *Reader) readBody(
	ctx context.Context, deadline *pausableDeadline, response *http.Response, permit *document.Permit,
) ([]byte, error) {
	if response.ContentLength > document.MaxBytes {
		return nil, document.ErrTooLarge
	}
	var reserved reservation
	defer reserved.release()
	body, complete, err := readUpTo(response.Body, unreservedBody)
	if err != nil {
		return nil, err
	}
	for _, pool := range r.bodyPools {
		if complete || response.ContentLength > pool.maxSize {
			continue
		}
		size := response.ContentLength
		if size <= 0 { // unknown
			size = pool.maxSize
		}
		deadline.pause()
		if err := reserved.moveTo(ctx, pool, size); err != nil {
			return nil, err
		}
		deadline.resume()
		body, complete, err = readUpTo(io.MultiReader(bytes.NewReader(body), response.Body), pool.maxSize)
		if err != nil {
			return nil, err
		}
	}
	if !complete {
		return nil, document.ErrTooLarge
	}
	deadline.pause()
	defer deadline.resume()
	return body, permit.Acquire(ctx, document.Weight(body))
}

// readUpTo reads at most one byte more than limit, and reports whether r ended within the limit.
func readUpTo(r io.Reader, limit int64) (data []byte, complete bool, err error) {
	data, err = io.ReadAll(io.LimitReader(r, limit+1))
	return data, int64(len(data)) <= limit, err
}
