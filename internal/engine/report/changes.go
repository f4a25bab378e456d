package report

import (
	"slices"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
)

const (
	// MaxChangeEntries is how many changes a report spells out.
	MaxChangeEntries = 25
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
	Place  *document.Place // nil if it is not known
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
		if i >= MaxChangeEntries {
			changes.More++
			continue
		}
		text := textutil.Short(change.Text, maxChangeChars)
		changes.Entries = append(changes.Entries, ChangeEntry{Label: change.Label, Text: text, Sources: sources})
		if change.Now != nil {
			r.addQuote(change.Now)
		}
	}
	r.Outline.Changes = changes
	if len(changes.Entries) > 0 {
		changes.AnswerConfidence = r.Confidence
		r.Confidence = ""
	}

	newIndexes := make([]int, len(findings))
	for i, claim := range findings {
		newIndexes[i] = r.addFinding(claim)
	}
	r.Outline.moveClaims(newIndexes)
	for _, basis := range r.Basis {
		for i, claim := range basis.Claims {
			basis.Claims[i] = newIndexes[claim]
		}
	}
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

// addQuote adds a claim that is a quote, unless there is one with its text.
func (r *Report) addQuote(quote *Quote) {
	if slices.ContainsFunc(r.Claims, func(other Claim) bool { return other.Text == quote.Text }) {
		return
	}
	citation := Citation{Source: r.addSource(quote.Source), Quote: quote.Text}
	var headings []string
	if place := quote.Place; place != nil {
		citation.Start = place.Start
		citation.End = place.Start + len(quote.Text)
		headings = place.Section
	}
	context := NewContext(quote.Source.Title, headings...)
	r.Claims = append(r.Claims, Claim{Text: quote.Text, Context: context, Citations: []Citation{citation}})
}

// addFinding adds a claim, and returns its index. It replaces one that quotes the same words at the same place.
func (r *Report) addFinding(claim Claim) int {
	at := slices.IndexFunc(r.Claims, func(other Claim) bool {
		return other.Text == claim.Text && slices.Contains(claim.Citations, other.Citations[0])
	})
	if at >= 0 {
		r.Claims[at] = claim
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

// CarryStructured gives the report the Structured of an earlier one, and any claim that this rests on and it lacks.
// The texts of the earlier report's sources must be stored.
func (r *Report) CarryStructured(earlier *Report) {
	r.Structured = earlier.Structured
	r.Basis = nil
	for _, basis := range earlier.Basis {
		carried := Basis{Path: basis.Path, IsStated: basis.IsStated}
		for _, index := range basis.Claims {
			claim := earlier.Claims[index]
			claim.Citations = slices.Clone(claim.Citations)
			for i, citation := range claim.Citations {
				claim.Citations[i].Source = r.addSource(&earlier.Sources[citation.Source-1])
			}
			at := slices.IndexFunc(r.Claims, func(other Claim) bool { return other.Text == claim.Text })
			if at < 0 {
				at = r.addListedFinding(claim)
			}
			carried.Claims = append(carried.Claims, at)
		}
		r.Basis = append(r.Basis, carried)
	}
	r.Markdown = r.RenderMarkdown()
}

func (r *Report) addListedFinding(claim Claim) int {
	entry := Entry{Claim: r.addFinding(claim)}
	for _, citation := range claim.Citations {
		entry.Sources = append(entry.Sources, citation.Source)
	}
	r.Outline.Findings = append(r.Outline.Findings, entry)
	return entry.Claim
}
