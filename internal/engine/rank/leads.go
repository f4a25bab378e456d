package rank

import (
	"context"
	"slices"

	"krawl/internal/text/passage"
)

// Lead is a passage that may point to the rest of an answer.
type Lead struct {
	// Document is the index of its Candidates among those that were ranked.
	Document int
	Passage  *passage.Passage
	// Sentence is the one with most of the question's words.
	Sentence string
	// MissingWords are the words of the question that the passage lacks.
	MissingWords []string
}

// Leads returns the passages that Rank would report, without the work of quoting them. The only error is the context's.
func (r *Ranker) Leads(ctx context.Context, documents []*Candidates) ([]Lead, error) {
	var leads []Lead
	for _, c := range chooseFindings(r.order(ctx, documents)) {
		lead := Lead{Document: c.doc.index, Passage: &c.Passage, Sentence: c.closestSentence()}
		for _, word := range c.list.query.words {
			if c.counts.of[word] == 0 && c.list.weights[word] > 0 {
				lead.MissingWords = append(lead.MissingWords, r.vocabulary.words[word].Text)
			}
		}
		leads = append(leads, lead)
	}
	return leads, ctx.Err()
}

func (c choice) closestSentence() string {
	best := slices.Index(c.list.weights.sentenceCoverages(c.candidate), c.sentenceCoverage)
	return c.TextOf(c.Sentences[best])
}
