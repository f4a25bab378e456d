package research_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/report"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func TestTheReportReadsAsProse(t *testing.T) {
	rep := ask(t, newEngine(t, files{
		"a.md": "# Ferries\n\nThe night_ferry (R&D, 2 * 3 < 7) takes 40 minutes!",
		"b.md": "# Island guide\n\n## Getting there\n\nThe night ferry is often full of people who go home late, " +
			"with minutes to spare, as one study [7] found.",
	}), "How many minutes is the night ferry?")
	const want = `# How many minutes is the night ferry?

**Ferries:** The night_ferry (R&D, 2 * 3 < 7) takes 40 minutes! [1]

## Findings

### Island guide › Getting there

- The night ferry is often full of people who go home late, with minutes to spare, as one study ⟦7⟧ found. [2]

## Sources

1. Ferries — docs://notes/a.md
2. Island guide — docs://notes/b.md
`
	if rep.Markdown != want {
		t.Errorf("got:\n%s", rep.Markdown)
	}
}

// markup draws text that is thick with what Markdown and HTML give a meaning to.
var markup = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		" ", " ", "\n", "word", "Word", "é", "桥", ". ", "1", "1. ", "2) ", "#", "# ", "- ", "+ ", "> ",
		"*", "**", "_", "__", "`", "~", "~~", "\\", "|", "[", "]", "[9]", "[x](y)", "![x](y)", "[1]: y",
		"<", ">", "<b>", "<!--", "&", "&lt;", "&#91;9]", "http://a.test/", "www.a.test", "a@b.test", "---",
	})
	return strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "")
})

var (
	tag       = regexp.MustCompile(`<[^>]*>`)
	ownTag    = regexp.MustCompile(`^</?(h[123]|p|ul|ol|li|hr|strong|blockquote)>$`)
	reference = regexp.MustCompile(`\[\d+\]`)
	wordChar  = regexp.MustCompile(`[\pL\pN]`)
)

func TestNoTextBecomesMarkupOrACitation(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		const page = "<html><title>%s</title><p>%s otters %s</p><h2>%s</h2><p>%s otters swim %s</p>"
		text := func() string { return html.EscapeString(markup.Draw(rt, "text")) }
		docs := files{}
		for i := range rapid.IntRange(1, 3).Draw(rt, "documents") {
			docs[fmt.Sprintf("%d_[9]_.html", i)] = fmt.Sprintf(page, text(), text(), text(), text(), text(), text())
		}
		engine := newEngine(t, docs)
		query := "otters " + wordChar.ReplaceAllString(markup.Draw(rt, "query"), "")
		rep := ask(t, engine, query)
		if again := ask(t, engine, query); !reflect.DeepEqual(rep, again) || rep.Failures == nil {
			rt.Fatalf("two runs differ, or a list is nil:\n%+v\n%+v", rep, again)
		}

		var rendered bytes.Buffer
		must(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(rep.Markdown), &rendered))
		checkQuotes(rt, rep)
		checkText(rt, rep, html.UnescapeString(tag.ReplaceAllString(rendered.String(), "")))
		checkTags(rt, rep, rendered.String())
	})
}

func checkQuotes(t *rapid.T, rep *report.Report) {
	for _, claim := range rep.Claims {
		for _, citation := range claim.Citations {
			source := rep.Sources[citation.Source-1]
			hash := fmt.Sprintf("%x", sha256.Sum256([]byte(source.Text)))
			if source.N != citation.Source || source.SHA256 != hash || !strings.Contains(source.Text, citation.Quote) {
				t.Fatalf("%+v does not bear out %+v", source, citation)
			}
		}
	}
}

// listedClaims returns those that a report shows in lists: all but the answer, and that too if it is disputed.
func listedClaims(rep *report.Report) []report.Claim {
	isAnswer := func(entry report.Entry) bool { return entry.Claim == 0 }
	if slices.ContainsFunc(slices.Concat(rep.Outline.Disagreements...), isAnswer) {
		return rep.Claims
	}
	return rep.Claims[1:]
}

// checkText checks that a reader is shown each claim as it is, and no citation but the report's own.
func checkText(t *rapid.T, rep *report.Report, shown string) {
	var want []string
	for _, claim := range slices.Concat(rep.Claims[:1], listedClaims(rep)) {
		isRewritten := reference.MatchString(claim.Text) || strings.Contains(claim.Text, "[1")
		for line := range strings.SplitSeq(claim.Text, "\n") {
			if !isRewritten && !strings.Contains(shown, line) {
				t.Fatalf("%q is not shown as it is in:\n%s", line, shown)
			}
		}
		for range strings.SplitSeq(claim.Text, "\n\n") { // each paragraph is cited
			for _, citation := range claim.Citations {
				want = append(want, fmt.Sprintf("[%d]", citation.Source))
			}
		}
	}
	got := reference.FindAllString(shown, -1)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Fatalf("shows %q, but cites %q:\n%s", got, want, rep.Markdown)
	}
}

func checkTags(t *rapid.T, rep *report.Report, rendered string) {
	for _, found := range tag.FindAllString(rendered, -1) {
		if !ownTag.MatchString(found) {
			t.Fatalf("text became %s:\n%s", found, rep.Markdown)
		}
	}
	if strings.Count(rendered, "<strong>") != strings.Count(rendered, ":</strong> ") {
		t.Fatalf("more than a context became bold:\n%s", rep.Markdown)
	}
	if quotes := strings.Count(rendered, "<blockquote>"); quotes > 1 || quotes == 1 && rep.Confidence != report.Low {
		t.Fatalf("more than the note on confidence became a block quote:\n%s", rep.Markdown)
	}
	items := len(listedClaims(rep)) + len(rep.Sources)
	if strings.Count(rendered, "<li>") != items || strings.Count(rendered, "<h1>") != 1 {
		t.Fatalf("text became a list or a heading:\n%s", rep.Markdown)
	}
}
