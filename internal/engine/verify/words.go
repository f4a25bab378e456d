package verify

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"krawl/internal/text/lang"
)

// word is a word, a punctuation mark or a whole value, apart from its case and spelling.
type word struct {
	text string // empty for a value
	lang.Value
	// decimals are those of a plain number, since version 3.10 is not 3.1.
	decimals string
}

// wordsOf cuts a text into words.
func wordsOf(text string, language lang.Language) []word {
	var words []word
	end := 0
	for span := range lang.Values(text, language) {
		words = appendPlainWords(words, text[end:span.Start])
		words = append(words, valueWord(span, text))
		end = span.End
	}
	return appendPlainWords(words, text[end:])
}

func valueWord(span lang.ValueSpan, text string) word {
	w := word{Value: span.Value}
	_, decimals, _ := strings.Cut(text[span.Start:span.End], ".")
	if span.Kind == lang.NumberValue && lang.IsDigits(decimals) && len(decimals) < 3 {
		w.decimals = decimals
	}
	return w
}

func appendPlainWords(words []word, text string) []word {
	for token := range lang.Tokens(text, lang.Atoms) {
		if token.Text != "\n" {
			words = append(words, word{text: fold(token.Text)})
		}
	}
	return words
}

// fold removes case and typography.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Quotation_Mark, r):
			return '"'
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

// sentencesOf returns the words of each sentence, less an opening "The" and a closing full stop.
func sentencesOf(text string, language lang.Language) [][]word {
	var sentences [][]word
	for _, sentence := range lang.Sentences(text) {
		words := wordsOf(strings.TrimRight(sentence, ".。"), language)
		if len(words) > 1 && words[0].text == "the" {
			words = words[1:]
		}
		sentences = append(sentences, words)
	}
	return sentences
}

// keepsWords reports whether a claim is a run of a quote's whole sentences, word for word. Nothing
// may be left out of a sentence, since no rule can tell a negation or a condition in every language.
func keepsWords(quote, claim string) bool {
	language := lang.Detect(quote)
	quoted := sentencesOf(quote, language)
	claimed := sentencesOf(claim, language)
	if len(claimed) == 0 {
		return false
	}
	for start := range len(quoted) - len(claimed) + 1 {
		if slices.EqualFunc(quoted[start:start+len(claimed)], claimed, slices.Equal) {
			return true
		}
	}
	return false
}

// gives reports whether w is the word that is wanted, or a value that says as much: $20
// gives 20, and a date gives its year.
func (w word) gives(wanted word) bool {
	switch {
	case w.Kind == lang.NoValue || wanted.Kind == lang.NoValue:
		return w == wanted
	case w.Kind == lang.DateValue && wanted.Kind == lang.DateValue:
		return givesDate(w.Date, wanted.Date)
	case w.Kind == lang.DateValue:
		return w.Date.Year != 0 && wanted.Value == lang.Value{Kind: lang.NumberValue, Number: float64(w.Date.Year)}
	case w.Kind == lang.NumberValue && wanted.Kind == lang.NumberValue:
		sameDecimals := w.decimals == wanted.decimals || w.decimals == "" || wanted.decimals == ""
		return w.Number == wanted.Number && sameDecimals
	case wanted.Kind == lang.NumberValue:
		return w.Number == wanted.Number
	}
	return w.Value == wanted.Value
}

func givesDate(known, wanted lang.Date) bool {
	sameYear := wanted.Year == 0 || wanted.Year == known.Year
	sameDay := wanted.Day == 0 || wanted.Day == known.Day
	return sameYear && sameDay && wanted.Month == known.Month
}

// termsOf returns the distinct search terms of a text.
func termsOf(text string, language lang.Language) []string {
	terms := lang.Terms(text, language)
	slices.Sort(terms)
	return slices.Compact(terms)
}

func countShared(terms, others []string) int {
	shared := 0
	for _, term := range terms {
		if slices.Contains(others, term) {
			shared++
		}
	}
	return shared
}
