package mcp

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
)

// schemaOf describes a tool's arguments by the same tags that describe the API's.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {Type: "object"}},
	})
	if err != nil {
		panic(err) // T has a field that JSON cannot hold, which is a bug
	}
	annotate(schema, reflect.TypeFor[T]())
	if reflect.TypeFor[T]() == reflect.TypeFor[lookout.Spec]() {
		schema.Required = nil // urls can stand in for its query
	}
	return schema
}

// annotate adds each field's help and choices, which the library does not read, to the schema of a type.
func annotate(schema *jsonschema.Schema, t reflect.Type) {
	// The library gives a pointer or a slice the types ["null", its own]. Some models' APIs reject such a list.
	if len(schema.Types) == 2 {
		schema.Type = schema.Types[1]
		schema.Types = nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if schema.Items != nil {
		annotate(schema.Items, t.Elem())
	}
	if t.Kind() != reflect.Struct {
		return
	}
	for _, field := range fields.OfType(t) {
		property := schema.Properties[field.Name]
		property.Description = field.Help
		for _, choice := range field.Choices {
			property.Enum = append(property.Enum, choice)
		}
		annotate(property, field.Type)
	}
}
