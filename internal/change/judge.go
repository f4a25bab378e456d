package change

import (
	"slices"
	"strings"

	"krawl/internal/document"
	"krawl/internal/words"
)

// surplus is a token that the other fact has nothing to match.
type surplus struct {
	token
	edit, at int
}

// judge returns the edits between two versions of a fact that change what it says.
func judge(a, b *fact) []edit {
	edits := editsOf(a.tokens, b.tokens)
	if a.kind == document.Code && b.kind == document.Code {
		if len(edits) == 0 {
			return []edit{{to: [2]int{len(a.tokens), len(b.tokens)}}}
		}
		return edits
	}
	facts := [2]*fact{a, b}
	extra, moved := surpluses(facts, edits)
	if moved {
		if swaps := swapped(a, b); len(swaps) > 0 && !slices.ContainsFunc(slices.Concat(extra[0], extra[1]), func(s surplus) bool { return s.class > plain }) {
			return swaps
		}
	}
	counts := make([]bool, len(edits))
	for _, s := range extra[0] {
		for _, t := range extra[1] {
			if len(extra[0])*len(extra[1]) > largestTable {
				break
			}
			if _, opposed := relate(s.token, t.token); opposed && (s.edit == t.edit || s.class != filler && t.class != filler) {
				counts[s.edit], counts[t.edit] = true, true
			}
		}
	}
	extra = withoutSynonyms(extra)
	var loose [2][]surplus
	for side := range extra {
		for _, s := range extra[side] {
			switch {
			case s.class == filler:
			case decisive(s, facts[side], facts[1-side], extra[1-side]):
				counts[s.edit] = true
			case !facts[1-side].holds(s.sense):
				loose[side] = append(loose[side], s)
			}
		}
	}
	if !slices.Contains(counts, true) && saysMore(facts, edits, loose) || !isProse(a) && !isProse(b) {
		for _, s := range slices.Concat(loose[0], loose[1]) {
			counts[s.edit] = true
		}
	}
	kept := edits[:0]
	for i, e := range edits {
		if counts[i] {
			kept = append(kept, e)
		}
	}
	return kept
}

// surpluses lists the edited tokens of each side, less those that only moved or were spelled apart.
func surpluses(facts [2]*fact, edits []edit) (extra [2][]surplus, moved bool) {
	for n, e := range edits {
		if respelled(facts[0].tokens[e.from[0]:e.to[0]], facts[1].tokens[e.from[1]:e.to[1]]) {
			continue
		}
		for side, f := range facts {
			for i := e.from[side]; i < e.to[side]; i++ {
				extra[side] = append(extra[side], surplus{f.tokens[i], n, i})
			}
		}
	}
	extra = cancel(extra, func(s, t surplus) bool {
		// A negation that moves to another clause denies something else.
		same := s.sense == t.sense && (s.class != pivot || scope(facts[0], s.at) == scope(facts[1], t.at))
		moved = moved || same && s.class != filler
		return same
	})
	return extra, moved
}

// scope is the word that a negation or a modal verb bears on, and the last name before it.
func scope(f *fact, i int) (word uint64) {
	if n := slices.IndexFunc(f.tokens[i+1:], func(t token) bool { return t.class != filler && t.class != pivot }); n >= 0 {
		word = f.tokens[i+1+n].sense
	}
	for _, t := range slices.Backward(f.tokens[:i]) {
		if t.capital && t.class != filler {
			return mix(word, t.sense)
		}
	}
	return word
}

// cancel drops the pairs of tokens, one from each side, that match.
func cancel(extra [2][]surplus, match func(s, t surplus) bool) [2][]surplus {
	if len(extra[0])*len(extra[1]) > largestTable {
		return extra
	}
	extra[0] = slices.DeleteFunc(extra[0], func(s surplus) bool {
		i := slices.IndexFunc(extra[1], func(t surplus) bool { return match(s, t) })
		if i >= 0 {
			extra[1] = slices.Delete(extra[1], i, i+1)
		}
		return i >= 0
	})
	return extra
}

