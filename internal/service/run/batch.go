package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
)

const maxBatch = 100

// BatchRequest asks for several tasks, all or none.
type BatchRequest struct {
	Items      []TaskRequest `json:"items" doc:"1 to 100 requests."`
	WebhookURL string        `json:"webhook_url,omitempty" doc:"For the items that name none."`
}

// AcceptedBatch is a new batch. Its Binding is that of its own webhook_url.
type AcceptedBatch struct {
	ID    string     `json:"id"`
	Tasks []Accepted `json:"tasks"`
	delivery.Binding
}

// Busy reports whether the batch was refused because it did not fit the queue.
func (b AcceptedBatch) Busy() bool { return len(b.Tasks) > 0 && b.Tasks[0].Busy() }

// Batch is a batch as it stands.
type Batch struct {
	ID     string `json:"id"`
	Tasks  []Task `json:"tasks"`
	Counts Counts `json:"counts"`
}

// Counts are a batch's tasks by status.
type Counts struct {
	Queued    int `json:"queued"`
	Running   int `json:"running"`
	Completed int `json:"completed"`
	Failed    int `json:"failed"`
	Cancelled int `json:"cancelled"`
}

// SubmitBatch stores a task for each item, or none.
func (s *Service) SubmitBatch(ctx context.Context, account string, req BatchRequest) (AcceptedBatch, error) {
	if err := s.checkBatch(ctx, account, &req); err != nil {
		return store.ReplayOrReject[AcceptedBatch](ctx, s.db, err)
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (AcceptedBatch, error) {
		id := store.NewID()
		binding, err := s.deliveries.Bind(tx, account, delivery.Target{URL: req.WebhookURL})
		if err != nil {
			return AcceptedBatch{}, err
		}
		tasks, err := s.accept(tx, account, &id, req.Items...)
		if err != nil {
			return AcceptedBatch{}, err
		}
		// The batch's binding was the first, so only it has the secret of a new endpoint.
		for i := range tasks {
			if tasks[i].EndpointID == binding.EndpointID {
				tasks[i].Binding = binding
			}
		}
		return AcceptedBatch{ID: id, Tasks: tasks, Binding: binding}, nil
	})
}

// checkBatch checks the items side by side, since each may wait for DNS, and names the first at fault.
func (s *Service) checkBatch(ctx context.Context, account string, req *BatchRequest) error {
	if n := len(req.Items); n < 1 || n > maxBatch {
		return apierr.Invalid("items",
			"there are %d items; give 1 to %d, and send the rest as another batch", n, maxBatch)
	}
	if req.WebhookURL != "" {
		if err := s.deliveries.CheckURL(ctx, "webhook_url", req.WebhookURL); err != nil {
			return err
		}
	}
	var checks errgroup.Group
	checks.SetLimit(8)
	errs := make([]error, len(req.Items))
	for i := range req.Items {
		checks.Go(func() error {
			item := &req.Items[i]
			errs[i] = s.checkTask(ctx, account, item)
			if f, ok := errors.AsType[*apierr.Error](errs[i]); ok {
				f.Field = fmt.Sprintf("items[%d].%s", i, f.Field)
			}
			item.WebhookURL = cmp.Or(item.WebhookURL, req.WebhookURL)
			return nil
		})
	}
	_ = checks.Wait()
	return cmp.Or(errs...)
}

// Batch returns one of an account's batches, with its tasks in the order of its items.
func (s *Service) Batch(ctx context.Context, account, id string) (Batch, error) {
	tasks, err := store.All(s.db.Reader(ctx), (*Task).fields,
		`SELECT `+taskColumns+` FROM runs WHERE batch_id = $1 AND account = $2 ORDER BY id`, id, account)
	if err != nil {
		return Batch{}, err
	}
	if len(tasks) == 0 {
		return Batch{}, apierr.NotFound("batch")
	}
	byStatus := map[Status]int{}
	for _, task := range tasks {
		byStatus[task.Status]++
	}
	counts := Counts{
		Queued:    byStatus[Queued],
		Running:   byStatus[Running],
		Completed: byStatus[Completed],
		Failed:    byStatus[Failed],
		Cancelled: byStatus[Cancelled],
	}
	return Batch{ID: id, Tasks: tasks, Counts: counts}, nil
}
