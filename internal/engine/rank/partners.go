package rank

// Many questions take two sources, of which the second is little like the question: "Where was the author
// of Salt Winter born?" So a passage gains from a good partner, in log-odds, by these amounts.
const (
	pairBase        = -1.0
	mentionedBonus  = 3.0 // it opens a document that the partner names
	mentioningBonus = 2.0 // it names the partner's document
	sharedNameBonus = 1.5 // the two have a name that no other document has
	bothNamedBonus  = 2.0 // the query names both documents
	gainWeight      = 4.0 // for the share of the query's words that only it has
	// partnerWeight is for how far the partner is behind the best passage.
	partnerWeight = 0.7
)

// partnersTried is how many of the best passages are tried as a partner.
const partnersTried = 6

// setPartners sets each entry's partner and total. The entries are in the order of their scores alone.
func (l *list) setPartners() {
	best := l.entries[0].alone
	for _, e := range l.entries {
		e.partner = nil
		e.total = e.alone
		for _, partner := range firstN(l.entries, partnersTried) {
			if partner.doc == e.doc {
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

func (l *list) pairBonus(e, partner *entry) float64 {
	bonus := pairBase + gainWeight*l.weights.gain(e.counts, partner.counts)
	if e.Number == 0 && partner.mentions(e.doc) {
		bonus += mentionedBonus
	}
	if e.mentions(partner.doc) {
		bonus += mentioningBonus
	}
	if e.sharesNameWith(partner.candidate, l.query) {
		bonus += sharedNameBonus
	}
	if e.namedShare > 0 && partner.namedShare > 0 {
		bonus += bothNamedBonus
	}
	return bonus
}
