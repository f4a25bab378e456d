package lang

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Class is how much a word says of a question's subject, as far as the word
// itself shows.
type Class uint8

// The classes, from the least informative.
const (
	Fragment Class = iota // one character of a longer run without spaces
	Common                // met in texts on any subject
	Ordinary
	Name // capitalised, though it does not open a sentence
)

// Word is a word of a query that is worth searching for.
type Word struct {
	Text  string
	Class Class
	// Overlaps lists the pairs of characters that share one with this pair. In a
	// script without spaces, a pair may straddle two words.
	Overlaps []string
	// Terms is what it is found by in a text of each language, so a query need
	// not be long enough to show its own. It is "" where it is a stop word.
	Terms [Languages]string
}

// maxQueryWords bounds the work that one query can ask for.
const maxQueryWords = 256

// Query returns the distinct words of a query, in order, less its stop words.
func Query(text string) []Word {
	language := Detect(text)
	var query []Word
	add := func(word Word) {
		isSame := func(w Word) bool { return w.Terms[language] == word.Terms[language] }
		if len(query) < maxQueryWords && !slices.ContainsFunc(query, isSame) {
			query = append(query, word)
		}
	}
	hasLowerCase := strings.ContainsFunc(text, unicode.IsLower)
	end := 0 // of the previous token
	for token := range Tokens(text, Words) {
		startsSentence := end == 0 || strings.ContainsAny(text[end:token.Start], ".?!")
		end = token.End()
		if token.Kind == UnspacedToken {
			for _, word := range gramWords(token.Text) {
				add(word)
			}
			continue
		}
		term := language.term(token.Text)
		if term == "" {
			continue
		}
		word := Word{Text: token.Text, Class: Ordinary}
		showsNames := hasLowerCase && language != German // German capitalises every noun
		if showsNames && !startsSentence && isCapitalised(token.Text) {
			word.Class = Name
		} else if commonTerms[term] {
			word.Class = Common
		}
		for l := range Languages {
			word.Terms[l] = l.term(token.Text)
		}
		add(word)
	}
	return query
}

func gramWords(run string) []Word {
	var found []Word
	terms := grams(uninflected(fold(run)))
	for i, term := range terms {
		word := Word{Text: term, Class: Ordinary}
		for _, near := range terms[max(i-2, 0):min(i+3, len(terms))] {
			if near != term && pairsOverlap([]rune(term), []rune(near)) {
				word.Overlaps = append(word.Overlaps, near)
			}
		}
		containsTerm := func(other string) bool { return other != term && strings.Contains(other, term) }
		isPartOfPair := utf8.RuneCountInString(term) == 1 && slices.ContainsFunc(terms, containsTerm)
		isInflection := strings.ContainsFunc(term, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
		if isPartOfPair || isInflection {
			word.Class = Fragment
		}
		for l := range Languages {
			word.Terms[l] = term
		}
		found = append(found, word)
	}
	return found
}

func pairsOverlap(a, b []rune) bool {
	return len(a) == 2 && len(b) == 2 && (a[1] == b[0] || b[1] == a[0])
}
