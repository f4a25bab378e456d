package rank

import (
	"cmp"
	"slices"

	"krawl/internal/adapter/infer"
)

// list is the candidates as one query sees them.
type list struct {
	query     *query
	isPlanned bool
	weights   weights
	// absentShare is the share of the query whose words occur nowhere in what was searched.
	absentShare float64
	// entries are in order once the list is scored: the one that answers best alone, then the others by their totals.
	entries []*entry
}

// entry is a candidate in a list.
type entry struct {
	*candidate
	scale *scale

	bm25             float64
	coverage         float64 // the share of the query's words that it has
	sentenceCoverage float64 // the same of its best sentence
	matches          int     // the number of those words, less single characters of a longer run
	namedShare       float64 // the share of the query that is its document's name
	similarity       float64 // of its vector to the query's; 0 if it has none
	logit            float64
	isReranked       bool

	priority float64 // for the reranker's time
	alone    float64 // the log-odds that it answers by itself
	partner  *entry  // the entry that it completes, if any
	total    float64 // alone, and what it gains by its partner
}

// scale turns what is known of a passage into the log-odds that it answers. docs/quality.md says how they were fitted.
type scale struct {
	base             float64
	logit            float64
	similarity       float64
	bm25             float64
	coverage         float64
	sentenceCoverage float64
	named            float64
	// unread stands in for the logit of a passage that the reranker had no time for.
	unread float64

	calibration calibration
}

var (
	wordScale   = scale{base: -7, bm25: 7, coverage: 3, named: 9, calibration: calibration{base: -4.6, coverage: 2.9, margin: 0.29, matches: 1.6, closeCoverage: 0.25}}
	modelScales = [infer.Families]scale{
		infer.English:      {base: -5, logit: 0.25, similarity: 13.5, sentenceCoverage: 2.5, named: 6, unread: -11, calibration: calibration{closeCoverage: .3, closeSimilarity: .2, closeLogit: -8}},
		infer.Multilingual: {base: -5, logit: 0.5, similarity: 7, bm25: 3, sentenceCoverage: 2, named: 6, unread: -7, calibration: calibration{closeCoverage: .3, closeSimilarity: .2, closeLogit: -8}},
	}
)

const (
	// emptyPenalty is for a passage that is all links or questions, as a contents page is.
	emptyPenalty = 6
	// continuationPenalty is for a passage that does not open its section, where the main point tends to be.
	continuationPenalty = 0.9
)

// withoutReranker is the part of the score that costs little.
func (e *entry) withoutReranker() float64 {
	s := e.scale
	empty := e.emptyShare()
	penalty := emptyPenalty * empty * empty
	if e.Continues {
		penalty += continuationPenalty
	}
	return s.base +
		s.similarity*e.similarity +
		s.bm25*e.bm25 +
		s.coverage*e.coverage +
		s.sentenceCoverage*e.sentenceCoverage +
		s.named*e.namedShare -
		penalty
}

func (e *entry) scoreAlone() float64 {
	logit := e.scale.unread
	if e.isReranked {
		logit = e.logit
	}
	return e.withoutReranker() + e.scale.logit*logit
}

// wordsForLogit is how much more BM25 counts while there is no logit, which mostly agrees with it.
const wordsForLogit = 2

// setPriorities estimates the order without the reranker.
func (l *list) setPriorities() {
	l.score()
	for _, e := range l.entries {
		e.priority = e.withoutReranker() + wordsForLogit*e.bm25
		if len(l.query.logits) > 0 {
			e.priority += e.total - e.alone
		}
	}
}

// score puts the entries in order. Equals keep the order of their documents.
func (l *list) score() {
	if len(l.entries) == 0 {
		return
	}
	for _, e := range l.entries {
		e.alone = e.scoreAlone()
	}
	slices.SortFunc(l.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.alone, a.alone), inReadingOrder(a, b))
	})
	l.setPartners()
	slices.SortStableFunc(l.entries[1:], func(a, b *entry) int { return cmp.Compare(b.total, a.total) })
}

func inReadingOrder(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.doc.index, b.doc.index), cmp.Compare(a.Number, b.Number))
}
