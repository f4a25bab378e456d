package api

import (
	"context"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"krawl/internal/platform/store"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

func (s *server) lookoutRoutes() {
	route(s, operation{
		id:         "create-lookout",
		pattern:    "POST /lookouts",
		summary:    "Make a lookout, and start its baseline run",
		status:     http.StatusCreated,
		idempotent: true,
		example: `{"query": "What does the Pro plan cost?", "urls": ["https://example.com/pricing"],
			"schedule": "hourly", "notify": "changes"}`,
	}, s.createLookout)

	route(s, operation{
		id:      "list-lookouts",
		pattern: "GET /lookouts",
		summary: "List lookouts",
	}, s.listLookouts)

	route(s, operation{
		id:      "get-lookout",
		pattern: "GET /lookouts/{id}",
		summary: "Get a lookout",
	}, s.getLookout)

	route(s, operation{
		id:      "update-lookout",
		pattern: "PATCH /lookouts/{id}",
		summary: "Edit, pause or resume a lookout",
		example: `{"active": false}`,
	}, s.updateLookout)

	handle(s, operation{
		id:      "delete-lookout",
		pattern: "DELETE /lookouts/{id}",
		summary: "Delete a lookout",
		status:  http.StatusNoContent,
	}, s.deleteLookout)

	handle(s, operation{
		id:         "run-lookout",
		pattern:    "POST /lookouts/{id}/run",
		summary:    "Run a lookout now",
		status:     http.StatusAccepted,
		idempotent: true,
	}, s.runLookout)

	route(s, operation{
		id:      "list-runs",
		pattern: "GET /lookouts/{id}/runs",
		summary: "List a lookout's runs",
	}, s.listRuns)
}

// lookoutRequest is a lookout.Spec, whose query may be left out.
type lookoutRequest lookout.Spec

// TransformSchema implements huma.SchemaTransformer.
func (lookoutRequest) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	schema.Required = nil
	schema.Properties["query"].Description += " It may be left out if there are urls."
	return schema
}

func (s *server) createLookout(
	ctx context.Context, account string, in *jsonBody[lookoutRequest],
) (lookout.Saved, error) {
	return s.Lookouts.Create(ctx, account, lookout.Spec(in.Body))
}

type listLookoutsInput struct {
	store.Paging
	lookout.Filter
}

func (s *server) listLookouts(
	ctx context.Context, account string, in *listLookoutsInput,
) (store.Page[lookout.Lookout], error) {
	return s.Lookouts.List(ctx, account, in.Filter, in.Paging)
}

func (s *server) getLookout(ctx context.Context, account string, in *byID) (lookout.Lookout, error) {
	return s.Lookouts.Get(ctx, account, in.ID)
}

// lookoutPatch has the fields of a lookout.Spec, each of which may be left out or null.
type lookoutPatch lookout.Edit

// Schema implements huma.SchemaProvider.
func (lookoutPatch) Schema(registry huma.Registry) *huma.Schema {
	schema := huma.SchemaFromType(registry, reflect.TypeFor[lookout.Spec]())
	schema.Required = nil
	schema.Description = "The fields to change. null sets one back to its default."
	return schema
}

func (s *server) updateLookout(
	ctx context.Context, account string, in *byIDWithBody[lookoutPatch],
) (lookout.Saved, error) {
	return s.Lookouts.Update(ctx, account, in.ID, lookout.Edit(in.Body))
}

func (s *server) deleteLookout(ctx context.Context, account string, in *byID) (*empty, error) {
	return nil, s.Lookouts.Delete(ctx, account, in.ID)
}

type runLookoutOutput struct {
	RetryAfter string `header:"Retry-After" doc:"Seconds to wait, when the run failed with server_busy."`
	Body       lookout.Started
}

func (s *server) runLookout(ctx context.Context, account string, in *byID) (*runLookoutOutput, error) {
	started, err := s.Lookouts.RunNow(ctx, account, in.ID)
	if err != nil {
		return nil, err
	}
	logStarted(ctx, "run_id", started.RunID)
	return &runLookoutOutput{RetryAfter: retryAfterIf(started.Busy()), Body: started}, nil
}

type listRunsInput struct {
	store.Paging
	ID         string `path:"id"`
	HasChanges bool   `query:"has_changes" doc:"Only the runs that found changes."`
}

func (s *server) listRuns(ctx context.Context, account string, in *listRunsInput) (store.Page[run.LookoutRun], error) {
	return s.Lookouts.Runs(ctx, account, in.ID, in.HasChanges, in.Paging)
}
