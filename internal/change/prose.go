package change

import (
	"slices"
	"strings"
)

// isProse reports whether a fact is an English sentence long enough to be put
// in other words. In a short line, or another language, every word counts.
func isProse(f *fact) bool {
	grammar := 0
	for _, t := range f.tokens {
		if t.english {
			grammar++
		}
	}
	return len(f.bag()) >= 3 && grammar*8 >= len(f.tokens)
}

// isGeneral matches a word that says little: an adverb, or one with everyday synonyms.
func isGeneral(t token) bool {
	return strings.HasSuffix(t.word, "ly") && t.class != name || slices.ContainsFunc(t.poles, func(p pole) bool { return p.scale >= firstSynonyms })
}

var firstSynonyms = strings.Count(opposites, ";") + 1

// saysMore weighs the ordinary words that came or went. Rewording trades words
// for others all over a sentence; news is added or replaced in one place.
func saysMore(facts [2]*fact, edits []edit, loose [2][]surplus) bool {
	var weight [2]float64
	var score float64
	for side, f := range facts {
		for _, s := range loose[side] {
			switch {
			case isGeneral(s.token):
				weight[side] += 0.25
			case s.poles != nil:
				weight[side] += 1
			default:
				weight[side]++
			}
			if e := edits[s.edit]; e.from[1-side] == e.to[1-side] && joinsList(f, e.from[side], e.to[side]) {
				score = 2
			}
		}
	}
	least, most := min(weight[0], weight[1]), max(weight[0], weight[1])
	if most == 0 {
		return false
	}
	score += most - least + 1*least - 0.1*float64(min(len(edits)-1, 6))
	if len(edits) == 1 && least == 0 {
		score += 1
	} else if len(edits) == 1 {
		score += 0.5
	}
	// What is said to "you" is a term or an instruction, whose words were chosen with care.
	if slices.ContainsFunc(facts[0].tokens, func(t token) bool { return t.word == "you" || t.word == "your" }) {
		score += 2
	}
	return score >= 2.5
}

// joinsList reports whether a run of tokens is one more member of a list, as in "and Sundays".
func joinsList(f *fact, from, to int) bool {
	joins := func(t token) bool { return t.word == "and" || t.word == "or" }
	return joins(f.tokens[from]) || joins(f.tokens[to-1]) ||
		f.tokens[from].mark == ',' && (at(f.tokens, to).mark == ',' || joins(at(f.tokens, to)))
}
