package document_test

import (
	"slices"
	"testing"

	"krawl/internal/text/document"
)

func TestMarkdown(t *testing.T) {
	checkBlocks(t, "a.md", []blocksCase{
		{
			name:    "blocks",
			content: "# T {#t}\n\n> Quoted\n> text.\n\n- a\n  - b\n\n```go\nx :=  1\n\ny\n```",
			want:    []string{"# T", "Quoted text.", "- a", "- b", "` x :=  1\n\ny"},
		},
		{
			name: "inline",
			content: "**Bold**, _it_, `a*b &amp;`, [link](/x), " +
				"![pic](p.png)<https://a.test> <kbd>K</kbd> \\* &amp;<!-- no -->",
			want: []string{"Bold, it, a*b &amp;, link, https://a.test K * &"},
		},
		{name: "references", content: "See [this][r].\n\n[r]: /x", want: []string{"See this."}},
		{
			name:    "table",
			content: "| Plan | Price |\n|--|--|\n| Pro | $20 |\n| `a\\|b` | |",
			want:    []string{"| Plan: Pro; Price: $20", "| Plan: a|b"},
		},
		{
			name:    "HTML block",
			content: "<table><tr><th>A<th>B<tr><td>1<td>2</table>\n\n<script>x()</script>",
			want:    []string{"| A: 1; B: 2"},
		},
		{
			name:    "rules are not front matter",
			content: "---\nPlain words here.\n\n---\nMore.",
			want:    []string{"Plain words here.", "More."},
		},
		{name: "empty front matter", content: "---\n---\nText.", want: []string{"Text."}},
		{name: "front matter ended by dots", content: "---\na: b\n...\nText.", want: []string{"Text."}},
		{name: "invalid front matter", content: "+++\nno value\n+++", want: []string{"+++ no value +++"}},
		{name: "Japanese", content: "これは\nペンです。\n\n한국어\n문장", want: []string{"これはペンです。", "한국어 문장"}},
	})
}

func TestMarkdownProseIsUnchanged(t *testing.T) {
	for _, prose := range []string{
		`"Quotes" -- and 'dashes'... stay (c) 1/2.`,
		"2*3*4 is 24, M*A*S*H is a show, and a * b is a product.",
		"Use snake_case_names, List<String> or <your name> when a<b and c>d.",
		"AT&T, R&D; &copyleft; [citation needed] [1] a[i] and ~5 to ~6.",
		`C:\Users\me holds it! Really![sic]`,
		"1984. It was a cold year.",
		"<Untitled> is an album.",
	} {
		if got := read(t, "a.md", prose).Text; got != prose {
			t.Errorf("got %q, want %q", got, prose)
		}
	}
}

func TestSectionsAndCells(t *testing.T) {
	got := read(t, "a.md", "# A\n### B\n## C\nK|V\n-|-\nk|v\n# D\nText.").Blocks
	want := []document.Block{
		{Kind: document.Heading, Text: "A"},
		{Kind: document.Heading, Text: "B", Section: []string{"A"}},
		{Kind: document.Heading, Text: "C", Section: []string{"A"}},
		{Kind: document.Row, Text: "K: k; V: v", Section: []string{"A", "C"}},
		{Kind: document.Heading, Text: "D", Section: []string{}},
		{Kind: document.Paragraph, Text: "Text.", Section: []string{"D"}},
	}
	same := func(a, b document.Block) bool {
		return a.Kind == b.Kind && a.Text == b.Text && slices.Equal(a.Section, b.Section)
	}
	if !slices.EqualFunc(got, want, same) {
		t.Fatalf("got %+v", got)
	}
	wantCells := []document.Cell{{Column: "K", Value: "k"}, {Column: "V", Value: "v"}}
	if cells := got[3].Cells(); !slices.Equal(cells, wantCells) {
		t.Errorf("got the cells %+v", cells)
	}
}

func TestStruckMarkdownIsNotRead(t *testing.T) {
	checkBlocks(t, "a.md", []blocksCase{
		{name: "tildes", content: "Now ~~$10~~ $20\n\n- ~~Gone~~\n- Here", want: []string{"Now $20", "- Here"}},
		{name: "tag", content: "Now <del>**$10**</del> $20", want: []string{"Now $20"}},
		{name: "ranges", content: "Ages 10~20 and 30~40", want: []string{"Ages 10~20 and 30~40"}},
	})
}
