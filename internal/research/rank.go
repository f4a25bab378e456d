package research

import (
	"cmp"
	"slices"

	"krawl/internal/source"
	"krawl/internal/words"
)

// What adds to a score, in units of a passage that holds the whole question.
const (
	contextCredit = 0.7  // for a word that is only in the title or a heading
	phraseBonus   = 0.2  // for words that stand together as in the question
	partWeight    = 0.5  // for what the rest of the part holds
	namedBonus    = 0.5  // for a page that the question names
	linkBonus     = 0.25 // for two parts of which one names the other's page
	pairFit       = 0.3  // for how well each of two parts answers alone
	chainWeight   = 1.5  // for what a part and its partner answer together
	openingBonus  = 0.25 // for the sentence that says what a page's subject is
	bridgeBonus   = 0.25 // for the sentence that names the partner
)

// anchors is how many of the best parts are tried as a partner for each other part.
const anchors = 8

// rank returns the passages worth reporting, best first, or none if nothing
// that was read answers the question.
//
// A passage scores by the share of the question that it holds, and by how well
// its part answers, alone and with a partner: many questions take two sources,
// of which the second shares few words with the question.
func (r *run) rank() []*passage {
	q := r.question
	w := q.weigh(q.counts, q.total)
	r.connect(w)
	var parts []*part
	for _, reading := range r.readings {
		for _, p := range reading.parts {
			best := 0.0
			for _, s := range p.passages {
				s.fit = w.ofEither(s.match, p.context, contextCredit) + phraseBonus*w.of(s.phrases)
				best = max(best, s.fit)
			}
			p.fit = (best+w.of(p.match))/2 + namedBonus*reading.named
			parts = append(parts, p)
		}
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(b.fit, a.fit) })

	var passages []*passage
	for _, p := range parts {
		p.pair(parts[:min(len(parts), anchors)], parts, w)
		for _, s := range p.passages {
			s.score = s.fit + partWeight*p.fit + chainWeight*p.chain
			if s.introduces() {
				s.score += openingBonus
			}
			if s.bridges() {
				s.score += bridgeBonus
			}
			passages = append(passages, s)
		}
	}
	slices.SortStableFunc(passages, func(a, b *passage) int { return cmp.Compare(b.score, a.score) })
	return q.choose(passages, w)
}

// connect finds the pages that the question and each passage mention.
func (r *run) connect(w weights) {
	var byLanguage [words.Languages]*source.Subjects[*reading]
	for _, reader := range r.readings {
		reader.named = 0
	}
	for _, reader := range r.readings {
		lang := reader.language
		if byLanguage[lang] == nil {
			byLanguage[lang] = r.subjects(lang, w)
		}
		for _, p := range reader.parts {
			for _, s := range p.passages {
				s.mentions = s.mentions[:0]
				for _, mention := range byLanguage[lang].In(s.Text, s.Terms) {
					if !slices.Contains(reader.subjects, mention.Name) {
						s.mentions = append(s.mentions, mention.Thing)
					}
				}
			}
		}
	}
}

// subjects gathers the names of the pages read, and notes those that the question holds.
func (r *run) subjects(lang words.Language, w weights) *source.Subjects[*reading] {
	subjects := new(source.Subjects[*reading])
	for _, reading := range r.readings {
		for _, name := range reading.subjects {
			subjects.Add(name, lang, reading)
		}
	}
	for _, mention := range subjects.In(r.question.text, words.Terms(r.question.text, lang)) {
		share := 0.0
		for i, word := range r.question.words {
			if slices.Contains(mention.Terms, word.Terms[lang]) {
				share += w[i]
			}
		}
		mention.Thing.named = max(mention.Thing.named, share)
	}
	return subjects
}

// pair finds the part of another page with which p answers best. One of the two is among best.
func (p *part) pair(best, all []*part, w weights) {
	p.partner, p.chain = nil, w.of(p.match)+pairFit*p.fit
	if slices.Contains(best, p) {
		best = all
	}
	for _, other := range best {
		if other.reading == p.reading {
			continue
		}
		chain := w.ofEither(p.match, other.match, 1) + pairFit*(p.fit+other.fit)
		if p.linked(other) {
			chain += linkBonus
		}
		if chain > p.chain {
			p.partner, p.chain = other, chain
		}
	}
}

func (p *part) mentions(other *part) bool {
	return slices.ContainsFunc(p.passages, func(s *passage) bool { return slices.Contains(s.mentions, other.reading) })
}

func (p *part) linked(other *part) bool { return p.mentions(other) || other.mentions(p) }

// introduces reports whether s opens a page that the question names, or that is linked with its partner.
func (s *passage) introduces() bool {
	p := s.part
	return s.opening && (p.reading.named > 0 || p.partner != nil && p.linked(p.partner))
}

// bridges reports whether s names the page of its part's partner.
func (s *passage) bridges() bool {
	return s.part.partner != nil && slices.Contains(s.mentions, s.part.partner.reading)
}
