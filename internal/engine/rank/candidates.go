package rank

import (
	"cmp"
	"slices"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/passage"
)

// Candidates are the passages of one document that are kept for ranking. They share no
// memory with the document's text.
type Candidates struct {
	// Frequencies are those of the Ranker's words in the whole document. Only Select sets them.
	Frequencies passage.Frequencies
	// Prescore estimates how well the best passage answers, by its words and this document alone.
	Prescore float64

	info     *passage.Info
	passages []*candidate // in the document's order
	index    int          // among the documents that are ranked
}

// candidate is a passage, with what is known of it whatever the query.
type candidate struct {
	passage.Passage
	doc            *Candidates
	counts         wordCounts // with its context
	sentenceCounts []wordCounts
	headingCounts  wordCounts // of its innermost heading, or else its title
	vector         []float32  // nil until it is embedded
	links          links
}

func (r *Ranker) newCandidate(doc *Candidates, p *passage.Passage) *candidate {
	language := doc.info.Language
	c := &candidate{Passage: p.Clone(), doc: doc, counts: r.vocabulary.count(p.WithContext(), language)}
	c.headingCounts = r.vocabulary.count(p.UnderHeading(""), language)
	for _, s := range p.Sentences {
		c.sentenceCounts = append(c.sentenceCounts, r.vocabulary.count(p.TextOf(s), language))
	}
	return c
}

// NewCandidates returns those of a document, for Add to fill.
func NewCandidates(info *passage.Info) *Candidates {
	return &Candidates{info: info}
}

// Bytes is about the memory that the passages take.
func (c *Candidates) Bytes() int {
	const overhead = 300
	bytes := 0
	for _, p := range c.passages {
		bytes += len(p.Text) + overhead
	}
	return bytes
}

func (c *Candidates) family() infer.Family {
	if c.info.IsEnglish {
		return infer.English
	}
	return infer.Multilingual
}

// Add keeps a passage that a search found. vector may be nil.
func (r *Ranker) Add(to *Candidates, p *passage.Passage, vector []float32) {
	at, found := slices.BinarySearchFunc(to.passages, p.Number, func(c *candidate, number int) int {
		return cmp.Compare(c.Number, number)
	})
	if !found {
		to.passages = slices.Insert(to.passages, at, r.newCandidate(to, p))
	}
	if vector != nil {
		to.passages[at].vector = vector
	}
}

// Select keeps up to limit passages of a document: its first, then those that match the queries' words
// best, then the earliest. One that shares no word with a query may still answer it.
func (r *Ranker) Select(doc *passage.Document, limit int) *Candidates {
	info := doc.Info
	c := NewCandidates(&info)
	c.Frequencies = passage.Frequencies{Counts: make([]int, len(r.vocabulary.words)), Total: len(doc.Passages)}
	counts := make([]wordCounts, len(doc.Passages))
	for i := range doc.Passages {
		counts[i] = r.vocabulary.count(doc.Passages[i].WithContext(), doc.Language)
		for word, count := range counts[i].of {
			c.Frequencies.Counts[word] += min(int(count), 1)
		}
	}

	scores := r.bestWordScores(counts, c.Frequencies)
	kept := make([]int, len(scores))
	for i, score := range scores {
		kept[i] = i
		c.Prescore = max(c.Prescore, score)
	}
	if len(kept) > limit {
		slices.SortStableFunc(kept[1:], func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		kept = kept[:limit]
		slices.Sort(kept)
	}
	for _, i := range kept {
		c.passages = append(c.passages, r.newCandidate(c, &doc.Passages[i]))
	}
	return c
}

// bestWordScores returns each passage's score by words, for the query that it matches best.
func (r *Ranker) bestWordScores(passages []wordCounts, frequencies passage.Frequencies) []float64 {
	scores := make([]float64, len(passages))
	queries := slices.Concat(r.parts, r.planned)
	if r.followUp != nil {
		queries = append(queries, r.followUp.inContext)
	}
	for _, q := range queries {
		w := r.vocabulary.weigh(q, frequencies)
		for i, counts := range passages {
			scores[i] = max(scores[i], w.bm25(counts))
		}
	}
	return scores
}

// emptyShare is the share of a passage that asserts nothing: questions, and lines that are only links.
func (c *candidate) emptyShare() float64 {
	var empty, all int
	for _, s := range c.Sentences {
		all += s.End - s.Start
		if s.IsLink || s.IsQuestion {
			empty += s.End - s.Start
		}
	}
	return float64(empty) / float64(all)
}
