package rank

import (
	"cmp"
	"math"
	"slices"
)

// list is the candidates as one query sees them.
type list struct {
	query      *query
	isPlanned  bool
	isAnswered bool
	weights    weights
	// absentShare is the share of the query's words that no searched text has.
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
	topicShare       float64 // the same of its heading, if that has no other word
	matches          int     // the number of those words, less single characters of a longer run
	namedShare       float64 // the share of the query that is its document's name
	similarity       float64 // of its vector to the query's; 0 if it has none
	logit            float64
	isReranked       bool

	alone   float64 // its score by itself
	partner *entry  // the entry that it completes, if any
	total   float64 // alone, and what it gains by its partner
}

// emptyWeight is for a passage that is all links or questions, as a contents page is.
const emptyWeight = -8

// weighted adds up what is known of an entry.
func (e *entry) weighted(w scoreWeights) float64 {
	empty := e.emptyShare()
	sum := w.base +
		w.logit*e.logitOrUnread(w) +
		w.similarity*e.similarity +
		w.bm25*e.bm25 +
		w.coverage*e.coverage +
		w.sentenceCoverage*e.sentenceCoverage +
		w.topicShare*e.topicShare +
		w.namedShare*e.namedShare +
		w.length*e.logLength() +
		emptyWeight*empty*empty
	if e.Continues {
		sum += w.continuation
	}
	return sum
}

func (e *entry) logLength() float64 {
	const shortest = 20 // bytes, below which length makes no more difference
	return math.Log(float64(shortest + len(e.Text)))
}

func (e *entry) logitOrUnread(w scoreWeights) float64 {
	if e.isReranked {
		return e.logit
	}
	return w.unreadLogit
}

// score puts the entries in order. Equals keep the order of their documents.
func (l *list) score() {
	if len(l.entries) == 0 {
		return
	}
	for _, e := range l.entries {
		e.alone = e.weighted(e.scale.score)
	}
	slices.SortFunc(l.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.alone, a.alone), inReadingOrder(a, b))
	})
	l.setPartners()
	l.keepTopicsInReach()
	slices.SortStableFunc(l.entries[1:], func(a, b *entry) int { return cmp.Compare(b.total, a.total) })
}

// keepTopicsInReach has the opening of a section reported if its heading is what the query asks about,
// as "Keywords" is for "What are the keywords in Go?". Its text need not repeat that, so it may score badly.
func (l *list) keepTopicsInReach() {
	const leastTopicShare = 0.5
	best := l.entries[0]
	for _, e := range l.entries {
		if e.topicShare >= leastTopicShare && !e.Continues && e.emptyShare() < 1 {
			e.total = max(e.total, best.alone-best.scale.margin/2)
		}
	}
}

func inReadingOrder(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.doc.index, b.doc.index), cmp.Compare(a.Number, b.Number))
}
