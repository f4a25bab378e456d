package rank

import (
	"math"
	"slices"
)

const (
	// The best passage's similarity is compared with those of the passages between these ranks.
	firstOnTopic = 5
	lastOnTopic  = 25
	// typicalBytes is the length of a passage that makes it neither more nor less likely to answer.
	typicalBytes = 400
	// topicSimilarity is that of a passage which only shares a query's topic. A small folder has
	// none such, which must not make its best passage stand out.
	topicSimilarity = 0.3
)

// isClose reports whether a list's best passage is about its query at all.
func (l *list) isClose() bool {
	best := l.entries[0]
	least := best.scale.close
	if best.coverage >= least.coverage {
		return true
	}
	return best.isReranked && (best.similarity >= least.similarity || best.logit >= least.logit)
}

// setAnswered decides which lists probably open with their answers. The parts of a question are judged together.
func setAnswered(lists []*list) {
	ofParts := 0.0
	for _, l := range lists {
		if !l.isPlanned {
			ofParts += l.confidence()
		}
	}
	for _, l := range lists {
		l.isAnswered = ofParts > 0
		if l.isPlanned {
			l.isAnswered = l.confidence() > 0
		}
	}
}

// confidence is the log-odds that a list's best passage answers its query. Its score does
// not say that, since it is only comparable with those of the same list.
func (l *list) confidence() float64 {
	if len(l.entries) == 0 {
		return math.Inf(-1)
	}
	best := l.entries[0]
	w := best.scale.confidence
	sum := w.base +
		w.logit*best.logitOrUnread(best.scale.score) +
		w.similarityGap*l.similarityGap() +
		w.share*l.shareOfBest() +
		w.coverage*best.coverage +
		w.matches*math.Log1p(float64(best.matches)) +
		w.absentShare*l.absentShare +
		w.length*(best.logLength()-math.Log(typicalBytes))
	if l.rerankerAgrees() {
		sum += w.agreement
	}
	return sum
}

// similarityGap is how much more like the query the best passage is than those that only share its topic.
func (l *list) similarityGap() float64 {
	similarities := slices.Repeat([]float64{topicSimilarity}, lastOnTopic)
	for _, e := range l.entries {
		similarities = append(similarities, e.similarity)
	}
	slices.Sort(similarities)
	slices.Reverse(similarities)
	sum := 0.0
	for _, similarity := range similarities[firstOnTopic:lastOnTopic] {
		sum += similarity
	}
	return l.entries[0].similarity - sum/(lastOnTopic-firstOnTopic)
}

// shareOfBest is the probability that the scores give the best passage, against its rivals and against
// there being no answer. A passage that completes it is no rival.
func (l *list) shareOfBest() float64 {
	best := l.entries[0]
	odds := 1 + math.Exp(best.scale.noAnswer-best.alone)
	for _, rival := range l.entries[1:] {
		completes := rival.partner == best && (rival.namedShare > 0 || best.mentions(rival.doc))
		if !completes {
			odds += math.Exp(rival.alone - best.alone)
		}
	}
	return 1 / odds
}

// rerankerAgrees reports whether the reranker alone would have put the best passage first too.
func (l *list) rerankerAgrees() bool {
	best := l.entries[0]
	isPreferred := func(e *entry) bool { return e.isReranked && e.logit > best.logit }
	return best.isReranked && !slices.ContainsFunc(l.entries, isPreferred)
}
