package pattern

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "krawl/internal/testutil/seeded"
)

func TestSuggest(t *testing.T) {
	for _, test := range []struct{ before, after, matches, spares string }{
		{"Pier 1 opens at 9:00.", "Pier 1 opens at 9:30.", "Pier 1 opens at noon.", "Pier 10 opens at 9:00."},
		{"3 people are looking", "8 people are looking", "No people are looking", "3 left in stock"},
		{"$20", "$25", "$25", "$30"},
		{"5", "6", "6", "Pier 6"},
		{"$11", "$12", "$12", "$129"},
		{"", "Sale (50% off)", "Sale (50% off)", "Sale"},
	} {
		suggestion := Suggest(test.before, test.after)
		list, err := Compile([]string{suggestion})
		if err != nil || !list.Matches(test.matches) || list.Matches(test.spares) {
			t.Errorf("%+v: got %s and %v", test, suggestion, err)
		}
	}
}

func TestASuggestionIsValidAndMatchesItsLine(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "$1.", "(é", "/", `\`, strings.Repeat("*", 120)}), 0, 9)
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(words.Draw(t, "before"), " ")
		after := strings.Join(words.Draw(t, "after"), " ")
		if before+after == "" {
			return
		}
		suggestion := Suggest(before, after)
		list, err := Compile([]string{suggestion})
		if err != nil || !list.Matches(before, after) || list.Matches("zzz") {
			t.Fatalf("got %s and %v", suggestion, err)
		}
	})
}
