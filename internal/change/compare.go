package change

import (
	"slices"

	"krawl/internal/document"
	"krawl/internal/words"
)

// Compare returns what changed from one document to the other.
func Compare(old, new *document.Document) []Change {
	before, after := sentences(old), sentences(new)
	gone := slices.DeleteFunc(slices.Clone(before), func(s string) bool { return slices.Contains(after, s) })
	var changed, rest []Change
	for _, s := range after {
		if slices.Contains(before, s) {
			continue
		}
		if i := slices.IndexFunc(gone, func(g string) bool { r, _ := Contrast(g, s); return r != Unrelated }); i >= 0 {
			_, values := Contrast(gone[i], s)
			changed, gone = append(changed, values...), slices.Delete(gone, i, i+1)
		} else {
			rest = append(rest, Change{Kind: New, Text: s, NewQuote: s, Key: s})
		}
	}
	for _, s := range gone {
		if new == nil || !new.Feed {
			rest = append(rest, Change{Kind: Removed, Text: s, OldQuote: s, Key: s})
		}
	}
	return append(changed, rest...)
}

func sentences(doc *document.Document) (all []string) {
	if doc != nil {
		for _, block := range doc.Blocks {
			all = append(all, document.Sentences(block.Text)...)
		}
	}
	return all
}

// Relation is how two sentences stand to each other.
type Relation uint8

// The relations.
const (
	Unrelated Relation = iota
	Same
	Conflict
)

// Contrast says how two sentences stand to each other, and in which values they conflict.
func Contrast(a, b string) (Relation, []Change) {
	x, y := words.AssertionOf(a, words.English), words.AssertionOf(b, words.English)
	switch {
	case !slices.Equal(x.Topic, y.Topic):
		return Unrelated, nil
	case x.Differs(y) || x.Denies(y):
		return Conflict, []Change{{Kind: Changed, Text: b, Field: b, Old: a, New: b, OldQuote: a, NewQuote: b}}
	}
	return Same, nil
}

// Known is a set of facts.
type Known struct{ facts []string }

// NewKnown indexes facts.
func NewKnown(facts []string) *Known { return &Known{facts} }

// Has reports whether a sentence only repeats a known fact.
func (k *Known) Has(fact string) bool {
	return slices.ContainsFunc(k.facts, func(f string) bool { r, _ := Contrast(f, fact); return r == Same })
}
