package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
)

const maxMetadata = 4 << 10

// Request is a question, and where to send the event when it is answered.
type Request struct {
	research.Request
	WebhookURL string          `json:"webhook_url,omitempty" doc:"Where events go."`
	Metadata   json.RawMessage `json:"metadata,omitempty" doc:"An object of up to 4 KiB, echoed in the resource and its events."`
}

// TaskRequest is a Request that is answered once.
type TaskRequest struct {
	Request
	SessionID string `json:"session_id,omitempty" doc:"An earlier task's id, which makes this a follow-up in its session."`
	// Files, if set, came with the request, and alone are read.
	Files Attachment `json:"-"`

	// inherits says that it looks where the task before it in its session did.
	inherits bool
}

// Attachment is files that have been received, and are kept only if their task is accepted.
type Attachment interface {
	Commit(*store.Tx) (id string, err error)
}

// storedRequest is a task's request as the database has it.
type storedRequest struct {
	research.Request
	Inherits bool `json:"inherits,omitempty"`
}

// Accepted is a new task, and where its event will go.
type Accepted struct {
	Task
	delivery.Binding
}

// Busy reports whether the task was refused because too many were waiting.
func (t Task) Busy() bool { return IsBusy(t.Error) }

// IsBusy reports whether an error's code is that of a run which did not fit the queue.
func IsBusy(code *string) bool { return code != nil && *code == serverBusy }

// Submit stores a task. Once it has returned nil, the task will end and its
// event will be sent, whatever happens to this process.
func (s *Service) Submit(ctx context.Context, account string, req TaskRequest) (Accepted, error) {
	if err := s.checkTask(ctx, account, &req); err != nil {
		return store.ReplayOrReject[Accepted](ctx, s.db, err)
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Accepted, error) {
		tasks, err := s.accept(tx, account, nil, req)
		if err != nil {
			return Accepted{}, err
		}
		return tasks[0], nil
	})
}

// checkTask is Check for a task, and settles where it looks.
func (s *Service) checkTask(ctx context.Context, account string, req *TaskRequest) error {
	if req.Files != nil {
		if len(req.URLs) > 0 || len(req.Sources) > 0 {
			return apierr.Invalid("files", "they alone are read, so leave out urls and sources, or use a collection")
		}
		req.Attachment = "new" // it gets its id when it is committed
	}
	if req.SessionID != "" {
		if err := joinSession(s.db.Reader(ctx), account, req); err != nil {
			return err
		}
	}
	if !req.inherits {
		if err := s.engine.FixSources(ctx, account, &req.Request.Request); err != nil {
			return err
		}
	}
	return s.Check(ctx, account, &req.Request)
}

// Check refuses a bad request, and puts a good one in its stored form.
func (s *Service) Check(ctx context.Context, account string, req *Request) error {
	metadata, err := checkMetadata(req.Metadata)
	if err != nil {
		return err
	}
	req.Metadata = metadata
	if err := s.engine.Check(ctx, account, &req.Request); err != nil {
		return err
	}
	if req.WebhookURL == "" {
		return nil
	}
	return s.deliveries.CheckURL(ctx, "webhook_url", req.WebhookURL)
}

// checkMetadata keeps the client's own bytes less white space, so that large
// numbers and the order of keys come back as they were sent.
func checkMetadata(raw json.RawMessage) (json.RawMessage, error) {
	if len(raw) == 0 || string(raw) == "null" {
		return nil, nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, raw); err != nil || compact.Bytes()[0] != '{' {
		return nil, apierr.Invalid("metadata", `it must be a JSON object, such as {"ticket": 42}`)
	}
	if size := unescapedSize(compact.Bytes()); size > maxMetadata {
		return nil, apierr.Invalid("metadata",
			"it has %d bytes, and the limit is %d (4 KiB); send an id in place of the data", size, maxMetadata)
	}
	return compact.Bytes(), nil
}

// unescapedSize counts é as two bytes, also where a client's library writes it as \u00e9.
func unescapedSize(object []byte) int {
	const longestEscape = 3 // times the bytes that it stands for
	if len(object) <= maxMetadata || len(object) > longestEscape*maxMetadata {
		return len(object)
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // it is valid
	plain, _ := store.JSON(value)
	return min(len(object), len(plain))
}

// accept stores tasks that were checked. Either all are queued, or all end as
// server_busy, or the plan refuses them and none is stored.
func (s *Service) accept(tx *store.Tx, account string, batchID *string, requests ...TaskRequest) ([]Accepted, error) {
	if err := s.accounts.CheckRuns(tx, account, len(requests)); err != nil {
		return nil, err
	}
	accepted := make([]Accepted, len(requests))
	runs := make([]*record, len(requests))
	for i, req := range requests {
		binding, err := s.deliveries.Bind(tx, account, delivery.Target{URL: req.WebhookURL})
		if err != nil {
			return nil, err
		}
		accepted[i].Binding = binding
		r := newRecord(tx, store.NewID(), account, req.Request)
		r.BatchID = batchID
		r.SessionID = cmp.Or(req.SessionID, r.ID)
		if req.Files != nil {
			req.Attachment, err = req.Files.Commit(tx)
			if err != nil {
				return nil, err
			}
		}
		r.attachmentID = store.Nullable(req.Attachment)
		r.request, err = json.Marshal(storedRequest{Request: req.Request.Request, Inherits: req.inherits})
		if err != nil {
			return nil, fmt.Errorf("encoding the request: %w", err)
		}
		runs[i] = r
	}
	if err := s.admit(tx, nil, runs...); err != nil {
		return nil, err
	}
	for i, r := range runs {
		accepted[i].Task = r.Task
	}
	return accepted, nil
}

// FoundNothing reports whether the task failed only because nothing that it read answers it.
func (t Task) FoundNothing() bool { return t.Error != nil && *t.Error == research.NoEvidence }
