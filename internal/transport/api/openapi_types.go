package api

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/danielgtaylor/huma/v2"

	"krawl/internal/service/collection"
	"krawl/internal/service/run"
)

// This file gives the document the names and types that generated clients need, and that no Go type has.

// addSchema names a schema, and returns a reference to it.
func addSchema(registry huma.Registry, name string, schema *huma.Schema) *huma.Schema {
	registry.Map()[name] = schema
	return &huma.Schema{Ref: schemaPrefix + name}
}

// typeName turns a name such as report_chunk or task.error into ReportChunk or TaskError.
func typeName(name string) (typeName string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		typeName += strings.ToUpper(word[:1]) + word[1:]
	}
	return typeName
}

func orNull(schema *huma.Schema) *huma.Schema {
	if schema.Ref != "" {
		return &huma.Schema{Description: schema.Description, OneOf: []*huma.Schema{{Ref: schema.Ref}, {Type: "null"}}}
	}
	nullable := *schema
	nullable.Nullable = schema.Type != ""
	if len(schema.Enum) > 0 && !slices.Contains(schema.Enum, nil) {
		nullable.Enum = append(slices.Clip(schema.Enum), nil)
	}
	return &nullable
}

// describePatch says that each field of a lookout's PATCH may be null.
func describePatch(patch *huma.Operation, registry huma.Registry) {
	body := patch.RequestBody.Content[jsonType]
	for name, property := range body.Schema.Properties {
		body.Schema.Properties[name] = orNull(property)
	}
	body.Schema = addSchema(registry, "LookoutPatch", body.Schema)
}

// describeStream names the events of a task's stream. OpenAPI 3.1 has no place for them, so an extension
// refers to them: huma leaves out a schema that nothing refers to.
func describeStream(doc *huma.OpenAPI) {
	registry := doc.Components.Schemas
	var events []*huma.Schema
	for _, event := range []struct {
		name string
		data reflect.Type
	}{
		{"session", reflect.TypeFor[sessionData]()},
		{"plan", reflect.TypeFor[planData]()},
		{"query", reflect.TypeFor[queryData]()},
		{"source", reflect.TypeFor[sourceData]()},
		{"report_chunk", reflect.TypeFor[chunkData]()},
		{"result", reflect.TypeFor[run.Result]()},
		{"error", reflect.TypeFor[errorData]()},
		{"done", reflect.TypeFor[doneData]()},
	} {
		events = append(events, addSchema(registry, "Stream"+typeName(event.name), &huma.Schema{
			Type:     huma.TypeObject,
			Required: []string{"event", "id", "data"},
			Properties: map[string]*huma.Schema{
				"event": {Type: huma.TypeString, Enum: []any{event.name}},
				"id":    {Type: huma.TypeInteger, Description: "For Last-Event-ID."},
				"data":  registry.Schema(event.data, true, ""),
			},
		}))
	}
	anyEvent := &huma.Schema{Description: "One server-sent event of a task.", OneOf: events}
	doc.Extensions["x-stream-event"] = addSchema(registry, "StreamEvent", anyEvent)
}

func uploadFormSchema(registry huma.Registry) *huma.Schema {
	form := huma.SchemaFromType(registry, reflect.TypeFor[run.TaskRequest]())
	for _, name := range []string{"urls", "read", "sources", "source_policy"} {
		delete(form.Properties, name)
	}
	form.Properties["files"] = &huma.Schema{
		Type:     huma.TypeArray,
		Items:    binarySchema(),
		MinItems: new(1),
		MaxItems: new(collection.MaxAttachedFiles),
	}
	form.Required = append(form.Required, "files")
	return addSchema(registry, "UploadRequest", form)
}

// describeFileRoutes writes the mux's wildcard as OpenAPI has it, and adds the second status of an upload.
func describeFileRoutes(doc *huma.OpenAPI) {
	const pattern = "/collections/{name}/files/{path...}"
	item := doc.Paths[pattern]
	delete(doc.Paths, pattern)
	doc.Paths[strings.Replace(pattern, "...", "", 1)] = item
	item.Put.Responses["201"] = &huma.Response{Description: "Created", Content: item.Put.Responses["200"].Content}
}

// narrowTypes says more of the fields whose Go types take more values than they ever have.
func narrowTypes(registry huma.Registry) {
	for _, schema := range registry.Map() {
		for name, property := range schema.Properties {
			narrowed := *property
			switch name {
			case "mode":
				narrowed.Enum = []any{"deep", "quick"}
				if narrowed.Nullable {
					narrowed.Enum = append(narrowed.Enum, nil)
				}
			case "metadata", "output_schema":
				narrowed.Type = huma.TypeObject
				narrowed.AdditionalProperties = true
				narrowed.Nullable = slices.Contains(schema.Required, name) || schema == registry.Map()["LookoutPatch"]
			case "created_at", "uploaded_at", "fetched_at", "resets_at", "at":
				narrowed.Nullable = false
			}
			schema.Properties[name] = &narrowed
		}
	}
}
