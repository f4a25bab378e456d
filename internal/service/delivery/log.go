package delivery

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// Delivery is an event on its way to an endpoint, with every attempt so far.
type Delivery struct {
	ID            string          `json:"id"`
	EventID       string          `json:"event_id"`
	Event         string          `json:"event"`
	EndpointID    string          `json:"endpoint_id"`
	URL           secret.URL      `json:"url" doc:"A chat service's path is secret, and left out."`
	Status        Status          `json:"status" enum:"pending,delivered,failed,skipped"`
	Payload       json.RawMessage `json:"payload" doc:"The body that each attempt sends; a string if that is plain text."`
	NextAttemptAt timeutil.Time   `json:"next_attempt_at" doc:"Null also while an earlier event of its run is pending."`
	Attempts      []Attempt       `json:"attempts" doc:"Oldest first."`
	CreatedAt     timeutil.Time   `json:"created_at"`

	// TaskID is that of a task or of a lookout's run. Neither id is set for a test or a digest.
	TaskID    string `json:"-"`
	LookoutID string `json:"-"`

	runID        *string // set for a lookout's run
	format       string
	url          string // with its secrets
	subpathBytes int
}

// Attempt is one request to a receiver.
type Attempt struct {
	At         timeutil.Time `json:"at"`
	StatusCode *int          `json:"status_code"`
	Error      *string       `json:"error"`
	DurationMS int64         `json:"duration_ms"`
	Response   *string       `json:"response" doc:"The first 1,024 bytes of the answer's body."`
}

const selectDelivery = `SELECT id, id, event, endpoint_id, url, status, payload, next_attempt_at, created_at,
	CASE WHEN lookout_id IS NOT NULL THEN run_id END, format, subpath_bytes,
	coalesce(run_id, ''), coalesce(lookout_id, '') FROM deliveries`

func (d *Delivery) fields() []any {
	return []any{&d.ID, &d.EventID, &d.Event, &d.EndpointID, store.Sealed(&d.ID, &d.url), &d.Status,
		(*[]byte)(&d.Payload), &d.NextAttemptAt, &d.CreatedAt, &d.runID, &d.format, &d.subpathBytes,
		&d.TaskID, &d.LookoutID}
}

func (a *Attempt) fields() []any {
	return []any{&a.At, &a.StatusCode, &a.Error, &a.DurationMS, &a.Response}
}

// Filter narrows a list of deliveries. An empty field matches all.
type Filter struct {
	TaskID     string `query:"task_id" format:"uuid"`
	LookoutID  string `query:"lookout_id" format:"uuid"`
	EndpointID string `query:"endpoint_id" format:"uuid"`
	Status     string `query:"status" enum:"pending,delivered,failed,skipped"`
}

// query returns the start of the list's query, and the conditions to add to it.
func (f Filter) query() (string, []store.Filter) {
	filter := func(column, value string) store.Filter {
		return store.Filter{Condition: f.equals(column), Value: strings.ToLower(value)}
	}
	return selectDelivery + " WHERE " + f.equals("account") + " $1", []store.Filter{
		filter("run_id", f.TaskID),
		filter("lookout_id", f.LookoutID),
		filter("endpoint_id", f.EndpointID),
		filter("status", f.Status),
	}
}

// equals returns the start of a condition on a column. Joining an empty string to a
// column keeps its index out of the plan.
func (f Filter) equals(column string) string {
	if f.usesIndexOf(column) {
		return column + " ="
	}
	return column + " || '' ="
}

// usesIndexOf picks the index of the narrowest filter. SQLite by itself would pick the account's.
func (f Filter) usesIndexOf(column string) bool {
	// Most deliveries are delivered, so any other status is narrower than an endpoint.
	statusIsNarrow := f.Status != "" && f.Status != string(Delivered)
	switch {
	case f.TaskID != "":
		return column == "run_id"
	case f.LookoutID != "":
		return column == "lookout_id"
	case f.EndpointID != "" && !statusIsNarrow:
		return column == "endpoint_id"
	}
	return column == "account" || column == "status"
}

// Deliveries lists an account's deliveries.
func (s *Service) Deliveries(
	ctx context.Context, account string, f Filter, paging store.Paging,
) (store.Page[Delivery], error) {
	return store.Snapshot(ctx, s.db, func(q store.Querier) (store.Page[Delivery], error) {
		query, filters := f.query()
		page, err := store.List(q, (*Delivery).fields, query, account, paging, filters...)
		if err != nil {
			return store.Page[Delivery]{}, err
		}
		return store.Convert(page, func(d Delivery) (Delivery, error) { return describeDelivery(q, d) })
	})
}

// Delivery returns one of an account's deliveries.
func (s *Service) Delivery(ctx context.Context, account, id string) (Delivery, error) {
	return store.Snapshot(ctx, s.db, func(q store.Querier) (Delivery, error) { return ownDelivery(q, account, id) })
}

func ownDelivery(q store.Querier, account, id string) (Delivery, error) {
	d, err := store.One(q, (*Delivery).fields, selectDelivery+` WHERE id = $1 AND account = $2`, id, account)
	if err != nil {
		return Delivery{}, store.OrNotFound(err, "delivery")
	}
	return describeDelivery(q, d)
}

// describeDelivery returns a stored delivery as a client sees it.
func describeDelivery(q store.Querier, d Delivery) (Delivery, error) {
	attempts, err := store.All(q, (*Attempt).fields,
		`SELECT at, status_code, error, duration_ms, response FROM attempts WHERE delivery_id = $1 ORDER BY at`, d.ID)
	if err != nil {
		return Delivery{}, fmt.Errorf("reading a delivery's attempts: %w", err)
	}
	d.Attempts = attempts
	d.URL = Target{URL: d.url, Format: d.format}.Masked()
	if !json.Valid(d.Payload) {
		d.Payload, _ = store.JSON(string(d.Payload)) // a string always encodes
	}
	return d, nil
}

// Stat is a delivery as a chart shows it.
type Stat struct {
	Status   Status
	Attempts int
	// SlowestMS is how long its slowest attempt took.
	SlowestMS int
}

func (s *Stat) fields() []any { return []any{&s.Status, &s.Attempts, &s.SlowestMS} }

// Recent returns the last n deliveries of one of an account's endpoints, newest first.
func (s *Service) Recent(ctx context.Context, account, endpointID string, n int) ([]Stat, error) {
	q := s.db.Reader(ctx)
	if _, err := ownEndpoint(q, account, endpointID); err != nil {
		return nil, err
	}
	return store.All(q, (*Stat).fields,
		`SELECT status, count(at), coalesce(max(duration_ms), 0)
		FROM (SELECT id, status FROM deliveries WHERE endpoint_id = $1 ORDER BY id DESC LIMIT $2) AS recent
		LEFT JOIN attempts ON delivery_id = id GROUP BY id, status ORDER BY id DESC`, endpointID, n)
}
