package web

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
)

// nestedFields are the fields of a lookout whose own fields each have an input, named as in read.select.
var nestedFields = []string{"read", "when", "destinations"}

// decodeLookout is decodeForm, with the nested fields.
func decodeLookout(values url.Values) (lookout.Spec, error) {
	spec, err := decodeForm[lookout.Spec](values)
	read, readErr := decodeNested[research.Reading](values, "read")
	for line := range strings.Lines(values.Get("read.headers")) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if read == nil {
			read = &research.Reading{}
		}
		if err := read.AddHeader(line); err != nil {
			readErr = errors.Join(readErr, apierr.Invalid("read.headers", "%s", err))
		}
	}
	when, whenErr := decodeNested[condition.When](values, "when")
	spec.Read = read
	spec.When = when
	for i := 0; values.Has(fmt.Sprintf("destinations[%d].url", i)); i++ {
		d, _ := decodeNested[lookout.Destination](values, fmt.Sprintf("destinations[%d]", i)) // it has only strings
		if d != nil && d.URL != "" {
			spec.Destinations = append(spec.Destinations, *d)
		}
	}
	return spec, errors.Join(err, readErr, whenErr)
}

// decodeNested returns nil if all of a T's inputs are empty.
func decodeNested[T any](values url.Values, prefix string) (*T, error) {
	var nested T
	var errs []error
	for _, field := range fields.Of[T]() {
		name := prefix + "." + field.Name
		if field.Type.Kind() == reflect.Map {
			continue
		}
		for _, text := range splitInput(field, strings.Join(values[name], "\n")) {
			if field.Set(&nested, text) != nil {
				errs = append(errs, apierr.Invalid(name, "it must be a plain number, such as 50"))
			}
		}
	}
	if reflect.ValueOf(nested).IsZero() {
		return nil, errors.Join(errs...)
	}
	return &nested, errors.Join(errs...)
}

// When is the form's, which need not have one.
func (v lookoutFormView) When() condition.When {
	if v.Form.When == nil {
		return condition.When{}
	}
	return *v.Form.When
}

// HasKind reports whether a kind of change is ticked.
func (v lookoutFormView) HasKind(kind string) bool { return slices.Contains(v.When().Kinds, kind) }

// HeaderLines are the form's request headers, one a line.
func (v lookoutFormView) HeaderLines() string {
	headers := v.Form.Reading().Headers
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+": "+headers[name])
	}
	return strings.Join(lines, "\n")
}

// DestinationRows are the form's destinations, and an empty one to fill in.
func (v lookoutFormView) DestinationRows() []lookout.Destination {
	return append(slices.Clip(v.Form.Destinations), lookout.Destination{})
}
