package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// openAPI is the document of the first server that started. Every test's responses and events are checked against it.
var openAPI atomic.Pointer[openAPIDocument]

type openAPIDocument struct {
	Version    string              `json:"openapi"`
	Paths      map[string]pathItem `json:"paths"`
	Webhooks   map[string]pathItem `json:"webhooks"`
	Components struct {
		Schemas map[string]json.RawMessage `json:"schemas"`
	} `json:"components"`

	pathPatterns map[string]*regexp.Regexp

	mu       sync.Mutex
	compiler *jsonschema.Compiler
	compiled map[string]*jsonschema.Schema // by location
}

// pathItem has a path's operations by their lower-case method.
type pathItem map[string]operation

type operation struct {
	ID          string                     `json:"operationId"`
	Security    json.RawMessage            `json:"security"`
	RequestBody bodyDescription            `json:"requestBody"`
	Responses   map[string]bodyDescription `json:"responses"`
}

type bodyDescription struct {
	Content map[string]struct {
		Example json.RawMessage `json:"example"`
	} `json:"content"` // by media type
}

// loadOpenAPI sets openAPI from a server, unless it is set already.
func loadOpenAPI(t testing.TB, serverURL string) {
	t.Helper()
	if openAPI.Load() != nil {
		return
	}
	api := &apiClient{t: t, url: serverURL, skipSchemaCheck: true}
	text := api.get("/openapi.json").body
	d := decodeJSON[*openAPIDocument](t, text)

	parameter := regexp.MustCompile(`\{\w+\}`)
	d.pathPatterns = map[string]*regexp.Regexp{}
	for path := range d.Paths {
		pattern := parameter.ReplaceAllString(strings.Replace(path, "{path}", ".+", 1), "[^/]+")
		d.pathPatterns[path] = regexp.MustCompile("^" + pattern + "$")
	}

	// Clients must allow for new fields, but here a field that is not described is a fault.
	strict := strings.ReplaceAll(text, `"properties":{`, `"unevaluatedProperties":false,"properties":{`)
	resource, err := jsonschema.UnmarshalJSON(strings.NewReader(strict))
	must(t, err)
	d.compiler = jsonschema.NewCompiler()
	d.compiler.AssertFormat()
	must(t, d.compiler.AddResource("urn:krawl", resource))
	d.compiled = map[string]*jsonschema.Schema{}
	openAPI.CompareAndSwap(nil, d)
}

// routeFor fills in a described path, and returns a route for apiClient.request.
func routeFor(method, path, id string) string {
	return strings.ToUpper(
		method,
	) + " " + strings.NewReplacer(
		"{id}",
		id,
		"{n}",
		"1",
		"{name}",
		id,
		"{path}",
		"a.md",
	).Replace(
		path,
	)
}

func (d *openAPIDocument) checkResponse(route string, r response) {
	r.t.Helper()
	// A format other than JSON is described under a route of its own.
	if r.body == "" || strings.Contains(route, "format=") && r.header.Get("Content-Type") != "application/json" {
		return
	}
	method, target, _ := strings.Cut(route, " ")
	method = strings.ToLower(method)
	requestPath, _, _ := strings.Cut(target, "?")
	mediaType, _, _ := strings.Cut(r.header.Get("Content-Type"), ";")
	status := strconv.Itoa(r.status)
	if r.status >= http.StatusBadRequest {
		status = "default"
	}

	for path, pattern := range d.pathPatterns {
		op, ok := d.Paths[path][method]
		_, hasOwnPath := d.Paths[requestPath][method]
		if !ok || !pattern.MatchString(requestPath) || hasOwnPath && path != requestPath {
			continue
		}
		if _, ok := op.Responses[status].Content[mediaType]; !ok {
			r.t.Errorf("%s answered %d with %s, which is not described", route, r.status, mediaType)
		} else if mediaType == "application/json" {
			d.checkBody(r.t, r.body, "paths", path, method, "responses", status)
		}
	}
}

func (d *openAPIDocument) checkEvent(t testing.TB, event receivedEvent) {
	t.Helper()
	sender := "task"
	if event.LookoutID != "" || len(event.Events) > 0 {
		sender = "lookout"
	} else if event.EndpointID != "" {
		sender = "endpoint"
	}
	d.checkBody(t, event.body, "webhooks", sender+"."+string(event.Type), "post", "requestBody")
}

// checkBody validates JSON against the request body or response that keys lead to in the document.
func (d *openAPIDocument) checkBody(t testing.TB, body string, keys ...string) {
	t.Helper()
	if err := d.validate(body, keys); err != nil {
		t.Errorf("%v does not describe %.300s: %v", keys, body, err)
	}
}

func (d *openAPIDocument) validate(body string, keys []string) error {
	location := "urn:krawl#"
	for _, key := range append(keys, "content", "application/json", "schema") {
		location += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	schema, err := d.schemaAt(location)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(body))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func (d *openAPIDocument) schemaAt(location string) (*jsonschema.Schema, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if schema, ok := d.compiled[location]; ok {
		return schema, nil
	}
	schema, err := d.compiler.Compile(location)
	if err != nil {
		return nil, err
	}
	d.compiled[location] = schema
	return schema, nil
}
