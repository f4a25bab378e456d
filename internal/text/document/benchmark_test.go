package document_test

import (
	"fmt"
	"strings"
	"testing"

	"krawl/internal/text/document"
)

const sentence = "Dr. Smith of the U.S. Army paid $3.50, or so he said, on Jan. 5. It was a fair price. "

// BenchmarkRead reads each shape at two sizes. Equal MB/s at both means linear time.
func BenchmarkRead(b *testing.B) {
	const dated = "<meta name=date content=2024-01-01>"
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	shapes := []struct{ name, start, unit string }{
		{name: "prose.txt", unit: sentence + "\n\n"},
		{name: "prose.md", unit: "## Title\n\n*" + sentence + "* [link](/a)\n\n"},
		{name: "table.md", start: "a|b\n-|-\n", unit: "one|`t\\|o`\n"},
		{name: "ragged.md", start: strings.Repeat("a|", 5000) + "\n" + strings.Repeat("-|", 5000) + "\n", unit: "x\n"},
		{name: "quotes.md", unit: "> "},
		{name: "lists.md", unit: "- + "},
		{name: "items.md", unit: "- item\n"},
		{name: "blanks.md", start: strings.Repeat("- ", 15) + "a", unit: "\n"},
		{name: "links.md", unit: "[a]("},
		{name: "brackets.md", unit: "[[a]\n"},
		{name: "emphasis.md", unit: "*a_ "},
		{name: "comments.md", start: "a ", unit: "<!-- a\n."},
		{name: "definitions.md", start: "a\n\n", unit: "[a]: b\n"},
		{name: "liquid.md", unit: "{% a\n"},
		{name: "highlights.md", start: "{% endcomment %}\n", unit: "{{< highlight >}}\n\n"},
		{name: "elements.md", unit: "<X b={\n"},
		{name: "exports.md", unit: "export const a = {\n\n"},
		{name: "attributes.md", unit: "{a=b "},
		{name: "html.md", unit: "<p>a\n\n"},
		{name: "front-matter.md", start: "---\n", unit: "a: b\n"},
		{name: "article.html", start: dated, unit: "<p>" + sentence},
		{name: "deep-article.html", start: dated + strings.Repeat("<div>", 400), unit: "<p>" + sentence},
		{name: "divs.html", start: dated, unit: "<div>Some words, too.</div>"},
		{name: "nested.html", unit: "<div><span>a"},
		{name: "nested-tables.html", start: strings.Repeat("<table><tr><td><td><tr><td><td>", 100), unit: "<p>word"},
		{name: "nested-lists.html", start: strings.Repeat("<dl><dt>a<dd>", 200), unit: "<p>word"},
		{name: "unclosed.html", start: "<p>" + unclosed.String(), unit: "<p>a few words"},
		{name: "table.html", start: "<table><tr><th>Plan<th>Price", unit: "<tr><td>Pro<td>$20"},
		{name: "spans.html", start: "<table><tr><th>A<th>B", unit: "<tr><td colspan=1000 rowspan=65534>x"},
	}
	for _, c := range shapes {
		for _, size := range []int{100_000, 1_000_000} {
			data := []byte(c.start + strings.Repeat(c.unit, size/len(c.unit)) + "end")
			b.Run(fmt.Sprintf("%s/%dkB", c.name, size/1000), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := document.Read(data, document.Hint{Name: c.name}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
