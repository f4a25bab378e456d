package change_test

import (
	"encoding/json"
	"testing"

	"krawl/internal/engine/change"
)

func TestUnsetFieldsAreNull(t *testing.T) {
	got, err := json.Marshal(change.Change{Kind: change.New, Text: "a", NewQuote: "a"})
	const want = `{"kind":"new","text":"a","subject":null,"field":null,"old":null,"new":null,` +
		`"old_number":null,"new_number":null,"unit":null,"url":null,"old_quote":null,"new_quote":"a"}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
