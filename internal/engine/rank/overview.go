package rank

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/lang"
)

// overviewRequests are examples of asking about documents as a whole. No passage is like such a request.
var overviewRequests = []string{
	"Summarize this page",
	"Please summarise these articles briefly",
	"Give me a short summary or an overview of the document",
	"What is this site about?",
	"What does the text at this link say?",
	"What are the main points and key takeaways?",
	"Compare these two pages",
	"What are the differences between the documents?",
	"tl;dr",
}

const (
	// minOverviewSimilarity is how like one of the examples a request in other words must be.
	minOverviewSimilarity = 0.62
	// substantialBytes is the length from which a passage says more than a byline or a caption.
	substantialBytes = 150
)

// AsksOnlyForOverview reports whether a question has no word of its own beside those that ask for an overview.
func AsksOnlyForOverview(question string) bool {
	known := lang.Terms(strings.Join(overviewRequests, " "), lang.English)
	isOwn := func(term string) bool { return !slices.Contains(known, term) }
	return !slices.ContainsFunc(lang.Terms(question, lang.English), isOwn)
}

// ResemblesOverviewRequest reports whether the question means much the same as a request for an overview.
func (r *Ranker) ResemblesOverviewRequest(ctx context.Context, documents []*Candidates) bool {
	// A request may be too short to show its language, and is then likely in that of its documents.
	family := infer.English
	if len(documents) > 0 {
		family = r.models.rerankerFor(documents[0])
	}
	question := r.models.queryVector(ctx, r.question.text, family)
	if question == nil {
		return false
	}
	return slices.ContainsFunc(r.models.vectors(ctx, family, overviewRequests), func(example []float32) bool {
		return dot(question, example) >= minOverviewSimilarity
	})
}

// Overview returns the main passages of documents: the first of each, then the second, and so on.
// The only error is the context's.
func (r *Ranker) Overview(ctx context.Context, documents []*Candidates) (Ranking, error) {
	var all []*candidate
	for i, doc := range documents {
		doc.index = i
		all = append(all, doc.passages...)
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(a.Number, b.Number) })
	r.models.embed(ctx, slices.Clone(all))

	place := map[*candidate]int{}
	all = all[:0]
	for _, doc := range documents {
		for i, c := range doc.mainPassages() {
			place[c] = i
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(place[a], place[b]) })

	var passages []Finding
	for _, c := range firstN(all, maxPassages) {
		passages = append(passages, Finding{Document: c.doc.index, Passage: &c.Passage, Sentences: c.Sentences, Answers: true})
	}
	return Ranking{Findings: firstN(passages, max(maxFindings, len(documents))), Passages: passages}, ctx.Err()
}

// mainPassages returns a document's first substantial passage, and then the others, those most like the whole first.
func (c *Candidates) mainPassages() []*candidate {
	main := slices.DeleteFunc(slices.Clone(c.passages), func(p *candidate) bool {
		return len(p.Text) < substantialBytes || p.emptyShare() > 0.5
	})
	if len(main) == 0 {
		return c.passages
	}
	whole := make([]float32, infer.Dimensions)
	for _, p := range main {
		for i, value := range p.vector {
			whole[i] += value
		}
	}
	slices.SortStableFunc(main[1:], func(a, b *candidate) int {
		return cmp.Compare(dot(b.vector, whole), dot(a.vector, whole))
	})
	return main
}
