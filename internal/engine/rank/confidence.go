package rank

import (
	"math"
	"slices"
)

const (
	// maxLead is a lead beyond which the second best is no rival at all.
	maxLead = 5
	// closestCount is how many passages the best one's similarity is compared with.
	closestCount = 10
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
	return w.base +
		w.logit*best.logitOrUnread(best.scale.score) +
		w.similarityGap*l.similarityGap() +
		w.coverage*best.coverage +
		w.matches*math.Log1p(float64(best.matches)) +
		w.lead*l.lead()
}

// similarityGap is how much more like the query the best passage is than the closest ones are on average.
// Where many are equally close, they tend to share its topic and no more.
func (l *list) similarityGap() float64 {
	similarities := slices.Repeat([]float64{topicSimilarity}, closestCount)
	for _, e := range l.entries {
		similarities = append(similarities, e.similarity)
	}
	slices.Sort(similarities)
	sum := 0.0
	for _, similarity := range similarities[len(similarities)-closestCount:] {
		sum += similarity
	}
	return l.entries[0].similarity - sum/closestCount
}

func (l *list) lead() float64 {
	lead := float64(maxLead)
	for _, rival := range l.entries[1:] {
		lead = min(lead, l.entries[0].alone-rival.alone)
	}
	return lead
}
