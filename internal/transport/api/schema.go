package api

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/fields"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/account"
	"krawl/internal/service/collection"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

const schemaPrefix = "#/components/schemas/"

// schemaNames are for the types whose Go names say little without their packages.
// Generated clients name their classes after the schemas, so a released name stays.
var schemaNames = map[reflect.Type]string{
	reflect.TypeFor[account.Limits]():              "AccountLimits",
	reflect.TypeFor[account.Consumption]():         "AccountUsage",
	reflect.TypeFor[delivery.Health]():             "EndpointHealth",
	reflect.TypeFor[delivery.Registration]():       "EndpointRequest",
	reflect.TypeFor[delivery.Registered]():         "RegisteredEndpoint",
	reflect.TypeFor[delivery.Rotation]():           "RotationRequest",
	reflect.TypeFor[lookoutRequest]():              "LookoutRequest",
	reflect.TypeFor[lookout.Saved]():               "SavedLookout",
	reflect.TypeFor[lookout.Started]():             "StartedRun",
	reflect.TypeFor[research.Policy]():             "SourcePolicy",
	reflect.TypeFor[run.TaskRequest]():             "ResearchRequest",
	reflect.TypeFor[collection.File]():             "UploadedFile",
	reflect.TypeFor[store.Page[collection.File]](): "UploadedFilePage",
	reflect.TypeFor[report.Basis]():                "FieldBasis",
	reflect.TypeFor[run.Accepted]():                "AcceptedTask",
	reflect.TypeFor[run.LookoutRun]():              "Run",
	reflect.TypeFor[store.Page[run.LookoutRun]]():  "RunPage",
	reflect.TypeFor[run.Counts]():                  "BatchCounts",
	reflect.TypeFor[run.Evidence]():                "ComparisonCitation",
	reflect.TypeFor[run.Value]():                   "ConflictValue",
}

func newSchemaRegistry() huma.Registry {
	registry := huma.NewMapRegistry(schemaPrefix, schemaName)
	// The aliases give huma a schema for types of packages that do not import it.
	registry.RegisterTypeAlias(reflect.TypeFor[timeutil.Time](), reflect.TypeFor[timeSchema]())
	registry.RegisterTypeAlias(reflect.TypeFor[lookout.Format](), reflect.TypeFor[enumSchema[lookout.Format]]())
	registry.RegisterTypeAlias(
		reflect.TypeFor[lookout.DestinationFormat](), reflect.TypeFor[enumSchema[lookout.DestinationFormat]]())
	registry.RegisterTypeAlias(reflect.TypeFor[report.Confidence](), reflect.TypeFor[confidenceSchema]())
	return registry
}

func schemaName(t reflect.Type, hint string) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if name, ok := schemaNames[t]; ok {
		return name
	}
	name := huma.DefaultSchemaNamer(t, hint)
	// huma would call a store.Page[Task] PageTask.
	if item, ok := strings.CutPrefix(name, "Page"); ok {
		return item + "Page"
	}
	return name
}

type timeSchema struct{}

// Schema implements huma.SchemaProvider.
func (timeSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "date-time", Nullable: true}
}

type enumSchema[T fields.Enum] struct{}

// Schema implements huma.SchemaProvider.
func (enumSchema[T]) Schema(huma.Registry) *huma.Schema {
	var enum T
	schema := &huma.Schema{Type: huma.TypeString}
	for _, choice := range enum.Choices() {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}

type confidenceSchema struct{}

// Schema implements huma.SchemaProvider.
func (confidenceSchema) Schema(registry huma.Registry) *huma.Schema {
	schema := enumSchema[report.Confidence]{}.Schema(registry)
	schema.Nullable = true
	schema.Enum = append(schema.Enum, nil)
	return schema
}

// patchField is a field of a PATCH. Left out, its value is nil and changes nothing; null sets the zero value.
type patchField[T any] struct{ value *T }

func (p *patchField[T]) UnmarshalJSON(data []byte) error {
	p.value = new(T)
	return json.Unmarshal(data, p.value)
}

// Schema implements huma.SchemaProvider.
func (patchField[T]) Schema(registry huma.Registry) *huma.Schema {
	schema := *registry.Schema(reflect.TypeFor[T](), false, "")
	schema.Nullable = true
	return &schema
}
