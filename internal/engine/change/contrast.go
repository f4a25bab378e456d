package change

import (
	"slices"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// Relation is how two sentences relate to each other.
type Relation uint8

// The relations.
const (
	Unrelated Relation = iota
	Same               // one says what the other does, perhaps with more detail
	Conflict           // they give one thing different values, or one denies the other
)

// Contrast says how two sentences from different sources relate to each other. entailment may be nil.
// For a Conflict it returns the values, with a's as Old and b's as New.
func Contrast(a, b string, entailment Entailment) (Relation, []Change) {
	c := comparison{language: lang.Detect(max(a, b) + " " + min(a, b))} // the same in either order
	p := newParser(c.language)
	x := p.fact(a, document.Paragraph)
	y := p.fact(b, document.Paragraph)
	if y.restates(x, entailment) || x.restates(y, entailment) {
		return Same, nil
	}
	if !hasSameSubject(x, y) && !hasSameSubject(y, x) {
		return Unrelated, nil
	}
	edits := conflictingValues(x, y)
	if len(edits) > 1 && slices.ContainsFunc(edits, func(e edit) bool { return x.tokens[e.a.start].isYear() }) {
		return Unrelated, nil // figures for different years are both true
	}
	if len(edits) > 0 {
		return Conflict, c.describe(x, y, edits, nil)
	}
	if countNegations(x.tokens) != countNegations(y.tokens) {
		return Conflict, []Change{c.wholeChange(x, y, "")}
	}
	return Unrelated, nil
}

// hasSameSubject reports whether b has all the names of a, and nearly all its other words.
func hasSameSubject(a, b *fact) bool {
	var matched, unmatched int
	for i, t := range a.tokens {
		isPartOfName := isNumberInName(a.tokens, i)
		switch {
		case t.isFiller() || t.isDecisive() && !isPartOfName:
		case b.hasStem(t.stemHash):
			matched++
		case t.Capital || isPartOfName:
			return false
		default:
			unmatched++
		}
	}
	return matched > 0 && unmatched*3 <= matched && matched*3 >= len(b.stems())
}

// conflictingValues pairs each value that only a has with one of its kind that only b has.
func conflictingValues(a, b *fact) (edits []edit) {
	taken := map[int]bool{}
	for i, s := range a.tokens {
		if !s.isValueOrState() || b.hasStem(s.stemHash) {
			continue
		}
		for j, t := range b.tokens {
			if s.isSameKindAs(t) && !taken[j] && !a.hasStem(t.stemHash) {
				edits = append(edits, edit{single(i), single(j)})
				taken[j] = true
				break
			}
		}
	}
	return edits
}
