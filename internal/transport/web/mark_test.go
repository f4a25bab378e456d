package web

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"krawl/internal/engine/report"
)

func TestMark(t *testing.T) {
	tests := []struct {
		quotes []string
		want   string // the text, with its marked spans in brackets
	}{
		{want: "one two"},
		{quotes: []string{"", "three"}, want: "one two"},
		{quotes: []string{"two", "one"}, want: "[one] [two]"},
		{quotes: []string{"8"}, want: "18 or 80 or [8]"},
		{quotes: []string{"8"}, want: "1[8] or 80"},
		{quotes: []string{"ø"}, want: "åø [ø]"},
		{quotes: []string{"one two", "two three"}, want: "[one two][ three]"},
		{quotes: []string{"one two three", "two"}, want: "[one two three]"},
	}
	for _, test := range tests {
		text := strings.NewReplacer("[", "", "]", "").Replace(test.want)
		got := bracketed(split(text, search(text, test.quotes...)))
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.quotes, got, test.want)
		}
	}
}

func TestExcerptHasItsQuoteAndWholeCharacters(t *testing.T) {
	const quote = "the quote"
	filler := strings.Repeat("€", maxExcerptBytes)
	for name, text := range map[string]string{
		"short":  quote,
		"start":  quote + filler,
		"middle": filler + quote + filler,
		"end":    filler + quote,
	} {
		got, within := excerpt(text, search(text, quote))
		if got[within[0].start:within[0].end] != quote || !utf8.ValidString(got) {
			t.Errorf("%s: the excerpt lacks its quote, or cuts a character", name)
		}
		want := min(len(text), maxExcerptBytes)
		if len(got) < want-utf8.UTFMax || len(got) > want+utf8.UTFMax {
			t.Errorf("%s: got %d bytes, want about %d", name, len(got), want)
		}
	}
}

func TestOnlyACitationWithoutOffsetsIsSearchedFor(t *testing.T) {
	got := locate("Yes. Yes.", []report.Citation{{Quote: "Yes.", Start: 5, End: 9}, {Quote: "Yes."}})
	if want := []match{{start: 5, end: 9}, {start: 0, end: 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMarkDifference(t *testing.T) {
	for _, want := range [][2]string{
		{"It costs [$20] a month.", "It costs [$25] a month."},
		{"It is open.", "It is [not] open."},
		{"[Sold out]", "[In stock]"},
		{"a a", "a [a] a"},
		{"", "A new line."},
	} {
		unmark := strings.NewReplacer("[", "", "]", "").Replace
		a, b := markDifference(unmark(want[0]), unmark(want[1]))
		if got := [2]string{bracketed(a), bracketed(b)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func bracketed(spans []span) (text string) {
	for _, s := range spans {
		if s.Marked {
			text += "[" + s.Text + "]"
		} else {
			text += s.Text
		}
	}
	return text
}
