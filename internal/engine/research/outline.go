package research

import (
	"slices"

	"krawl/internal/engine/report"
	"krawl/internal/platform/textutil"
)

// maxTitleChars keeps the answer within a preview of a report's first 500 characters.
const maxTitleChars = 160

// newReport makes the claims, sources and outline of a report from drafts, of which the first
// is the answer. Sources are numbered as the claims first cite them.
func newReport(question string, drafts []draft) *report.Report {
	rep := &report.Report{Sources: []report.Source{}}
	numbers := map[*collected]int{}
	for _, d := range drafts {
		claim := report.Claim{Text: d.text, Context: d.lead().context()}
		for _, e := range d.evidence {
			doc := e.finding.doc
			if numbers[doc] == 0 {
				source := doc.source
				source.N = len(rep.Sources) + 1
				source.Title = doc.title()
				rep.Sources = append(rep.Sources, source)
				numbers[doc] = source.N
			}
			start := e.start()
			claim.Citations = append(claim.Citations, report.Citation{
				Source: numbers[doc],
				Quote:  e.quote,
				Start:  start,
				End:    start + len(e.quote),
			})
		}
		rep.Claims = append(rep.Claims, claim)
	}
	if len(drafts) > 0 {
		rep.Confidence = report.Low
		if drafts[0].lead().Answers {
			rep.Confidence = report.High
		}
	}
	rep.Outline = newOutline(question, rep, drafts)
	return rep
}

// newOutline arranges a report whose claims were made from these drafts.
func newOutline(question string, rep *report.Report, drafts []draft) report.Outline {
	outline := report.Outline{Title: textutil.Short(question, maxTitleChars)}
	if len(drafts) == 0 {
		return outline
	}
	entries := func(claims []int) []report.Entry {
		var list []report.Entry
		for _, i := range claims {
			list = append(list, newEntry(i, rep.Claims[i], drafts[i].lead()))
		}
		return list
	}
	outline.Answer = new(newEntry(0, rep.Claims[0], drafts[0].lead()))

	disputed := disagreements(drafts)
	for _, group := range disputed {
		outline.Disagreements = append(outline.Disagreements, entries(group))
	}
	for _, group := range groupByTopic(drafts, slices.Concat(disputed...)) {
		outline.Findings = append(outline.Findings, entries(group)...)
	}
	return outline
}

// newEntry shows the claim with this index. One that quotes a finding whole keeps the shape of its list or code.
func newEntry(index int, claim report.Claim, from *finding) report.Entry {
	entry := report.Entry{Claim: index}
	for _, citation := range claim.Citations {
		entry.Sources = append(entry.Sources, citation.Source)
	}
	if claim.Text == from.Quote() {
		entry.Parts = from.parts()
		entry.IsPartialCode = from.isPartialCode()
	}
	return entry
}

// groupByTopic groups the drafts after the answer by their topics, as indexes, leaving some out.
// The best topic is first, and within one, drafts from one document are in its order.
func groupByTopic(drafts []draft, leftOut []int) [][]int {
	var topics []string
	var groups [][]int
	for i, d := range drafts {
		if i == 0 || slices.Contains(leftOut, i) {
			continue
		}
		lead := d.lead()
		at := slices.Index(topics, lead.topic())
		if at < 0 {
			topics = append(topics, lead.topic())
			groups = append(groups, []int{i})
			continue
		}
		place := slices.IndexFunc(groups[at], func(j int) bool {
			other := drafts[j].lead()
			return other.doc == lead.doc && other.Start() > lead.Start()
		})
		if place < 0 {
			place = len(groups[at])
		}
		groups[at] = slices.Insert(groups[at], place, i)
	}
	return groups
}
