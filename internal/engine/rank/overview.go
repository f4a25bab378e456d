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
	"Sum it up for me",
	"Explain the gist of this post in a few sentences",
	"tl;dr",
}

const (
	// A request in other words surely or possibly asks for an overview, if it is so like one of the examples.
	surelyOverview   = 0.63
	possiblyOverview = 0.45
	// substantialBytes is the length from which a passage says more than a byline or a caption.
	substantialBytes = 150
)

// AsksOnlyForOverview reports whether a question has no word of its own beside those that ask for an overview.
func AsksOnlyForOverview(question string) bool {
	known := lang.Terms(strings.Join(overviewRequests, " "), lang.English)
	isOwn := func(term string) bool { return !slices.Contains(known, term) }
	return !slices.ContainsFunc(lang.Terms(question, lang.English), isOwn)
}

// RankOrSummarise is Rank for a request that gave the first n of the documents. If it asks about
// those as a whole, the ranking is their main passages.
func (r *Ranker) RankOrSummarise(ctx context.Context, documents []*Candidates, n int) (Ranking, error) {
	given := documents[:n]
	if n > 0 && AsksOnlyForOverview(r.question.text) {
		return r.overview(ctx, given, true), ctx.Err()
	}
	ranking, err := r.Rank(ctx, documents)
	isEmpty := len(ranking.Findings) == 0
	if err != nil || n == 0 || !isEmpty && ranking.Findings[0].Answers {
		return ranking, err
	}
	similarity := r.similarityToOverview(ctx, given[0])
	if similarity >= surelyOverview || isEmpty && similarity >= possiblyOverview {
		ranking = r.overview(ctx, given, similarity >= surelyOverview)
	}
	return ranking, ctx.Err()
}

// similarityToOverview is how like the question is to the closest request for an overview, or 0 without models.
func (r *Ranker) similarityToOverview(ctx context.Context, doc *Candidates) float64 {
	// A request may be too short to show its language, and is then likely in that of its document.
	family := r.models.rerankerFor(doc)
	question := r.models.queryVector(ctx, r.question.text, family)
	best := 0.0
	for _, example := range r.models.vectors(ctx, family, overviewRequests) {
		best = max(best, dot(question, example))
	}
	return best
}

// overview returns the main passages of documents: the first of each, then the second, and so on.
func (r *Ranker) overview(ctx context.Context, documents []*Candidates, answers bool) Ranking {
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
		passages = append(passages, Finding{
			Document:  c.doc.index,
			Passage:   &c.Passage,
			Sentences: c.Sentences,
			Answers:   answers,
		})
	}
	return Ranking{Findings: firstN(passages, max(maxFindings, len(documents))), Passages: passages}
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
