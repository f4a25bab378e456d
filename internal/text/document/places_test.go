package document_test

import (
	"reflect"
	"testing"

	"krawl/internal/text/document"
)

func TestPlaces(t *testing.T) {
	locator := document.NewLocator(read(t, "a.md", "# A\n$20\n\n# B\n$2\n\n# C\n$2"))
	tests := map[string][]document.Place{
		"$2": {{Start: 11, Section: []string{"B"}}, {Start: 18, Section: []string{"C"}}},
		"0":  {{Start: 5, Section: []string{"A"}}},
		"$3": nil,
		"":   nil,
	}
	for quote, want := range tests {
		if got := locator.Places(quote); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, want %v", quote, got, want)
		}
	}
}
