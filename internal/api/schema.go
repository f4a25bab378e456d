package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

func init() {
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true
	huma.NewError = newProblem
}

// timestamp describes a chrono.Time.
type timestamp struct{}

func (timestamp) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "date-time", Nullable: true}
}

// patch is a field of a PATCH. Left out, it is nil and changes nothing; null
// sets the zero value.
type patch[T any] struct{ value *T }

func (p *patch[T]) UnmarshalJSON(data []byte) error {
	p.value = new(T)
	return json.Unmarshal(data, p.value)
}

func (patch[T]) Schema(r huma.Registry) *huma.Schema {
	schema := *r.Schema(reflect.TypeFor[T](), false, "")
	schema.Nullable = true
	return &schema
}
