package research

import (
	"slices"

	"krawl/internal/document"
	"krawl/internal/words"
)

const (
	// maxFindings leaves room for duplicates, which merge into one claim.
	maxFindings = 24
	// leastShare is how much of a question one part must hold to be evidence.
	leastShare = 0.3
	// leastScore and leastFit are the fractions of the best passage's that another must reach.
	leastScore = 0.55
	leastFit   = 0.4
	// manyWords in one part are evidence however long the question is.
	manyWords = 8
)

// choose picks the passages worth reporting from all, which are best first.
func (q *question) choose(all []*passage, w weights) []*passage {
	statements := slices.DeleteFunc(slices.Clone(all), func(s *passage) bool { return s.Label })
	if findings := q.chooseFrom(statements, w); len(findings) > 0 {
		return findings
	}
	return q.chooseFrom(all, w)
}

func (q *question) chooseFrom(all []*passage, w weights) []*passage {
	at := slices.IndexFunc(all, func(s *passage) bool { return q.supported(s.part.match, w) && q.speaks(s) })
	if at < 0 {
		return nil
	}
	best := all[at]
	var findings []*passage
	for _, s := range all {
		if s.score < leastScore*best.score || len(findings) == maxFindings {
			break
		}
		p := s.part
		// The best part's partner is of use only if it adds to it.
		paired := (p.partner == best.part || p == best.part.partner) && w.ofEither(p.match, best.part.match, 1) > w.of(best.part.match)
		linked := p.linked(best.part) || p.reading.named > 0
		switch {
		case q.speaks(s) && (p == best.part || paired && linked):
		case q.speaks(s) && s.fit >= leastFit*best.fit && (linked || q.supported(p.match, w)):
		case (s.introduces() || s.bridges()) && (p == best.part || linked) && w.of(p.match) > 0:
		default:
			continue
		}
		findings = append(findings, s)
	}
	return findings
}

// speaks reports whether a passage bears on the question itself: by a word of
// its own, or as what follows a heading that does.
func (q *question) speaks(s *passage) bool {
	statements := s.part.passages
	for len(statements) > 1 && statements[0].Label {
		statements = statements[1:]
	}
	follows := s == statements[0] || s.Kind != document.Paragraph
	for i := range q.words {
		if s.match[i] > 0 || follows && s.part.context[i] > 0 {
			return true
		}
	}
	return false
}

// supported reports whether a text holds enough of the question to be evidence.
// It looks at the kinds of words as well as at their rarity, of which a tiny
// corpus says little.
func (q *question) supported(m match, w weights) bool {
	var held, missed [words.Name + 1]float64
	for i, word := range q.words {
		if m[i] > 0 {
			held[word.Class] += m[i]
		} else {
			missed[word.Class]++
		}
	}
	telling := held[words.Ordinary] + held[words.Name]
	switch share := w.of(m); {
	case telling >= manyWords:
		return true
	case missed[words.Ordinary]+missed[words.Name] == 0 && telling >= 1:
		return true // it has all that the question is about
	case telling+held[words.Common] <= 1 || telling == 0:
		// One shared word must be the question's subject, and the rest just a way of asking.
		return share > 0.99 || held[words.Name] == 1 && missed[words.Name] == 0 && missed[words.Ordinary] == 1 ||
			telling+missed[words.Ordinary]+missed[words.Name] == 0 && share > 0.5
	case held[words.Name] == 0 && missed[words.Name] > 0:
		return share >= 0.5 // it may be the same words about something else
	default:
		return share >= leastShare
	}
}
