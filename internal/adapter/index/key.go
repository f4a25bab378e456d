package index

import (
	"strings"

	"krawl/internal/text/lang"
)

// passageKey identifies a passage. From its high bits down, it holds the id of its document, its
// number, and its count of terms. A search can then score and group passages without reading them.
type passageKey int64

const (
	lengthBits = 10
	numberBits = 24
	// documentShift is also written out in SQL, as "key >> 34".
	documentShift = numberBits + lengthBits

	maxLength           = 1<<lengthBits - 1
	maxDocumentPassages = 1 << numberBits
	maxDocumentID       = 1<<(63-documentShift) - 2 // keyRange needs the one after it
)

func newKey(document int64, number, terms int) passageKey {
	return passageKey(document<<documentShift | int64(number)<<lengthBits | int64(min(terms, maxLength)))
}

// keyRange returns the least and the greatest key that a document's passages can have.
func keyRange(document int64) (first, last passageKey) {
	return newKey(document, 0, 0), newKey(document+1, 0, 0) - 1
}

func (k passageKey) document() int64 { return int64(k >> documentShift) }
func (k passageKey) number() int     { return int(k>>lengthBits) & (maxDocumentPassages - 1) }
func (k passageKey) length() int     { return int(k & maxLength) }

// tokenOf returns a term as the index holds it. It starts with a letter for its language, since each
// language stems in its own way, and has nothing that FTS5's tokenizer would cut at or change.
func tokenOf(term string, language lang.Language) string {
	return string(rune('a'+language)) + strings.Map(tokenRune, term)
}

func tokenRune(r rune) rune {
	switch {
	case r <= ' ' || r == '\x7f':
		return '_'
	case 'A' <= r && r <= 'Z':
		return r - 'A' + 'a'
	}
	return r
}

// phraseOf returns the tokens of some terms, with spaces between.
func phraseOf(terms []string, language lang.Language) string {
	tokens := make([]string, len(terms))
	for i, term := range terms {
		tokens[i] = tokenOf(term, language)
	}
	return strings.Join(tokens, " ")
}
