package change_test

import (
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/change"
	"krawl/internal/text/document"
)

// failer is a test, a benchmark or a property test.
type failer interface{ Fatalf(string, ...any) }

// read parses a feed, or the body of an HTML page.
func read(t failer, text string) *document.Document {
	if !strings.HasPrefix(text, "<rss") {
		text = "<!doctype html><meta charset=utf-8><body>" + text
	}
	doc, err := document.Read([]byte(text), document.Hint{Whole: true})
	if err != nil {
		t.Fatalf("reading %q: %v", text, err)
	}
	return doc
}

// compare reads and compares two pages, and checks that every change is well formed.
func compare(t failer, older, newer string) []change.Change {
	a, b := read(t, older), read(t, newer)
	changes := change.Compare(a, b, change.Options{}).Changes
	checkWellFormed(t, a, b, changes)
	return changes
}

func checkWellFormed(t failer, older, newer *document.Document, changes []change.Change) {
	for _, c := range changes {
		if c.Text == "" {
			t.Fatalf("no text: %+v", c)
		}
		if !strings.Contains(older.Text, c.OldQuote) || !strings.Contains(newer.Text, c.NewQuote) {
			t.Fatalf("a quote is not verbatim: %+v", c)
		}
		if (c.OldQuote == "") != (c.Kind == change.New) || (c.NewQuote == "") != (c.Kind == change.Removed) {
			t.Fatalf("the quotes do not fit the kind: %+v", c)
		}
	}
}

// expect takes changes as "+new", "-removed", "old → new" or "field = old → new".
func expect(t *testing.T, older, newer string, want ...string) {
	t.Helper()
	var got []string
	for i, c := range compare(t, older, newer) {
		line := c.Old + " → " + c.New
		switch c.Kind {
		case change.New:
			line = "+" + c.Text
		case change.Removed:
			line = "-" + c.Text
		}
		if i < len(want) && strings.Contains(want[i], " = ") {
			line = c.Field + " = " + line
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s\n%s\n got %q\nwant %q", older, newer, got, want)
	}
}

// expectEach takes lines of "old ¦ new ¦ change ¦ ...", and puts old and new in a paragraph
// of a page. A line that ends in "¦" goes on in the next, and a change "=" quotes both whole.
func expectEach(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.ReplaceAll(strings.TrimSpace(lines), "¦\n", "¦")) {
		parts := strings.Split(line, "¦")
		for i := range parts {
			parts[i] = strings.TrimSpace(parts[i])
		}
		if last := len(parts) - 1; parts[last] == "=" {
			parts[last] = parts[0] + " → " + parts[1]
		}
		const before, after = "<p>Our shop sells lamps.<p>", "<p>Dogs are welcome."
		expect(t, before+parts[0]+after, before+parts[1]+after, parts[2:]...)
	}
}
