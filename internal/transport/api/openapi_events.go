package api

import (
	"reflect"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"krawl/internal/engine/report"
	"krawl/webhook"
)

const (
	exampleID    = "0194696e-3c40-7a51-9f0e-5d1c2b7a8e01"
	exampleQuery = "What does the Pro plan cost?"
)

// eventKind says which fields of a webhook.Event one kind of event has, besides those that all have.
type eventKind struct {
	name     string
	summary  string
	required []string
	optional []string
	example  webhook.Event
}

var eventKinds = []eventKind{
	{
		name:     "task.completed",
		summary:  "A task has its result",
		required: []string{"task_id", "result_id", "query"},
		optional: []string{"confidence", "metadata", "batch_id"},
		example: webhook.Event{
			Type:       webhook.Completed,
			TaskID:     exampleID,
			ResultID:   exampleID,
			Query:      exampleQuery,
			Confidence: string(report.High),
		},
	},
	{
		name:     "task.error",
		summary:  "A task ended without a result",
		required: []string{"task_id", "error", "detail"},
		optional: []string{"metadata", "batch_id"},
		example: webhook.Event{
			Type:   webhook.Error,
			TaskID: exampleID,
			Error:  "cancelled",
			Detail: "The task was cancelled by its client.",
		},
	},
	lookoutEvent(eventKind{
		name:    "lookout.started",
		summary: "A lookout's run began",
		example: webhook.Event{Type: webhook.Started},
	}),
	lookoutEvent(eventKind{
		name:     "lookout.progress",
		summary:  "A run took five more steps",
		required: []string{"steps_completed"},
		example:  webhook.Event{Type: webhook.Progress, StepsCompleted: 5},
	}),
	lookoutEvent(eventKind{
		name:     "lookout.completed",
		summary:  "A run has its result and its diff",
		required: []string{"result_id", "has_changes", "diff", "result_preview"},
		optional: []string{"urls"},
		example: webhook.Event{
			Type:          webhook.Completed,
			ResultID:      exampleID,
			HasChanges:    true,
			Diff:          exampleDiff,
			ResultPreview: "# " + exampleQuery + "\n\n" + exampleDiff.Summary,
		},
	}),
	lookoutEvent(eventKind{
		name:     "lookout.error",
		summary:  "A run ended without a result",
		required: []string{"error", "detail", "steps_completed"},
		example: webhook.Event{
			Type:           webhook.Error,
			Error:          "sources_unavailable",
			Detail:         "Nothing could be read.",
			StepsCompleted: 1,
		},
	}),
	{
		name:     "lookout.digest",
		summary:  "The runs with changes since a destination's last digest",
		required: []string{"events"},
		example: webhook.Event{Type: webhook.Digest, Events: []webhook.Event{
			{Type: webhook.Completed, EventID: exampleID, LookoutID: exampleID, HasChanges: true, Diff: exampleDiff},
		}},
	},
	{
		name:     "endpoint.ping",
		summary:  "An endpoint is being tested",
		required: []string{"endpoint_id"},
		example:  webhook.Event{Type: webhook.Ping, EndpointID: exampleID},
	},
}

var exampleDiff = &webhook.Diff{
	HasChanges:       true,
	Summary:          "Pro plan: $20 → $25",
	NewFindings:      []string{},
	RemovedClaims:    []string{},
	UncheckedSources: []string{},
	ChangedData: []webhook.ChangedValue{
		{Field: "Pro plan", Old: "$20", New: "$25", URL: "https://example.com/pricing"},
	},
}

// lookoutEvent adds the fields that every event of a lookout's run has.
func lookoutEvent(kind eventKind) eventKind {
	kind.required = slices.Concat([]string{"lookout_id", "run_id", "run_number", "query"}, kind.required)
	kind.optional = append(kind.optional, "metadata")
	kind.example.LookoutID = exampleID
	kind.example.RunID = exampleID
	kind.example.RunNumber = 2
	kind.example.Query = exampleQuery
	return kind
}

// describeEvents lists each kind of event under the document's webhooks.
func describeEvents(doc *huma.OpenAPI) {
	anyEvent := huma.SchemaFromType(doc.Components.Schemas, reflect.TypeFor[webhook.Event]())
	doc.Webhooks = map[string]*huma.PathItem{}
	registry := doc.Components.Schemas
	var events []*huma.Schema
	for _, kind := range eventKinds {
		event := addSchema(registry, typeName(kind.name)+"Event", kind.schema(anyEvent))
		events = append(events, event)
		doc.Webhooks[kind.name] = &huma.PathItem{Post: kind.operation(event)}
	}
	body := &huma.Schema{Description: "The body of a webhook.", OneOf: events}
	doc.Extensions["x-webhook-event"] = addSchema(registry, "WebhookEvent", body)
}

func (k eventKind) operation(event *huma.Schema) *huma.Operation {
	example := k.example
	example.EventID = exampleID
	example.Timestamp = time.Date(2025, time.January, 15, 10, 5, 32, 184e6, time.UTC)
	signature := &huma.Param{
		Name:        webhook.SignatureHeader,
		In:          "header",
		Required:    true,
		Description: "t=<Unix seconds>,v1=<hex of the HMAC-SHA256 of t, a full stop and the raw body>",
		Schema:      &huma.Schema{Type: huma.TypeString},
	}
	return &huma.Operation{
		OperationID: k.name,
		Summary:     k.summary,
		Security:    []map[string][]string{},
		Parameters:  []*huma.Param{signature},
		RequestBody: jsonRequestBody(&huma.MediaType{Schema: event, Example: example}),
		Responses:   map[string]*huma.Response{"2XX": {Description: "OK. Any other answer is retried."}},
	}
}

func (k eventKind) schema(anyEvent *huma.Schema) *huma.Schema {
	schema := &huma.Schema{
		Type:       huma.TypeObject,
		Required:   slices.Concat([]string{"event", "timestamp", "event_id"}, k.required),
		Properties: map[string]*huma.Schema{},
	}
	for _, name := range slices.Concat(schema.Required, k.optional) {
		schema.Properties[name] = anyEvent.Properties[name]
	}
	if confidence, ok := schema.Properties["confidence"]; ok {
		confidence.Enum = []any{report.High, report.Low}
	}
	schema.Properties["event"] = &huma.Schema{Type: huma.TypeString, Enum: []any{k.example.Type}}
	return schema
}
