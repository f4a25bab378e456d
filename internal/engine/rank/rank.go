// Package rank orders passages by how well they answer a question, and picks the sentences to quote.
//
// A caller need not keep whole documents in memory. [Ranker.Select] cuts each down to its likeliest
// passages as it is read, and [Ranker.Rank] then works on those of all documents:
//
//  1. Each is matched with the question by its words (words.go) and by its vector (meaning.go).
//  2. The reranker reads the best few (rerank.go), and all this adds up to a score (score.go).
//  3. A passage gains from a partner that it completes, for questions of two steps (partners.go).
//  4. Those near the best are chosen (choose.go), and cut to the sentences that answer (quote.go).
//
// Without models, the same steps run on words alone.
package rank

import (
	"context"
	"slices"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// maxDependentWords is how few words a later part of a question has, when it leans on an earlier one.
const maxDependentWords = 2

// Ranker ranks passages for one question. Select is safe for concurrent use, and its other methods are not.
type Ranker struct {
	question *query
	// parts are the questions that it asks: itself, or two or three in one.
	parts []*query
	// planned are other wordings, whose best passages are evidence too.
	planned []*query

	// followUp is set for a question that may lean on an earlier one.
	followUp *followUp

	vocabulary *vocabulary
	models     *models
}

// Ranking is the passages that are worth reporting, best first. It is empty if nothing is close to the question.
type Ranking struct {
	// Findings are few, and quote only the sentences that answer.
	Findings []Finding
	// Passages are more, and are quoted whole, for a reader that can judge them itself.
	Passages []Finding
}

// Finding is a quote from a passage that bears on the question.
type Finding struct {
	// Document is the index of its Candidates among those that were ranked.
	Document int
	Passage  *passage.Passage
	// Sentences are those of the passage that are quoted. They follow each other.
	Sentences []passage.Sentence
	// Answers says that it probably answers the question, and is not merely the closest passage.
	Answers bool
}

// Quote returns the quoted text.
func (f Finding) Quote() string {
	return f.Passage.Text[f.Sentences[0].Start:f.Sentences[len(f.Sentences)-1].End]
}

// Start returns the byte offset of the quote in its document's text.
func (f Finding) Start() int {
	return f.Passage.Start + f.Sentences[0].Start
}

// New returns a Ranker for a question, and for any queries that were planned to answer it.
func New(question string, planned []string, provider infer.Provider) *Ranker {
	r := &Ranker{vocabulary: &vocabulary{}, models: newModels(provider, question)}
	r.question = r.vocabulary.newQuery(question)
	r.parts = []*query{r.question}
	if parts := lang.QuestionParts(question); len(parts) > 1 {
		r.parts = r.vocabulary.newQueries(parts)
	}
	for _, part := range r.parts[1:] {
		// A part such as "is it paid?" says too little alone.
		if len(part.words) <= maxDependentWords {
			part.blend = r.question
			part.blendShare = 0.5
		}
	}
	r.planned = r.vocabulary.newQueries(planned)
	return r
}

// Parts returns the questions that the question holds, if it holds several.
func (r *Ranker) Parts() []string {
	if len(r.parts) == 1 {
		return nil
	}
	var texts []string
	for _, part := range r.parts {
		texts = append(texts, part.text)
	}
	return texts
}

// Words returns the words of all queries, in the order that AddFrequencies expects.
func (r *Ranker) Words() []lang.Word {
	return r.vocabulary.words
}

// AddFrequencies counts some searched text towards the weights of the words. The rarer a word is, the more it weighs.
func (r *Ranker) AddFrequencies(frequencies passage.Frequencies) {
	r.vocabulary.add(frequencies)
}

// Vectors returns a query's vector in each of these families. It is nil in one whose models cannot be had.
func (r *Ranker) Vectors(ctx context.Context, text string, families []infer.Family) [infer.Families][]float32 {
	var vectors [infer.Families][]float32
	for _, family := range families {
		vectors[family] = r.models.queryVector(ctx, text, family)
	}
	return vectors
}

// ModelsError says why some or all of the ranking went by words alone. It is nil if none did, or the models are off.
func (r *Ranker) ModelsError() error {
	return r.models.failure
}

// Rank orders the passages of documents. What the models said of a passage is kept, so a call
// after more documents were read pays only for those. The only error is the context's.
func (r *Ranker) Rank(ctx context.Context, documents []*Candidates) (Ranking, error) {
	lists := r.order(ctx, documents)
	setAnswered(lists)
	ranking := Ranking{
		Findings: r.quote(ctx, chooseFindings(lists)),
		Passages: quoteWhole(choosePassages(lists)),
	}
	return ranking, ctx.Err()
}

// order returns the passages in order for each part of the question, and then for each planned query.
func (r *Ranker) order(ctx context.Context, documents []*Candidates) []*list {
	for i, doc := range documents {
		doc.index = i
	}
	link(documents)
	r.chooseReading(ctx, documents)
	var lists []*list
	for _, q := range slices.Concat(r.parts, r.planned) {
		l := r.matchWords(q, documents)
		l.isPlanned = !slices.Contains(r.parts, q)
		lists = append(lists, l)
	}
	r.scoreAll(ctx, lists...)
	return lists
}

func (r *Ranker) scoreAll(ctx context.Context, lists ...*list) {
	r.models.embed(ctx, byWords(lists))
	for _, l := range lists {
		r.matchMeaning(ctx, l)
		r.rerank(ctx, l)
		l.score()
	}
}
