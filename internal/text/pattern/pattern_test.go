package pattern_test

import (
	"errors"
	"strings"
	"testing"

	"krawl/internal/text/pattern"
)

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		entry, text string
		want        bool
	}{
		{"tip  of the DAY", "Tip of the day: rest", true},
		{"$5 (net)", "Now $5 (net)", true},
		{"a.c", "abc", false},
		{`/^\d+ seats$/`, "12 seats", true},
		{`/seats/`, "Seats", false},
		{`/seats/i`, "Seats", true},
		{"/drafts", "Disallow: /drafts", true},
	} {
		list, err := pattern.Compile([]string{"other", c.entry})
		if err != nil || list.Matches("", c.text) != c.want {
			t.Errorf("%q on %q: want %v; error %v", c.entry, c.text, c.want, err)
		}
	}
}

func TestABadEntryIsNamed(t *testing.T) {
	for entry, want := range map[string]string{" ": "empty", "/(?=x)/": "RE2", strings.Repeat("a", 501): "longer"} {
		_, err := pattern.Compile([]string{"fine", entry})
		bad, ok := errors.AsType[*pattern.Error](err)
		if !ok || bad.Index != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}
