package research

import (
	"cmp"
	"slices"

	"krawl/internal/words"
)

const (
	maxClaims    = 10
	maxCitations = 5
)

// statement is a passage, and those from other sources that say the same.
type statement struct {
	plainest *passage // says nothing that the others don't
	wording  words.Wording
	passages []*passage
}

// merge gathers findings into statements, keeping their order.
func merge(findings []*passage) []*statement {
	var statements []*statement
	for _, finding := range findings {
		wording := words.WordingOf(finding.Text)
		at := slices.IndexFunc(statements, func(s *statement) bool { return s.wording.Within(wording) || wording.Within(s.wording) })
		if at < 0 {
			if len(statements) < maxClaims {
				statements = append(statements, &statement{finding, wording, []*passage{finding}})
			}
			continue
		}
		s := statements[at]
		cited := slices.ContainsFunc(s.passages, func(p *passage) bool { return p.part.reading == finding.part.reading })
		if cited || len(s.passages) == maxCitations {
			continue
		}
		s.passages = append(s.passages, finding)
		if !s.wording.Within(wording) {
			s.plainest, s.wording = finding, wording
		}
	}
	return statements
}

// compose makes the report. Sources are numbered as the claims first cite them.
func compose(query string, findings []*passage, failures []Failure) *Report {
	report := &Report{Failures: failures}
	numbers := map[*reading]int{}
	var topics []string
	for _, s := range merge(findings) {
		claim := Claim{Text: s.plainest.Text}
		for _, p := range s.passages {
			from := p.part.reading
			if numbers[from] == 0 {
				numbers[from] = len(numbers) + 1
				source := from.source
				source.N, source.Title = numbers[from], cmp.Or(source.Title, source.URL)
				report.Sources = append(report.Sources, source)
			}
			claim.Citations = append(claim.Citations, Citation{Source: numbers[from], Quote: p.Text})
		}
		report.Claims = append(report.Claims, claim)
		topics = append(topics, s.passages[0].part.topic())
	}
	report.Markdown = markdown(query, report, topics)
	return report
}

func (p *part) topic() string {
	title := shorten(cmp.Or(p.reading.source.Title, p.reading.source.URL), 100)
	if p.heading == "" {
		return title
	}
	return title + ": " + shorten(p.heading, 100)
}
