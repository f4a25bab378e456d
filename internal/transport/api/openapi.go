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

// OpenAPI returns the description of the routes.
func OpenAPI() ([]byte, error) {
	data, err := json.MarshalIndent(newDocument(), "", " ")
	return append(data, '\n'), err
}

// serveOnce serves a page that never changes, and writes it on first use.
func serveOnce(contentType string, write func() ([]byte, error)) http.Handler {
	page := sync.OnceValues(write)
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		data, err := page()
		if err != nil {
			errInternal.write(w)
			return
		}
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Security-Policy", referencePolicy)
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
		describeRequest(described, op, registry)
		describeResponse(described, op, registry)
	}
	doc.Extensions = map[string]any{}
	describeEvents(doc)
	describeStream(doc)
	describePatch(doc.Paths["/lookouts/{id}"].Patch, registry)
	describeFileRoutes(doc)
	describeSpecFields(registry.Schema(reflect.TypeFor[lookout.Lookout](), false, ""))
	describeSpecFields(registry.Schema(reflect.TypeFor[lookout.Saved](), false, ""))
	allowNullObjects(registry)
	allowNewResponseFields(doc)
	narrowTypes(registry)
	return doc
}

func operationsIn(doc *huma.OpenAPI) (all []*huma.Operation) {
	for _, item := range doc.Paths {
		all = append(all, operationsOf(item)...)
	}
	return all
}

func operationsOf(item *huma.PathItem) []*huma.Operation {
	all := []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete}
	return slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil })
}

func describeRequest(described *huma.Operation, op operation, registry huma.Registry) {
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
	if op.consumes != "" {
		schema := binarySchema()
		if op.consumes == formType {
			schema = uploadFormSchema(registry)
		}
		described.RequestBody = &huma.RequestBody{
			Required: true,
			Content:  map[string]*huma.MediaType{op.consumes: {Schema: schema}},
		}
	}
	if described.Path == billingPath {
		described.RequestBody = jsonRequestBody(&huma.MediaType{Schema: &huma.Schema{Type: huma.TypeObject}})
	}
}

func jsonRequestBody(content *huma.MediaType) *huma.RequestBody {
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{jsonType: content}}
}

// describeResponse describes the body of a route whose handler writes its own. A generator needs each
// operation to have one type of answer, so a parameter that picks another is left to the description.
func describeResponse(described *huma.Operation, op operation, registry huma.Registry) {
	if len(op.produces) == 0 && op.jsonResponse == nil {
		return
	}
	success := described.Responses[strconv.Itoa(described.DefaultStatus)]
	success.Headers = nil
	success.Content = map[string]*huma.MediaType{}
	for _, contentType := range op.produces {
		schema := &huma.Schema{Type: huma.TypeString}
		if !strings.HasPrefix(contentType, "text/") && !strings.HasSuffix(contentType, "xml") {
			schema = binarySchema()
		}
		success.Content[contentType] = &huma.MediaType{Schema: schema}
	}
	if op.jsonResponse != nil {
		success.Content[jsonType] = &huma.MediaType{Schema: registry.Schema(op.jsonResponse, true, "")}
		described.Parameters = slices.DeleteFunc(described.Parameters, func(p *huma.Param) bool {
			return p.Name == "format"
		})
	}
}

func binarySchema() *huma.Schema { return &huma.Schema{Type: huma.TypeString, Format: "binary"} }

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
		goType := registry.TypeFromRef(schemaPrefix + name)
		if goType == nil {
			continue
		}
		for _, field := range fields.OfType(goType) {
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
		if op.RequestBody != nil && op.RequestBody.Content[jsonType] != nil {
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
	for _, choice := range schema.OneOf {
		markReachable(registry, choice, seen)
	}
	for _, property := range schema.Properties {
		markReachable(registry, property, seen)
	}
}
