package verify

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// Mentions reports whether a short phrase, such as a name or a date, stands in a text and is
// not negated there. A value may be spelled otherwise. It does not ask what else is said of the phrase.
func Mentions(text, phrase string) bool {
	language := lang.Detect(text)
	wanted := wordsOf(phrase, language)
	if len(wanted) == 0 {
		return false
	}
	// Names and values outlast the negation of their clause: "it does not cost over $20" gives the $20.
	hasValue := slices.ContainsFunc(wanted, func(w word) bool { return w.Kind != lang.NoValue })
	isName := slices.Contains(lang.Names(text, language), phrase)
	if !hasValue && !isName && !hasNegation(phrase, language) {
		text = withoutNegated(text, language)
	}

	known := wordsOf(text, language)
	for start := range len(known) - len(wanted) + 1 {
		isNegated := start > 0 && lang.NegationOf(known[start-1].text, language) != lang.NoNegation
		if !isNegated && slices.EqualFunc(known[start:start+len(wanted)], wanted, word.gives) {
			return true
		}
	}
	return false
}

func hasNegation(text string, language lang.Language) bool {
	return withoutNegated(text, language) != text
}

// withoutNegated returns a text less what is negated in it: the rest of a clause
// after a denial such as "isn't", and the word after one such as "without" or "non-".
func withoutNegated(text string, language lang.Language) string {
	var kept strings.Builder
	end := 0
	isDenied := false
	isAbsent := false
	for token := range lang.Tokens(text, lang.Literals) {
		word := lang.Normalize(token.Text).Word
		isDenied = isDenial(token.Text, language) || isDenied && !opensClause(token)
		if isDenied || isAbsent {
			kept.WriteString(text[end:token.Start] + ";")
			end = token.End()
		}
		isAbsent = lang.NegationOf(word, language) == lang.Absence
	}
	return kept.String() + text[end:]
}
