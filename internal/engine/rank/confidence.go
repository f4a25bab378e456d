package rank

import "math"

// calibration turns what is known of a list's best passage into the log-odds that it answers the query.
// Its score alone does not say that, since it is only comparable with those of the same list.
type calibration struct {
	base       float64
	logit      float64
	similarity float64
	coverage   float64
	margin     float64 // for its lead over the second best
	matches    float64 // for the logarithm of the number of the query's words that it has

	// A passage below all of these is not about the query.
	closeCoverage   float64
	closeSimilarity float64
	closeLogit      float64
}

// maxMargin is a lead beyond which the second best is no rival at all.
const maxMargin = 5

// isClose reports whether a list's best passage is about its query at all.
func (l *list) isClose() bool {
	best := l.entries[0]
	c := best.scale.calibration
	if best.coverage >= c.closeCoverage {
		return true
	}
	return best.isReranked && (best.similarity >= c.closeSimilarity || best.logit >= c.closeLogit)
}

// isAnswered reports whether a list's best passage probably answers its query.
func (l *list) isAnswered() bool {
	best := l.entries[0]
	margin := float64(maxMargin)
	for _, rival := range l.entries[1:] {
		margin = min(margin, best.alone-rival.alone)
	}
	c := best.scale.calibration
	logOdds := c.base +
		c.logit*best.logit +
		c.similarity*best.similarity +
		c.coverage*best.coverage +
		c.margin*margin +
		c.matches*math.Log1p(float64(best.matches))
	return logOdds > 0
}
