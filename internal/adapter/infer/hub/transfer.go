package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

// transfer downloads one file into a partial file, of which an earlier try may have left the start.
type transfer struct {
	client *client
	model  Model
	file   File
	path   string
	meter  *meter

	part *os.File
	size int64 // of part
	// pieced says that part holds bytes from before the latest response.
	pieced bool
}

// run returns nil once the partial file is whole, on disk, and has the pinned hash.
func (t *transfer) run(ctx context.Context) error {
	err := t.fillAndCheck(ctx)
	if errors.Is(err, errWrongFile) && t.pieced {
		// The fault may lie in the earlier bytes, which have now been deleted.
		return t.fillAndCheck(ctx)
	}
	return err
}

func (t *transfer) fillAndCheck(ctx context.Context) error {
	err := t.fill(ctx)
	if err == nil {
		err = t.checkHash()
	}
	// On a full disk, the space is worth more than the bytes.
	if errors.Is(err, errWrongFile) || errors.Is(err, errDiskFull) {
		_ = os.Remove(t.path)
	}
	return err
}

func (t *transfer) checkHash() error {
	sum, err := textutil.FileSHA256(t.path)
	if err != nil {
		return diskFailure(err)
	}
	if sum != t.file.SHA256 {
		return t.wrongFile("has the SHA-256 %s, not %s", sum, t.file.SHA256)
	}
	return nil
}

func (t *transfer) wrongFile(format string, args ...any) error {
	return &failure{cause: errWrongFile, detail: errors.New(t.file.Name + " " + fmt.Sprintf(format, args...))}
}

func (t *transfer) fill(ctx context.Context) error {
	part, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return diskFailure(err)
	}
	defer part.Close()
	t.part = part
	t.size, err = part.Seek(0, io.SeekEnd)
	if err != nil {
		return diskFailure(err)
	}
	t.pieced = t.size > 0
	if err := t.fetchUntilWhole(ctx); err != nil {
		return err
	}
	if err := part.Sync(); err != nil {
		return diskFailure(err)
	}
	return nil
}

// fetchUntilWhole goes on as long as each request gets further than the last, and waits for a busy hub.
func (t *transfer) fetchUntilWhole(ctx context.Context) error {
	var waited time.Duration
	for t.size < t.file.Size {
		before := t.size
		err := t.fetch(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		wasCut := errors.Is(err, errInterrupted) || errors.Is(err, errStalled)
		if err == nil || wasCut && t.size > before {
			continue
		}
		failed := asFailure(err)
		wait := max(failed.retryAfter, waited, time.Second)
		if !failed.busy || wait > t.client.busyWait-waited {
			return err
		}
		t.meter.waitForHub(failed, wait)
		if err := timeutil.Sleep(ctx, wait); err != nil {
			return err
		}
		waited += wait
	}
	return nil
}

// fetch asks for the rest of the file, and returns nil if it got all of it.
func (t *transfer) fetch(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	response, err := t.client.request(ctx, http.MethodGet, t.model, t.file, t.size)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := t.accept(response); err != nil {
		return err
	}

	stall := time.AfterFunc(t.client.stallTimeout, func() { cancel(errStalled) })
	defer stall.Stop()
	err = t.save(response.Body, func() { stall.Reset(t.client.stallTimeout) })
	if errors.Is(err, errInterrupted) && errors.Is(context.Cause(ctx), errStalled) {
		return &failure{cause: errStalled}
	}
	return err
}

// accept checks a response's headers, and empties the partial file if the hub ignored the range.
func (t *transfer) accept(response *http.Response) error {
	switch response.StatusCode {
	case http.StatusPartialContent:
		t.pieced = t.size > 0
	case http.StatusOK:
		if err := t.part.Truncate(0); err != nil {
			return diskFailure(err)
		}
		t.size = 0
		t.pieced = false
	case http.StatusRequestedRangeNotSatisfiable:
		return t.wrongFile("is shorter than %d bytes", t.file.Size)
	default:
		return statusFailure(response)
	}
	if length := response.ContentLength; length >= 0 && t.size+length != t.file.Size {
		return t.wrongFile("has %d bytes, not %d", t.size+length, t.file.Size)
	}
	return nil
}

// save appends a body to the partial file, up to the pinned size.
func (t *transfer) save(body io.Reader, onBytes func()) error {
	buffer := make([]byte, 128<<10)
	for t.size < t.file.Size {
		n, readErr := body.Read(buffer[:min(int64(len(buffer)), t.file.Size-t.size)])
		if n > 0 {
			if _, err := t.part.WriteAt(buffer[:n], t.size); err != nil {
				return diskFailure(err)
			}
			t.size += int64(n)
			t.meter.update(t.size)
			onBytes()
		}
		if readErr != nil && t.size < t.file.Size {
			return &failure{cause: errInterrupted, detail: readErr}
		}
	}
	return nil
}
