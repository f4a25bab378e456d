package report_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
)

func claim(text string, source int) report.Claim {
	return report.Claim{Text: text, Citations: []report.Citation{{Source: source, Quote: text}}}
}

func entry(claim, source int) report.Entry {
	return report.Entry{Claim: claim, Sources: []int{source}}
}

// fullReport has every part that a report can have.
func fullReport() *report.Report {
	prices := report.Source{N: 1, URL: secret.Mask("https://a.test/prices"), Title: "Prices", SHA256: "new"}
	notes := report.Source{N: 2, URL: secret.Mask("docs://notes/a.md"), Title: "docs://notes/a.md"}
	install := entry(1, 2)
	install.Parts = []report.Part{{Kind: report.Prose, End: 4}, {Kind: report.Code, Start: 6, End: 18}}
	r := &report.Report{
		Claims:   []report.Claim{claim("Pro is $25.", 1), claim("Run:\n\nbuy plans[2]", 2), claim("Pro is $30.", 2)},
		Sources:  []report.Source{prices, notes},
		Failures: []report.Failure{{Tool: "brave", Error: "it is off"}},
		Outline: report.Outline{
			Title:         "What is Pro?",
			Answer:        new(entry(0, 1)),
			Findings:      []report.Entry{install},
			Disagreements: [][]report.Entry{{entry(0, 1), entry(2, 2)}},
		},
	}
	old := report.Source{URL: secret.Mask("https://a.test/prices#as-of-may"), Title: "Prices", SHA256: "old"}
	r.AddChanges(report.ChangeSection{
		Summary: "2 changes",
		Changes: []report.Change{
			{Label: "New", Text: "Team is $90.", Now: &report.Quote{Source: &prices, Text: "Team is $90."}},
			{
				Label:  "Changed",
				Text:   "Pro: $20 → $25",
				Before: &report.Quote{Source: &old, Text: "Pro is $20."},
				Now:    &report.Quote{Source: &prices, Text: "Pro is $25."},
			},
		},
		Notes: []string{"One value is muted."},
	})
	r.Markdown = r.RenderMarkdown()
	return r
}

func TestMarkdownOfAFullReport(t *testing.T) {
	want := strings.ReplaceAll(`# What is Pro?

2 changes

## What changed

- **New:** Team is $90. [1]
- **Changed:** Pro: $20 → $25 [3][1]

One value is muted.

## What the sources say

Pro is $25. [1]

## Findings

- Run: [2]
  ~~~
  buy plans[2]
  ~~~

## Where sources disagree

- Pro is $25. [1]
- Pro is $30. [2]

## Sources

1. Prices — <https://a.test/prices>
2. docs://notes/a.md
3. Prices — <https://a.test/prices#as-of-may>

## Could not be read

- brave — it is off
`, "~~~", "```")
	if got := fullReport().Markdown; got != want {
		t.Errorf("got:\n%s", got)
	}
}

// answer returns the Markdown of a claim that is a report's answer.
func answer(text string, e report.Entry) string {
	e.Sources = []int{1}
	r := report.Report{Claims: []report.Claim{claim(text, 1)}, Outline: report.Outline{Title: "Q", Answer: &e}}
	return strings.TrimSuffix(strings.TrimPrefix(r.RenderMarkdown(), "# Q\n\n"), "\n")
}

func TestOnlyWhatCouldBeMarkupIsEscaped(t *testing.T) {
	tests := map[string]string{
		"night_ferry, R&D, 2 * 3 < 7, C#": "night_ferry, R&D, 2 * 3 < 7, C#",
		"_a_ *b* `c` <i> &amp;":           "\\_a\\_ \\*b\\* \\`c\\` \\<i> \\&amp;",
		"a study [7] or [x](y)":           "a study ⟦7⟧ or \\[x](y)",
		"# Title":                         "\\# Title",
		"12. Step":                        "12\\. Step",
		"- item":                          "\\- item",
		"-5 degrees":                      "-5 degrees",
		"http://a.test www.a.test a@b":    "http\\://a.test www\\.a.test a\\@b",
		"two\n\nlines":                    "two lines",
	}
	for text, want := range tests {
		if got := answer(text, report.Entry{}); got != want+" [1]" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestChangesComeFirstAmongTheClaimsAndOnce(t *testing.T) {
	var got []string
	for _, c := range fullReport().Claims {
		got = append(got, c.Text)
	}
	if want := []string{"Team is $90.", "Pro is $25.", "Run:\n\nbuy plans[2]", "Pro is $30."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheFirstChangesAreListedButAllHaveTheirSources(t *testing.T) {
	var section report.ChangeSection
	for i := range 30 {
		text := fmt.Sprint("Fact ", i)
		source := &report.Source{SHA256: text}
		section.Changes = append(section.Changes, report.Change{Text: text, Now: &report.Quote{Source: source, Text: text}})
	}
	var r report.Report
	r.AddChanges(section)
	if len(r.Claims) != 25 || len(r.Sources) != 30 || !strings.Contains(r.RenderMarkdown(), "has 5 more") {
		t.Errorf("%d claims and %d sources:\n%s", len(r.Claims), len(r.Sources), r.RenderMarkdown())
	}
}

// body returns a report's HTML body, and the citations in it.
func body(t *testing.T, r *report.Report) (html string, citations []string) {
	t.Helper()
	html, err := r.HTMLBody(func(ref report.Reference) string {
		url := fmt.Sprintf("/%d?%s=%d", ref.Source, ref.For, ref.Index)
		citations = append(citations, url)
		return url
	})
	if err != nil {
		t.Fatal(err)
	}
	return html, citations
}

func TestHTMLBodyLinksEachCitationToItsClaimOrChange(t *testing.T) {
	html, got := body(t, fullReport())
	want := []string{"/1?change=0", "/3?change=1", "/1?change=1", "/1?claim=1", "/2?claim=2", "/1?claim=1", "/2?claim=3"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	const first = `<strong>New:</strong> Team is $90. <a href="/1?change=0" title="Show the quote in source 1">1</a>`
	if !strings.Contains(html, first) || strings.Contains(html, "<h1>") || strings.Contains(html, "<h2>Sources") {
		t.Errorf("want links, and neither title nor sources:\n%s", html)
	}
}

func TestHTMLPage(t *testing.T) {
	r := report.Report{Markdown: "# Q\n\n<script>a</script>\n"}
	page, err := r.HTMLPage("a < b")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(page, "<title>a &lt; b</title>\n<h1>Q</h1>") || strings.Contains(page, "<script>") {
		t.Error(page)
	}
}

func TestALegacyReportIsShownAsOneWithAnOutline(t *testing.T) {
	r := fullReport()
	want, _ := body(t, r)
	r.Outline = r.LegacyOutline()
	if got, _ := body(t, r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAnOutlineSurvivesStorage(t *testing.T) {
	want := fullReport().Outline
	encoded, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got report.Outline
	if err := json.Unmarshal(encoded, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v from %s", got, err, encoded)
	}
}

func TestALongTextIsKeptCompressed(t *testing.T) {
	text := strings.Repeat("Otters swim. ", 100_000)
	var source report.Source
	source.SetText(text)
	if source.TextBytes() > len(text)/10 || source.FullText() != text {
		t.Errorf("it takes %d bytes, and gives %d of %d", source.TextBytes(), len(source.FullText()), len(text))
	}
}
