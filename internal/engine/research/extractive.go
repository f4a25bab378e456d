package research

import (
	"slices"

	"krawl/internal/engine/generate"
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
		cited := evidence{finding: f, quote: f.Quote()}
		at := slices.IndexFunc(drafts, func(d draft) bool { return d.text == f.Quote() })
		switch {
		case at < 0 && len(drafts) < maxClaims:
			drafts = append(drafts, draft{text: f.Quote(), evidence: []evidence{cited}})
		case at >= 0 && !drafts[at].cites(f.doc):
			drafts[at].addEvidence(cited)
		}
	}
	return drafts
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
