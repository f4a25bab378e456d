package support

import "slices"

// swapped reports whether the claim uses the evidence's words, but gives one
// subject what the evidence says of another.
func (p pairing) swapped() bool {
	clauses, sentences := p.divide(func(w word) int { return w.clause }), p.divide(func(w word) int { return w.sentence })
	for i, c := range p.claim {
		if p.at[i] < 0 {
			continue
		}
		if p.mirrored(i) || c.kind != "" && p.recounted(i) {
			return true
		}
		if (c.kind != "" || c.name || c.direction) && (p.misplaced(i, clauses) || p.misplaced(i, sentences)) {
			return true
		}
	}
	return false
}

// mirrored reports whether the words on the two sides of word i have changed
// places with nothing else changed: "Globex bought Acme" for "Acme bought Globex".
func (p pairing) mirrored(i int) bool {
	j := p.at[i]
	if i == 0 || j == 0 || i+1 == len(p.claim) || j+1 == len(p.evidence) || p.claim[i].name && p.evidence[j].name && p.claim[i+1].name && p.claim[i+1].lead == "" {
		return false
	}
	if p.claim[i+1].lead != p.evidence[j+1].lead || p.claim[i+1].clause != p.claim[i-1].clause || p.evidence[j+1].clause != p.evidence[j-1].clause {
		return false
	}
	// The nearest word of a longer name changes with its side, so a few places are allowed.
	const reach = 4
	before, after := p.place(i-1), p.place(i+1)
	return j < before && before <= j+reach && j-reach <= after && after < j && after >= 0 && !p.claim[i].character
}

// recounted reports whether the word next to number i is, in the evidence, next
// to other numbers only: "3 cats" for "5 cats, 3 dogs".
func (p pairing) recounted(i int) bool {
	for _, step := range []int{-1, 1} {
		if !p.claim.joined(i, i+step) || p.claim[i+step].kind != "" {
			continue
		}
		own, other := false, false
		for j, e := range p.evidence {
			if e.term != p.claim[i+step].term {
				continue
			}
			own = own || slices.ContainsFunc(p.evidence[max(j-2, 0):min(j+3, len(p.evidence))], func(w word) bool {
				return w.term == p.claim[i].term && w.clause == e.clause && (p.evidence.term(j-step) == w.term || !p.evidence.joined(j, j-step) || p.evidence[j-step].kind != w.kind)
			})
			other = other || p.evidence.joined(j, j-step) && p.evidence[j-step].kind == p.claim[i].kind
		}
		if other && !own {
			return true
		}
	}
	return false
}

// division is the evidence cut into clauses, or into sentences.
type division struct {
	number func(word) int // of the part that a word is in
	parts  map[int]*part
}

type part struct {
	words    text
	terms    map[string]bool
	leftover bool // it has a word that the claim lacks
}

func (p pairing) divide(number func(word) int) division {
	parts := map[int]*part{}
	for _, w := range p.evidence {
		if parts[number(w)] == nil {
			parts[number(w)] = &part{terms: map[string]bool{}}
		}
		in := parts[number(w)]
		in.words, in.terms[w.term], in.leftover = append(in.words, w), true, in.leftover || !p.claim.has(w.term)
	}
	return division{number, parts}
}

// misplaced reports whether the words round value i fit a part of the evidence
// that has a rival value better than they fit the part that has this one:
// "Basic costs $20" for "Basic costs $5 and Pro costs $20".
func (p pairing) misplaced(i int, d division) bool {
	value, home := p.claim[i], d.parts[d.number(p.evidence[p.at[i]])]
	around, unnamed, atHome := map[string]int{}, map[string]bool{}, 0
	for _, w := range p.claim {
		if d.number(w) == d.number(value) && w.term != value.term {
			around[w.term]++
			unnamed[w.term] = unnamed[w.term] || !w.name
			if home.terms[w.term] {
				atHome++
			}
		}
	}
	for _, other := range d.parts {
		if other.terms[value.term] || !slices.ContainsFunc(other.words, func(w word) bool { return value.rivals(w) && around[w.term] == 0 }) {
			continue
		}
		// Any two clauses have names, so only those that say the same of them compete.
		parallel := value.kind != "" || value.direction
		here, there := atHome, 0 // the words round the value that only the one part has, and only the other
		for term := range other.terms {
			if home.terms[term] {
				here, parallel = here-around[term], parallel || unnamed[term]
			} else {
				there += around[term]
			}
		}
		if parallel && there > 0 && (here == 0 || there >= here && home.leftover) {
			return true
		}
	}
	return false
}

// rivals reports whether two words are values of one sort.
func (w word) rivals(other word) bool {
	switch {
	case w.term == other.term:
		return false
	case w.kind != "" || other.kind != "":
		return w.kind == other.kind
	case w.direction:
		return opposites[w.term] == other.term
	}
	return w.name && other.name
}
