package report

import (
	"slices"

	"krawl/internal/platform/textutil"
)

const (
	// maxChangeEntries is how many changes a report spells out.
	maxChangeEntries = 25
	maxChangeChars   = 600
)

// ChangeSection is what a lookout's run has to say before its findings.
type ChangeSection struct {
	Summary string
	Changes []Change
	Notes   []string
}

// Change is one change, with its evidence in a source as it was and as it is. Either may be nil.
type Change struct {
	Label  string
	Text   string
	Before *Quote
	Now    *Quote
}

// Quote is words that occur verbatim in a source's text.
type Quote struct {
	Source *Source
	Text   string
}

// AddChanges opens the report with changes. It adds the sources of all of them, and puts
// a claim for what each listed one now says ahead of the report's other claims.
// A report that lists a change has no confidence, since it does not open with an answer.
func (r *Report) AddChanges(section ChangeSection) {
	findings := r.Claims
	r.Claims = []Claim{}
	changes := &Changes{Summary: section.Summary, Notes: section.Notes}
	for i, change := range section.Changes {
		var sources []int
		for _, quote := range []*Quote{change.Before, change.Now} {
			if quote != nil {
				sources = append(sources, r.addSource(quote.Source))
			}
		}
		if i >= maxChangeEntries {
			changes.More++
			continue
		}
		text := textutil.Short(change.Text, maxChangeChars)
		changes.Entries = append(changes.Entries, ChangeEntry{Label: change.Label, Text: text, Sources: sources})
		if now := change.Now; now != nil {
			r.addClaim(Claim{Text: now.Text, Citations: []Citation{{Source: r.addSource(now.Source), Quote: now.Text}}})
		}
	}
	r.Outline.Changes = changes
	if len(changes.Entries) > 0 {
		changes.AnswerConfidence = r.Confidence
		r.Confidence = ""
	}

	newIndexes := make([]int, len(findings))
	for i, claim := range findings {
		newIndexes[i] = r.addClaim(claim)
	}
	r.Outline.moveClaims(newIndexes)
}

// addSource returns a source's number, and adds it to the report if it is new there.
func (r *Report) addSource(source *Source) int {
	for i := range r.Sources {
		if r.Sources[i].URL == source.URL && r.Sources[i].SHA256 == source.SHA256 {
			return r.Sources[i].N
		}
	}
	added := *source
	added.N = len(r.Sources) + 1
	r.Sources = append(r.Sources, added)
	return added.N
}

// addClaim returns the index of the claim with this text, and adds the claim if there is none.
func (r *Report) addClaim(claim Claim) int {
	if at := slices.IndexFunc(r.Claims, func(other Claim) bool { return other.Text == claim.Text }); at >= 0 {
		return at
	}
	r.Claims = append(r.Claims, claim)
	return len(r.Claims) - 1
}

// moveClaims makes each entry refer to its claim's new index.
func (o *Outline) moveClaims(newIndexes []int) {
	move := func(entries []Entry) {
		for i := range entries {
			entries[i].Claim = newIndexes[entries[i].Claim]
		}
	}
	if o.Answer != nil {
		o.Answer.Claim = newIndexes[o.Answer.Claim]
	}
	move(o.Findings)
	for _, group := range o.Disagreements {
		move(group)
	}
}
