package rank

import (
	"context"
)

func (r *Ranker) quote(ctx context.Context, chosen []choice) []Finding {
	return quoteWhole(chosen)
}

func quoteWhole(chosen []choice) []Finding {
	var findings []Finding
	for _, c := range chosen {
		findings = append(findings, Finding{
			Document:  c.doc.index,
			Passage:   &c.Passage,
			Sentences: c.Sentences,
			Answers:   c.entry == c.list.entries[0] && c.list.isAnswered(),
		})
	}
	return findings
}
