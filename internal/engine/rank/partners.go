package rank

// Many questions take two sources, of which the second is little like the question: "Where was the author
// of Salt Winter born?" So a passage gains from a good partner, in log-odds, by these amounts.
const (
	linkBonus      = 1.2 // one names the other's document, they share a rare name, or the query names both documents
	mentionedBonus = 4   // it opens a document that the partner names
	gainWeight     = 12  // for the share of the query's words that it has and the partner lacks
	// partnerWeight is for how far the partner is behind the best passage.
	partnerWeight = 1.2
)

// almostAll is a share that only rounding keeps from 1.
const almostAll = 0.99

// partnersTried is how many of the best passages are tried as a partner.
const partnersTried = 6

// setPartners sets each entry's partner and total. The entries are in the order of their scores alone.
func (l *list) setPartners() {
	best := l.entries[0].alone
	for _, e := range l.entries {
		e.partner = nil
		e.total = e.alone
		for _, partner := range firstN(l.entries, partnersTried) {
			if !l.areLinked(e, partner) {
				continue
			}
			total := e.alone + l.pairBonus(e, partner) - partnerWeight*(best-partner.alone)
			if total > e.total {
				e.partner = partner
				e.total = total
			}
		}
	}
}

func (l *list) areLinked(a, b *entry) bool {
	if a.doc == b.doc {
		return false
	}
	bothAreNamed := a.namedShare > 0 && b.namedShare > 0
	return bothAreNamed || a.mentions(b.doc) || b.mentions(a.doc) || a.sharesNameWith(b.candidate, l.query)
}

func (l *list) pairBonus(e, partner *entry) float64 {
	bonus := linkBonus + gainWeight*l.weights.gain(e.counts, partner.counts)
	if e.Number == 0 && partner.mentions(e.doc) {
		bonus += mentionedBonus
	}
	return bonus
}

// isNextStep reports whether an entry may be the second step of an answer, though it is nothing like the
// query: the best passage is about what the query names, leaves words of it open, and has a name that e has.
func (l *list) isNextStep(e *entry) bool {
	best := l.entries[0]
	if e.doc == best.doc || best.coverage > almostAll {
		return false
	}
	if e.Number == 0 && best.mentions(e.doc) {
		return best.namedShare > 0
	}
	return e.sharesNameWith(best.candidate, l.query) && best.hasNameOf(l.query)
}
