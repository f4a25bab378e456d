package api

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	htmltemplate "html/template"
	"maps"
	"slices"
	"strings"
	texttemplate "text/template"

	"github.com/danielgtaylor/huma/v2"
)

var (
	//go:embed reference.html
	referenceTemplate string
	//go:embed reference.css
	referenceStyle string
	//go:embed llms.txt
	llmsTemplate string

	styleHash       = sha256.Sum256([]byte(referenceStyle))
	referencePolicy = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) + "'"
)

// reference is the OpenAPI document, in the order in which people read it.
type reference struct {
	Info     *huma.Info
	Style    htmltemplate.CSS
	Groups   []routeGroup
	Webhooks []routeEntry
	Types    []typeEntry
}

type routeGroup struct {
	Name   string
	Routes []routeEntry
}

type routeEntry struct {
	*huma.Operation
	Path    string
	Params  []fieldEntry
	Body    typeLabel
	Example string
	Answers []fieldEntry // by status
}

type typeEntry struct {
	Name, Description string
	Fields            []fieldEntry
	Choices           []typeLabel
}

type fieldEntry struct {
	Name, Description string
	Type              typeLabel
	IsRequired        bool
}

// typeLabel names a type. Link is the named type in it, if any.
type typeLabel struct{ Text, Link string }

func labelOf(schema *huma.Schema) typeLabel {
	var label typeLabel
	switch {
	case schema.Ref != "":
		name := strings.TrimPrefix(schema.Ref, schemaPrefix)
		label = typeLabel{Text: name, Link: name}
	case len(schema.OneOf) > 0:
		label = labelOf(schema.OneOf[0])
		label.Text += " or null"
	case schema.Items != nil:
		label = labelOf(schema.Items)
		label.Text = "list of " + label.Text
	case len(schema.Enum) > 0:
		var choices []string
		for _, choice := range slices.DeleteFunc(slices.Clone(schema.Enum), func(c any) bool { return c == nil }) {
			choices = append(choices, fmt.Sprintf("%q", choice))
		}
		label.Text = strings.Join(choices, " | ")
	case schema.Format == "date-time":
		label.Text = "time"
	default:
		label.Text = cmp.Or(schema.Type, "any value")
	}
	if schema.Nullable {
		label.Text += " or null"
	}
	return label
}

// labelOfContent names a body by its type if it is structured, and else by its media type.
func labelOfContent(content map[string]*huma.MediaType) typeLabel {
	for mediaType, body := range content {
		label := labelOf(body.Schema)
		if mediaType != jsonType {
			label.Text = mediaType
		}
		return label
	}
	return typeLabel{}
}

func newRouteEntry(path string, op *huma.Operation) routeEntry {
	entry := routeEntry{Operation: op, Path: path}
	for _, p := range op.Parameters {
		if p.In != "path" {
			description := cmp.Or(p.Description, p.Schema.Description)
			entry.Params = append(entry.Params, fieldEntry{p.Name, description, labelOf(p.Schema), p.Required})
		}
	}
	if op.RequestBody != nil {
		entry.Body = labelOfContent(op.RequestBody.Content)
		if body := op.RequestBody.Content[jsonType]; body != nil && body.Example != nil {
			example, _ := json.MarshalIndent(body.Example, "", "  ") // the document has encoded it before
			entry.Example = string(example)
		}
	}
	for _, status := range slices.Sorted(maps.Keys(op.Responses)) {
		if status != "default" {
			answer := fieldEntry{Name: status, Type: labelOfContent(op.Responses[status].Content)}
			entry.Answers = append(entry.Answers, answer)
		}
	}
	return entry
}

func newTypeEntry(name string, schema *huma.Schema) typeEntry {
	entry := typeEntry{Name: name, Description: schema.Description}
	for _, choice := range schema.OneOf {
		entry.Choices = append(entry.Choices, labelOf(choice))
	}
	for _, field := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[field]
		isRequired := slices.Contains(schema.Required, field)
		entry.Fields = append(entry.Fields, fieldEntry{field, property.Description, labelOf(property), isRequired})
	}
	return entry
}

func newReference() reference {
	doc := newDocument()
	r := reference{Info: doc.Info, Style: htmltemplate.CSS(referenceStyle)}
	byGroup := map[string][]routeEntry{}
	for _, path := range slices.Sorted(maps.Keys(doc.Paths)) {
		for _, op := range operationsOf(doc.Paths[path]) {
			byGroup[op.Tags[0]] = append(byGroup[op.Tags[0]], newRouteEntry(path, op))
		}
	}
	for _, name := range []string{"research", "tasks", "results", "collections", "lookouts", "webhooks"} {
		r.Groups = append(r.Groups, routeGroup{Name: typeName(name), Routes: byGroup[name]})
		delete(byGroup, name)
	}
	others := routeGroup{Name: "Others"}
	for _, name := range slices.Sorted(maps.Keys(byGroup)) {
		others.Routes = append(others.Routes, byGroup[name]...)
	}
	r.Groups = append(r.Groups, others)

	for _, kind := range eventKinds {
		r.Webhooks = append(r.Webhooks, newRouteEntry(kind.name, doc.Webhooks[kind.name].Post))
	}
	schemas := doc.Components.Schemas.Map()
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		r.Types = append(r.Types, newTypeEntry(name, schemas[name]))
	}
	return r
}

// referencePage is the API's reference for people.
func referencePage() ([]byte, error) {
	var page bytes.Buffer
	err := htmltemplate.Must(htmltemplate.New("").Parse(referenceTemplate)).Execute(&page, newReference())
	return page.Bytes(), err
}

// llmsText is a short one for language models.
func llmsText() ([]byte, error) {
	var page bytes.Buffer
	err := texttemplate.Must(texttemplate.New("").Parse(llmsTemplate)).Execute(&page, newReference())
	return page.Bytes(), err
}
