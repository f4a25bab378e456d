package document_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"

	"krawl/internal/text/document"
)

func read(t *testing.T, name, content string) *document.Document {
	t.Helper()
	return readWith(t, document.Hint{Name: name}, content)
}

func readWith(t *testing.T, hint document.Hint, content string) *document.Document {
	t.Helper()
	doc, err := document.Read([]byte(content), hint)
	if err != nil {
		t.Fatalf("read as %+v: %v", hint, err)
	}
	return doc
}

func encode(t *testing.T, enc encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

var kindMarks = map[document.Kind]string{
	document.Heading: "# ",
	document.Item:    "- ",
	document.Row:     "| ",
	document.Code:    "` ",
	document.Entry:   "> ",
	document.Control: "* ",
}

// blocksCase gives the blocks that are expected of some content, each after the mark for its kind.
type blocksCase struct {
	name    string
	content string
	want    []string
}

func checkBlocks(t *testing.T, file string, cases []blocksCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, block := range read(t, file, c.content).Blocks {
				got = append(got, kindMarks[block.Kind]+block.Text)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}

// checkText checks that a document's text has all of want, and none of unwanted.
func checkText(t *testing.T, doc *document.Document, want, unwanted []string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(doc.Text, text) {
			t.Errorf("%q is missing from %q", text, doc.Text)
		}
	}
	for _, text := range unwanted {
		if strings.Contains(doc.Text, text) {
			t.Errorf("%q was kept in %q", text, doc.Text)
		}
	}
}
