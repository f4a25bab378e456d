package api

import (
	"encoding/json"
	"slices"
	"testing"

	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
)

func TestEveryLookoutSchemaHasEveryField(t *testing.T) {
	doc := newDocument()
	schemas := doc.Components.Schemas.Map()
	request := schemas["LookoutRequest"]
	patch := schemas["LookoutPatch"]
	if len(request.Required) > 0 || len(patch.Required) > 0 {
		t.Errorf("a request requires %v, and a PATCH %v", request.Required, patch.Required)
	}
	for _, field := range fields.Of[lookout.Spec]() {
		if request.Properties[field.Name] == nil || patch.Properties[field.Name] == nil {
			t.Fatalf("a request or a PATCH lacks %s", field.Name)
		}
		if got := patch.Properties[field.Name].Enum; len(field.Choices) > 0 && len(got) != len(field.Choices)+1 {
			t.Errorf("%s takes %v, want null or %v", field.Name, got, field.Choices)
		}
		for _, name := range []string{"Lookout", "SavedLookout"} {
			if !slices.Contains(schemas[name].Required, field.Name) {
				t.Errorf("%s does not promise %s", name, field.Name)
			}
		}
	}
}

func TestWhichOfALookoutsFieldsMayBeNull(t *testing.T) {
	properties := newDocument().Components.Schemas.Map()["Lookout"].Properties
	for name, want := range map[string]bool{
		"query":         false,
		"urls":          false,
		"schedule":      false,
		"active":        false,
		"depth":         true,
		"webhook_url":   true,
		"source_policy": true,
	} {
		property := properties[name]
		if got := property.Nullable || len(property.OneOf) == 2; got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTheDocumentCanBeEncoded(t *testing.T) {
	if _, err := json.Marshal(newDocument()); err != nil {
		t.Error(err) // as for an example that is not JSON
	}
}
