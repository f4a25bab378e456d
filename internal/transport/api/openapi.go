package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
)

// openAPIHandler serves the description of the routes, which it writes on first use.
func openAPIHandler() http.Handler {
	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(newDocument()) })
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		data, err := document()
		if err != nil {
			errInternal.write(w)
			return
		}
		w.Header().Set("Content-Type", jsonType)
		_, _ = w.Write(data) // it fails only for a client that has gone
	})
}

// newDocument adds what huma cannot infer to the document that it makes. It registers the routes afresh, since
// it changes schemas that the server validates requests by.
func newDocument() *huma.OpenAPI {
	s := newServer(Services{})
	doc := s.huma.OpenAPI()
	doc.Info.Description = "Krawl researches questions in the background, and calls back with a cited report. " +
		"Later releases may add fields to answers and events, and values to enumerations."
	doc.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"key":    {Type: "apiKey", In: "header", Name: "X-API-Key"},
		"bearer": {Type: "http", Scheme: "bearer"},
	}
	doc.Security = []map[string][]string{{"key": {}}, {"bearer": {}}}

	registry := doc.Components.Schemas
	for _, described := range operationsIn(doc) {
		op := s.operations[described.OperationID]
		describeRequest(described, op)
		describeResponse(described, op, registry)
	}
	describeEvents(doc)
	describeSpecFields(registry.Schema(reflect.TypeFor[lookout.Lookout](), false, ""))
	describeSpecFields(registry.Schema(reflect.TypeFor[lookout.Saved](), false, ""))
	allowNullObjects(registry)
	allowNewResponseFields(doc)
	return doc
}

func operationsIn(doc *huma.OpenAPI) []*huma.Operation {
	var all []*huma.Operation
	for _, item := range doc.Paths {
		all = append(all, item.Get, item.Post, item.Patch, item.Delete)
	}
	return slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil })
}

func describeRequest(described *huma.Operation, op operation) {
	firstSegment, _, _ := strings.Cut(strings.TrimPrefix(described.Path, "/"), "/")
	described.Tags = []string{firstSegment}
	if !needsKey(described.Path) {
		described.Security = []map[string][]string{}
	}
	if op.idempotent {
		described.Parameters = append(described.Parameters, &huma.Param{
			Name:        idempotencyHeader,
			In:          "header",
			Description: "For 24 hours, the same key and body get the first answer.",
			Schema:      &huma.Schema{Type: huma.TypeString, MaxLength: new(maxIdempotencyKeyBytes)},
		})
	}
	if op.example != "" {
		described.RequestBody.Content[jsonType].Example = json.RawMessage(op.example)
	}
	if described.Path == importPath {
		file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
		described.RequestBody = &huma.RequestBody{
			Required: true,
			Content:  map[string]*huma.MediaType{"application/octet-stream": file},
		}
	}
	if described.Path == billingPath {
		described.RequestBody = jsonRequestBody(&huma.MediaType{Schema: &huma.Schema{Type: huma.TypeObject}})
	}
}

func jsonRequestBody(content *huma.MediaType) *huma.RequestBody {
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{jsonType: content}}
}

// describeResponse describes the body of a route whose handler writes its own.
func describeResponse(described *huma.Operation, op operation, registry huma.Registry) {
	if len(op.produces) == 0 {
		return
	}
	success := described.Responses[strconv.Itoa(described.DefaultStatus)]
	success.Headers = nil
	success.Content = map[string]*huma.MediaType{}
	for _, contentType := range op.produces {
		success.Content[contentType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	}
	if op.jsonResponse != nil {
		success.Content[jsonType] = &huma.MediaType{Schema: registry.Schema(op.jsonResponse, true, "")}
	}
}

// describeSpecFields says that a lookout's resource has every field of its spec, though a request need not.
func describeSpecFields(resource *huma.Schema) {
	for _, field := range fields.Of[lookout.Spec]() {
		if field.Optional {
			resource.Required = append(resource.Required, field.Name)
		}
		// A property with no type takes any value, or is a reference, which allowNullObjects sees to.
		property := resource.Properties[field.Name]
		if property.Type != "" && lookout.MayBeNull(field) {
			property.Nullable = true
		}
	}
}

// allowNullObjects says of each pointer to a struct that is always written that it may be null, which huma cannot.
func allowNullObjects(registry huma.Registry) {
	for name, schema := range registry.Map() {
		for _, field := range fields.OfType(registry.TypeFromRef(schemaPrefix + name)) {
			property := schema.Properties[field.Name]
			isStructPointer := field.Type.Kind() == reflect.Pointer && property.Ref != ""
			if isStructPointer && slices.Contains(schema.Required, field.Name) {
				schema.Properties[field.Name] = &huma.Schema{
					Description: property.Description,
					OneOf:       []*huma.Schema{{Ref: property.Ref}, {Type: "null"}},
				}
			}
		}
	}
}

// allowNewResponseFields lets later releases add fields to the schemas that no request uses.
func allowNewResponseFields(doc *huma.OpenAPI) {
	registry := doc.Components.Schemas
	inRequests := map[*huma.Schema]bool{}
	for _, op := range operationsIn(doc) {
		if op.RequestBody != nil && op.Path != importPath {
			markReachable(registry, op.RequestBody.Content[jsonType].Schema, inRequests)
		}
	}
	for _, schema := range registry.Map() {
		if !inRequests[schema] {
			schema.AdditionalProperties = nil
		}
	}
}

// markReachable adds a schema, and all that it refers to, to seen.
func markReachable(registry huma.Registry, schema *huma.Schema, seen map[*huma.Schema]bool) {
	if schema == nil || seen[schema] {
		return
	}
	seen[schema] = true
	if schema.Ref != "" {
		markReachable(registry, registry.SchemaFromRef(schema.Ref), seen)
	}
	markReachable(registry, schema.Items, seen)
	for _, property := range schema.Properties {
		markReachable(registry, property, seen)
	}
}