// respelled matches "by-product" with "byproduct", and "NLP" with the words that it stands for.
func respelled(a, b []token) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) != 1 || len(b) < 2 || len(b) > 6 || a[0].class > name || slices.ContainsFunc(b, func(t token) bool { return t.class > name }) {
		return false
	}
	var whole, initials strings.Builder
	for _, t := range b {
		if whole.WriteString(t.word); t.class != filler && t.word != "" {
			initials.WriteByte(t.word[0])
		}
	}
	return a[0].word == whole.String() || a[0].capital && a[0].word == initials.String()
}

func withoutSynonyms(extra [2][]surplus) [2][]surplus {
	return cancel(extra, func(s, t surplus) bool { return synonymous(s.token, t.token) })
}

func synonymous(s, t token) bool {
	if s.class == state && t.class == plain || s.class == plain && t.class == state {
		same, _ := relate(s, t)
		return same
	}
	if s.class > plain || t.class > plain || s.class != t.class {
		return s.word == "1" && t.word == "one" || s.word == "one" && t.word == "1"
	}
	same, opposed := relate(s, t)
	return same || !opposed && s.class != name && len(s.word) > 7 && misspelled(s.word, t.word) || !opposed && !s.capital && !t.capital && (words.Akin(s.word, t.word) || misspelled(s.word, t.word))
}

// misspelled reports whether two long words differ in one letter, or two neighbours, past their start.
func misspelled(a, b string) bool {
	if min(len(a), len(b)) < 6 || a[:2] != b[:2] {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// decisive reports whether one token that came or went is a change by itself.
func decisive(s surplus, own, other *fact, rivals []surplus) bool {
	replaced := func(by func(surplus) bool) bool {
		return slices.ContainsFunc(rivals, func(t surplus) bool { return t.edit == s.edit && by(t) })
	}
	isName := func(t surplus) bool { return t.class == name || t.class == plain && t.capital && !isGeneral(t.token) }
	switch before := at(own.tokens, s.at-1); {
	case s.class == value:
		return !other.holds(s.sense) || replaced(func(t surplus) bool { return t.class == value })
	case s.class == pivot:
		return true
	case s.class == state:
		return !other.holds(s.sense) || replaced(func(t surplus) bool { return t.class == state })
	case before.number && before.role == 0 && !isYear(before) && s.mark == 0 && other.holds(before.sense) && !other.holds(s.sense) &&
		replaced(func(t surplus) bool {
			return at(other.tokens, t.at-1).sense == before.sense && t.class == plain && !own.holds(t.sense)
		}):
		return true // what a number counts
	case !isName(s):
		return false
	case s.class == name && !other.holds(s.sense) && !abbreviates(s.token, other) && !(extendsName(s, own, other)):
		return true
	}
	return replaced(func(t surplus) bool {
		return isName(t) && (s.class == name || t.class == name || s.at+1 < len(own.tokens) && own.tokens[s.at+1].sense == at(other.tokens, t.at+1).sense)
	})
}

// extendsName reports whether a token is a part of a name whose next part the other fact has too, as a first name is.
func extendsName(s surplus, own, other *fact) bool {
	for i := s.at + 1; i < min(len(own.tokens), s.at+4) && own.tokens[i].class == name && own.tokens[i].mark == 0; i++ {
		if other.holds(own.tokens[i].sense) {
			return true
		}
	}
	return false
}

// abbreviates reports whether a token is the initials of a run of a fact's words.
func abbreviates(t token, f *fact) bool {
	if len(t.word) < 2 || len(t.word) > 6 {
		return false
	}
	var initials strings.Builder
	for _, u := range f.tokens {
		if u.class != filler && u.word != "" {
			initials.WriteByte(u.word[0])
		}
	}
	return strings.Contains(initials.String(), t.word)
}
