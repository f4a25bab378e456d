package change

import (
	"slices"
	"strings"

	"krawl/internal/text/document"
)

// maxJudgedTokens bounds the comparing of words, which is quadratic. In a longer cell or heading every edit counts.
const maxJudgedTokens = 1024

// decisiveEdits returns the edits that change a fact whatever the model would say: those of a number, a
// name or a negation, and a state or an obligation that gave way to another. In code, every edit is one.
func decisiveEdits(a, b *fact, edits []edit) []edit {
	if a.symbolsHash != b.symbolsHash {
		return []edit{{span{0, len(a.tokens)}, span{0, len(b.tokens)}}}
	}
	if a.kind == document.Code || b.kind == document.Code || max(len(a.tokens), len(b.tokens)) > maxJudgedTokens {
		return edits
	}
	negationsDiffer := countNegations(a.tokens) != countNegations(b.tokens)
	var decisive []edit
	for _, e := range edits {
		x, y := e.a.of(a.tokens), e.b.of(b.tokens)
		changesNegation := negationsDiffer && countNegations(x) != countNegations(y)
		if changesNegation || hasNewFact(x, y, a, b) || hasNewFact(y, x, b, a) {
			decisive = append(decisive, e)
		}
	}
	if len(decisive) == 0 {
		return findSwaps(a, b)
	}
	return decisive
}

func countNegations(tokens []token) (n int) {
	for _, t := range tokens {
		if t.isNegation {
			n++
		}
	}
	return n
}

// hasNewFact reports whether some tokens of own, which stand in place of others, say what the other fact does not.
func hasNewFact(tokens, others []token, own, other *fact) bool {
	return slices.ContainsFunc(tokens, func(t token) bool {
		isReplaced := slices.ContainsFunc(others, func(u token) bool {
			return u.class == t.class && u.isSymbol == t.isSymbol && !u.isNegation && !hasToken(own.tokens, u.stemHash)
		})
		switch {
		case t.isValue():
			return !other.hasStem(t.stemHash) || countToken(own.tokens, t) != countToken(other.tokens, t) && hasValue(others)
		case hasToken(other.tokens, t.stemHash), t.isNegation:
			return false
		case t.is("may", "might", "only", "unless", "except") && !slices.ContainsFunc(others, token.isContent):
			return true // the model overlooks a hedge or a limit that is put in
		case t.isName():
			return !other.hasFormOfName(t)
		}
		return isReplaced && (t.isDecisive() || t.isSymbol)
	})
}

func hasValue(tokens []token) bool { return slices.ContainsFunc(tokens, token.isValue) }

func countToken(tokens []token, t token) (n int) {
	for _, u := range tokens {
		if u.stemHash == t.stemHash {
			n++
		}
	}
	return n
}

// hasFormOfName reports whether a fact has a name in another form: spelled out, or nearly as it is.
func (f *fact) hasFormOfName(name token) bool {
	const sharedLetters = 5
	var initials strings.Builder
	for _, t := range f.tokens {
		if t.isContent() {
			initials.WriteString(t.Word[:min(len(t.Word), 1)])
		}
		isDerived := len(t.Word) != len(name.Word) && min(len(t.Word), len(name.Word)) >= sharedLetters &&
			(strings.HasPrefix(t.Word, name.Word) || strings.HasPrefix(name.Word, t.Word))
		if isDerived {
			return true
		}
	}
	return len(name.Word) > 2 && strings.Contains(initials.String(), name.Word)
}

// spellingOrOrder returns [Wording] if two facts only join their words differently, or list the same in another order.
func spellingOrOrder(a, b *fact, edits []edit) Reason {
	if a.kind == document.Code || a.symbolsHash != b.symbolsHash {
		return ""
	}
	isOtherWord := func(e edit) bool {
		x, y := e.a.of(a.tokens), e.b.of(b.tokens)
		return hasValue(x) || hasValue(y) || lettersOf(x) != lettersOf(y)
	}
	if !slices.ContainsFunc(edits, isOtherWord) || isSameList(a.text, b.text) {
		return Wording
	}
	return ""
}

func lettersOf(tokens []token) string {
	var letters strings.Builder
	for _, t := range tokens {
		letters.WriteString(t.Word)
	}
	return letters.String()
}

// isSameList reports whether two texts are the same label, and the same items in any order.
func isSameList(a, b string) bool {
	itemsOf := func(text string) []string {
		label, list, found := strings.Cut(text, ": ")
		if !found {
			label, list = "", text
		}
		items := strings.Split(list, ", ")
		slices.Sort(items)
		return append(items, label)
	}
	return len(a) == len(b) && slices.Equal(itemsOf(a), itemsOf(b))
}
