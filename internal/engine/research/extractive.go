package research

import (
	"slices"
	"strings"

	"krawl/internal/engine/generate"
	"krawl/internal/engine/report"
)

const (
	maxClaims    = 10
	maxCitations = 5
)

// extractiveDrafts makes claims in the sources' own words, in the order of the findings.
// Findings with the same text become one claim.
func extractiveDrafts(findings []*finding) []draft {
	var drafts []draft
	for _, f := range findings {
		if at := slices.IndexFunc(findings, f.isQuotedBy); at >= 0 {
			f = findings[at]
		}
		cited := evidence{finding: f, quote: f.Quote}
		at := slices.IndexFunc(drafts, func(d draft) bool { return d.text == f.Quote })
		switch {
		case at < 0 && len(drafts) < maxClaims:
			drafts = append(drafts, draft{text: f.Quote, evidence: []evidence{cited}})
		case at >= 0 && !drafts[at].cites(f.doc):
			drafts[at].addEvidence(cited)
		}
	}
	return drafts
}

// isQuotedBy reports whether f is in the list or code that is quoted with another finding.
func (f *finding) isQuotedBy(other *finding) bool {
	attached := strings.TrimPrefix(other.Quote, other.Text)
	return other.doc == f.doc && other.Position < f.Position && strings.Contains(attached, f.Text)
}

// addEvidence cites more quotes, if all of them fit within the limits of a claim.
func (d *draft) addEvidence(more ...evidence) {
	all := slices.Concat(d.evidence, more)
	chars := 0
	for _, e := range all {
		chars += e.finding.asPassage().ProseChars(e.quote)
	}
	if len(all) <= maxCitations && chars <= generate.MaxQuoteChars {
		d.evidence = all
	}
}

// asPassage returns a finding as the LLM and the checks read it.
func (f *finding) asPassage() generate.Passage {
	var code strings.Builder
	for _, part := range f.parts() {
		if part.Kind == report.Code {
			code.WriteString(f.Quote[part.Start:part.End] + "\n")
		}
	}
	return generate.Passage{Context: report.NewContext(f.doc.source.Title, f.Heading), Text: f.Quote, Code: code.String()}
}
