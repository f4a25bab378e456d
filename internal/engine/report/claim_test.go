package report_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/report"
	"krawl/internal/text/document"
)

// parted makes a claim's text and parts from lines that start with "- " for an item, and with a tab for code.
func parted(lines ...string) (string, report.Entry) {
	var text string
	var e report.Entry
	for _, line := range lines {
		kind := report.Prose
		if rest, ok := strings.CutPrefix(line, "- "); ok {
			kind = report.Item
			line = rest
		} else if rest, ok := strings.CutPrefix(line, "\t"); ok {
			kind = report.Code
			line = rest
		}
		e.Parts = append(e.Parts, report.Part{Kind: kind, Start: len(text), End: len(text) + len(line)})
		text += line + "\n"
	}
	return strings.TrimSuffix(text, "\n"), e
}

func TestAClaimKeepsItsShape(t *testing.T) {
	tests := map[string][]string{
		"One. [1]\n\nTwo. [1]":                         {"One.", "Two."},
		"Use: [1]\n- oil\n- \\*wax\\*\n\nOr soap. [1]": {"Use:", "- oil", "- *wax*", "Or soap."},
		"Run: [1]\n````\na\n```\n<b>\n````":            {"Run:", "\ta\n```", "\t<b>"},
		"From the source: [1]\n```\nmake \n```":        {"\tmake\x1b"},
		"From the source: [1]\n- oil\n- wax":           {"- oil", "- wax"},
		"Plan: Pro; Price: $20 [1]":                    {"- Plan: Pro; Price: $20"},
		"Run: [1]\n```\nmake\n```\n\nIt builds. [1]":   {"Run:", "\tmake", "It builds."},
	}
	for want, lines := range tests {
		if got := answer(parted(lines...)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencesOnOneLineAreOneParagraph(t *testing.T) {
	parts := []report.Part{{Kind: report.Prose, End: 4}, {Kind: report.Prose, Start: 5, End: 9}}
	if got := answer("One. Two.", report.Entry{Parts: parts}); got != "One. Two. [1]" {
		t.Errorf("got %q", got)
	}
}

func TestAPieceOfCodeSaysThatItIsOne(t *testing.T) {
	text, e := parted("\tmake")
	e.IsPartialCode = true
	if got := answer(text, e); got != "Part of a longer sample: [1]\n```\nmake\n```" {
		t.Errorf("got %q", got)
	}
}

// withContexts returns a report from one source, with a claim in each context.
func withContexts(contexts ...[]string) *report.Report {
	r := &report.Report{Sources: []report.Source{{N: 1}}, Outline: report.Outline{Title: "Q", Answer: new(entry(0, 1))}}
	for i, context := range contexts {
		c := claim(string(rune('A'+i))+".", 1)
		c.Context = context
		r.Claims = append(r.Claims, c)
		if i > 0 {
			r.Outline.Findings = append(r.Outline.Findings, entry(i, 1))
		}
	}
	return r
}

func TestAContextIsShownUnlessItJustWas(t *testing.T) {
	basic := []string{"Plans", "Basic plan"}
	team := []string{"Plans", "Team plan"}
	r := withContexts(basic, basic, team, team)
	r.Outline.Disagreements = [][]report.Entry{{entry(3, 1), entry(0, 1)}}
	const want = `# Q

**Plans › Basic plan:** A. [1]

## Findings

### From the same section

- B. [1]

### Team plan

- C. [1]
- D. [1]

## Where sources disagree

- **Plans › Team plan:** D. [1]
- **Plans › Basic plan:** A. [1]
`
	if got := r.RenderMarkdown(); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestAContextStaysText(t *testing.T) {
	html, citations := body(t, withContexts([]string{"** <b> [1]", "a\n# b\\"}, []string{"T", "[x](y) #"}))
	const want = "<p><strong>** &lt;b&gt; ⟦1⟧ › a # b\\:</strong> A. "
	if !strings.HasPrefix(html, want) || !strings.Contains(html, "<h3>[x](y) #</h3>") || len(citations) != 2 {
		t.Error(html)
	}
}

func TestAPreviewHasTheAnswerAndItsInnermostHeading(t *testing.T) {
	long := strings.Repeat("word ", 100)
	r := withContexts([]string{long, long, long, long, "Basic plan"})
	r.Outline.Title = long[:160]
	r.Confidence = report.Low
	if preview := fmt.Sprintf("%.500s", r.RenderMarkdown()); !strings.Contains(preview, "Basic plan:** A. [1]") {
		t.Error(preview)
	}
}

func TestNewContextLeavesOutBlanksAndRepeats(t *testing.T) {
	if got := report.NewContext("Plans", "Plans", "", "Basic"); !slices.Equal(got, []string{"Plans", "Basic"}) {
		t.Errorf("got %q", got)
	}
}

func TestALowReportSaysSoFirst(t *testing.T) {
	r := withContexts(nil)
	r.Confidence = report.Low
	const want = "# Closest passages to “Q” (low confidence)\n\n> Confidence is low: these are only the closest passages"
	if got := r.RenderMarkdown(); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
	if html, _ := body(t, r); !strings.HasPrefix(html, "<blockquote>\n<p>Confidence is low") {
		t.Errorf("got:\n%s", html)
	}
}

func TestAReportThatOpensWithChangesHasNoConfidence(t *testing.T) {
	r := withContexts(nil)
	r.Confidence = report.Low
	r.AddChanges(report.ChangeSection{Summary: "1 change", Changes: []report.Change{{Label: "Removed", Text: "B."}}})
	got := r.RenderMarkdown()
	warnsOfTheAnswer := strings.Contains(got, "## What the sources say\n\n> Confidence is low")
	if r.Confidence != "" || !strings.HasPrefix(got, "# Q\n\n1 change") || !warnsOfTheAnswer {
		t.Errorf("the confidence is %q:\n%s", r.Confidence, got)
	}
}

func TestTheSameWordsAtAnotherPlaceAreAnotherClaim(t *testing.T) {
	r := withContexts([]string{"Plans", "Basic"})
	r.Claims[0].Citations[0].End = len("A.")
	quote := &report.Quote{Source: &r.Sources[0], Text: "A.", Place: &document.Place{Start: 9, Section: []string{"Team"}}}
	r.AddChanges(report.ChangeSection{Changes: []report.Change{{Now: quote}}})
	if len(r.Claims) != 2 || r.Claims[0].Citations[0].End != 11 || r.Outline.Answer.Claim != 1 {
		t.Errorf("got %+v", r.Claims)
	}
}

func TestWhatAnOldReportLacksIsNull(t *testing.T) {
	var r report.Report
	if err := json.Unmarshal([]byte(`{"claims":[{"text":"A","citations":[{"source":1,"quote":"A"}]}]}`), &r); err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(r)
	const want = `"confidence":null,"claims":[{"text":"A","context":null,` +
		`"citations":[{"source":1,"quote":"A","start":null,"end":null}]}]`
	if err != nil || !strings.Contains(string(got), want) {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestAQuoteAtTheStartHasOffsets(t *testing.T) {
	got, err := json.Marshal(report.Citation{Source: 1, Quote: "A", End: 1})
	if err != nil || string(got) != `{"source":1,"quote":"A","start":0,"end":1}` {
		t.Errorf("got %s and %v", got, err)
	}
}
