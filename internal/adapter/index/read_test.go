package index_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"krawl/internal/adapter/index"
)

func TestReadGivesTheFileAsItIsNow(t *testing.T) {
	const url = "docs://notes/a.md"
	dir := newFolder(t, map[string]string{"a.md": "It costs $5."})
	docs := indexed(t, dir)

	content, err := read(t, docs, url, false)
	must(t, err)
	if content.Original != nil || content.Info.URL != url || !strings.Contains(content.Text, "$5.") {
		t.Errorf("an unchanged file gave %+v", content)
	}
	content, err = read(t, docs, url, true)
	must(t, err)
	if content.Info != nil || string(content.Original.Body) != "It costs $5." {
		t.Errorf("asking for the original gave %+v", content)
	}
	write(t, dir, map[string]string{"a.md": "It costs $50.", "new.md": "It costs $50."})
	for _, url := range []string{url, "docs://notes/new.md"} {
		content, err = read(t, docs, url, false)
		must(t, err)
		if content.Info != nil || !strings.Contains(content.Original.Document.Text, "$50.") {
			t.Errorf("%s gave %+v", url, content)
		}
	}
}

func TestALargeTextStaysCompressed(t *testing.T) {
	text := strings.Repeat(strings.Repeat("o", 70)+" swims.\n\n", 15_000)
	docs := indexed(t, newFolder(t, map[string]string{"a.txt": text}))
	content, err := read(t, docs, "docs://notes/a.txt", false)
	must(t, err)
	original, err := read(t, docs, "docs://notes/a.txt", true)
	must(t, err)
	if content.Text != "" || content.CompressedText.Text() != original.Original.Document.Text {
		t.Errorf("read %d bytes of text, and %d compressed", len(content.Text), len(content.CompressedText))
	}
}

func TestReadTellsADeletedFileFromAMissingFolder(t *testing.T) {
	tests := []struct{ name, url, remove, want string }{
		{name: "a deleted file", url: "docs://notes/a.md", remove: "a.md", want: index.ErrGone.Error()},
		{name: "an empty folder", url: "docs://notes/a.md", remove: "a.md b.md", want: "not mounted"},
		{name: "a missing folder", url: "docs://notes/a.md", remove: ".", want: "its folder cannot be read"},
		{name: "another folder", url: "docs://other/a.md", remove: "a.md", want: "no longer among --docs"},
		{name: "a path that leaves the folder", url: "docs://notes/../outside.md", remove: "a.md", want: "escapes"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := newFolder(t, map[string]string{"a.md": "It costs $5.", "b.md": "Hi.", "../outside.md": "It is private."})
			docs := indexed(t, dir)
			for name := range strings.FieldsSeq(test.remove) {
				must(t, os.RemoveAll(filepath.Join(dir, name)))
			}
			_, err := read(t, docs, test.url, false)
			if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), dir) {
				t.Errorf("got %v, want %q without the folder's path", err, test.want)
			}
		})
	}
}
