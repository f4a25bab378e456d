package document_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"krawl/internal/text/document"
)

func addSeeds(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
}

// letters returns only the letters of text, which no parser may drop from prose or from a value.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
}

// isCleanText reports whether decoding leaves text as it is.
func isCleanText(text string) bool {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	return utf8.ValidString(text) && !strings.ContainsFunc(text, isControl)
}

// checkValueIsKept checks that the letters of value are in the document that content gives.
func checkValueIsKept(t *testing.T, name, content, value string) {
	t.Helper()
	if !isCleanText(value) || letters(value) == "" {
		return
	}
	doc := readAndCheck(t, content, document.Hint{Name: name})
	if doc == nil || !strings.Contains(letters(doc.Text), letters(value)) {
		t.Fatalf("%q was lost from %q: got %+v", value, content, doc)
	}
}

func FuzzHTML(f *testing.F) {
	addSeeds(f,
		`<title>T</title><nav><a href=/>Home</a></nav><main><h1>H</h1><p>a<br>b<pre> x</pre></main><footer>F</footer>`,
		`<table><caption>C<tr><th rowspan=2>A<th colspan=2>B<tr><th>x<th>y<tr><td><img alt=Yes><td rowspan=0>1</table>`,
		`<dl><div><dt>Weight<dd>10<sup>6</sup></div></dl><ul><li>Arc $10<br>Orb $20</ul><p hidden>h<s>$3</s>`,
		`<div><p>$10<h3>Arc</h3></div><div><p>$20<h3>Orb</h3></div><aside class=sidebar>$5</aside><button>B</button>`,
		`<p><span class=katex-mathml><math><mfrac><mn>1</mn><msup><mi>r</mi><mn>2</mn></msup></mfrac></math></span>`,
		`<meta name=date content="2024-03-05 10:00 +0200"><article>`+strings.Repeat("<p>The council met, and agreed.", 12),
		"<meta charset=shift_jis><p>\x93\xfa\x96\x7b",
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, content, document.Hint{Name: "a.html"})
		readAndCheck(t, content, document.Hint{Name: "a.html", Whole: true})
	})
}

func FuzzMarkdown(f *testing.F) {
	addSeeds(f,
		"---\ntitle: \"A: b\"\ndate: 2024-03-05\ntags: [x, &a y, *a]\n---\n# T {#t}\n\n> Quoted\n\n- a\n  1. b",
		"+++\ntitle = 'T'\ndate = 2024-03-05T10:00:00+02:00\n[a.b]\nc = [1]\n+++\n1984. Text",
		"| A | B |\n|--|:-:|\n| `a\\|b` | 2 |\n\n```go\nx\n```\n\n\tcode\n\n<table><tr><td>1</table>",
		"**a** 2*3*4 [l](/x) ![p](p) <https://a.test> <kbd>K</kbd> \\* &amp; [r]\n\n[r]: /x",
		"import X from 'x'\n\n<X a={1}\n  title='T'>\n\t:::tip[a]\n\tb <X/> {/* c */}\n</X>\n\n> [!NOTE] d\n> {% e\n> %}",
		"!!! a \"b\"\n\tc{: .d}\n\n:   {% highlight e %}f{% endhighlight %} [g]({{ h }})",
		"<p>{% raw %}{{ i }}{% endraw %}",
		"- a|{{ site.b }}\n  -|-\n  <X>\\|</X>|{% c\n\t%} {{< d >}}\n# e {#f}",
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, content, document.Hint{Name: "a.md"})
	})
}

// FuzzText covers decoding and the choice of a format too, since its input declares neither.
func FuzzText(f *testing.F) {
	addSeeds(f,
		"Guide\n=====\nSteps:\n1. Open\n   it\n2. Shut\n\nMore\n----\n• x",
		"价格是\n二十元，\r\n\x1b[1m很便宜。",
		"\xd6\xe5\xed\xe0 \xf2\xe0\xf0\xe8\xf4\xe0 \xe2\xfb\xf0\xee\xf1\xeb\xe0",
		"\xff\xfeH\x00i\x00",
		"H\x00i\x00 \x00\x16\x04",
		"a;b\n1;2\n3;4",
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, content, document.Hint{})
		// The first line keeps it from being taken for another format.
		checkValueIsKept(t, "a.txt", "Notes\n\n"+content, content)
	})
}

func FuzzCSV(f *testing.F) {
	addSeeds(f,
		"Plans\nAs of,2025-01-01\nPlan,Tier,Price\n,,$\nPro,\"a,\nb\",20\n",
		"sep=;\nA;B\n27\" screen;\"x\"\nA;B\n;;\n",
		"What\t\tCost\nPlan\tTier\tPrice\nPro\tA\t20",
		"a|2024\n1|2",
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, content, document.Hint{Name: "a.csv"})

		var table strings.Builder
		rows := [][]string{{"id", "note"}, {"1", "first"}, {"2", content}, {"3", "last"}}
		if err := csv.NewWriter(&table).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		checkValueIsKept(t, "a.csv", "sep=,\n"+table.String(), content)
	})
}

func FuzzJSON(f *testing.F) {
	addSeeds(f,
		`{"z": {"open": true}, "plans": [{"name": "Pro", "tags": ["a", null], "stock": [{"n": 1e3}]}], "new": []}`,
		"{\"a\": \"x\\ny\\u0000\"}\n[[1], [2]]\n",
		`{"version": "https://jsonfeed.org/version/1", "items": [{"id": "1", "content_html": "<p>a", "authors": [{}]}]}`,
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, content, document.Hint{Name: "a.json"})

		quoted, err := json.Marshal(content)
		if err != nil {
			t.Fatal(err)
		}
		checkValueIsKept(t, "a.json", `[{"note": `+string(quoted)+`}]`, content)
	})
}

func FuzzXML(f *testing.F) {
	addSeeds(f,
		`<?xml version="1.0" encoding="ISO-8859-15"?><a><b id="1"><c>Pro</c><p>It is <i>so</i>&nbsp;.</p><p/></b></a>`,
		`<rss><channel><title>N</title><item><title>A</title><pubDate>Wed, 01 Jan 2025 01:00:00 +0100</pubDate>
			<description><![CDATA[<p>a</p>]]></description><x:y z="1"/></item></channel></rss>`,
		`<feed><entry><id>1</id><updated>2025-01-01T00:00:00Z</updated>
			<content type="xhtml"><div>a</div></content></entry></feed>`,
		`<rdf:RDF><channel/><item><title>A</title></item></rdf:RDF>`,
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, content, document.Hint{Name: "a.xml"})
	})
}

// FuzzPDFLayout leaves PDFium out, since it reads only a few files a second.
func FuzzPDFLayout(f *testing.F) {
	f.Add("Title\nA long construc-\ntion.\n• One\n2. Two", []byte{18, 72, 40, 140, 10, 72, 200, 170})
	f.Add("Report\nIt goes\n1\fReport\non. 字\n2\fReport 3\nwell-\nknown\nPage 3 of 3", []byte{})
	f.Fuzz(func(t *testing.T, text string, geometry []byte) {
		doc, err := document.LayOutPDF(text, geometry)
		if errors.Is(err, document.ErrEmpty) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		checkDocument(t, doc)
		if len(letters(doc.Text)) > len(letters(text)) {
			t.Fatalf("text was repeated: got %q", doc.Text)
		}
	})
}
