package lookout

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
	"krawl/internal/platform/store"
)

// Edit sets fields of a Spec, by their JSON names. null sets one back to its default.
type Edit map[string]json.RawMessage

// SetActive returns the edit that resumes or pauses a lookout.
func SetActive(active bool) Edit {
	return Edit{"active": json.RawMessage(strconv.FormatBool(active))}
}

// SetFields returns the edit that gives some of a Spec's fields the values that they have in spec. Those that
// spec does not set go back to their defaults.
func SetFields(spec Spec, some []fields.Field) (Edit, error) {
	edit := Edit{}
	for _, field := range some {
		var value any
		if field.IsSet(&spec) {
			value = field.Get(&spec)
		}
		encoded, err := store.JSON(value)
		if err != nil {
			return nil, fmt.Errorf("encoding a lookout's %s: %w", field.Name, err)
		}
		edit[field.Name] = encoded
	}
	return edit, nil
}

// apply returns a stored spec with the edit's fields in place of its own.
func (e Edit) apply(specJSON []byte) (Spec, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(specJSON, &members); err != nil {
		return Spec{}, fmt.Errorf("decoding a stored spec: %w", err)
	}
	maps.Copy(members, e)
	// A field that holds raw JSON would keep a null.
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	merged, err := store.JSON(members)
	if err != nil {
		return Spec{}, fmt.Errorf("encoding an edited spec: %w", err)
	}
	var spec Spec
	err = json.Unmarshal(merged, &spec)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Spec{}, apierr.Invalid(fields.PathOf(typeErr), "it cannot be %s", typeErr.Value)
	}
	if err != nil {
		return Spec{}, fmt.Errorf("decoding an edited spec: %w", err)
	}
	return spec, nil
}
