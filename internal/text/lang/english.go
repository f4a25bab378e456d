package lang

import (
	"unicode"

	"github.com/abadojack/whatlanggo"

	"krawl/internal/platform/textutil"
)

const (
	// sampleChars is how much of a text IsEnglish looks at.
	sampleChars = 4000
	// minStopWordLead is how many more distinct stop words another language needs than English, which shares some.
	minStopWordLead = 2
	// proseRate is a share of stop words that English prose exceeds, and that other languages do not reach by chance.
	proseRate = 0.16
	// minWordsForTrigrams is the length from which trigrams can tell a language.
	minWordsForTrigrams = 12
)

// IsEnglish reports whether a text is in English, or shows no language, as code, a table or a few keywords do.
func IsEnglish(text string) bool {
	sample := textutil.Cut(text, sampleChars)
	counts := countStopWords(sample)
	for _, other := range counts.distinct {
		if other >= counts.distinct[English]+minStopWordLead {
			return false
		}
	}
	otherScripts := shareOfOtherScripts(sample)
	if otherScripts > 0.5 {
		return false
	}
	if float64(counts.english) >= proseRate*float64(counts.words) {
		return true
	}
	if otherScripts > 0.25 {
		return false
	}
	if counts.words < minWordsForTrigrams {
		return true
	}
	// It may be in a language whose stop words are not listed.
	guess := whatlanggo.Detect(sample)
	return guess.Lang == whatlanggo.Eng || !guess.IsReliable()
}

type stopWordCounts struct {
	words    int // of any kind
	english  int
	distinct [Languages]int
}

func countStopWords(text string) stopWordCounts {
	var counts stopWordCounts
	seen := map[string]bool{}
	for token := range Tokens(text, Words) {
		counts.words++
		word := fold(token.Text)
		for _, language := range stopLanguages[word] {
			if language == English {
				counts.english++
			}
			if !seen[word] {
				counts.distinct[language]++
			}
		}
		seen[word] = true
	}
	return counts
}

// shareOfOtherScripts is the share of a text's letters that are not Latin.
func shareOfOtherScripts(text string) float64 {
	var letters, others float64
	for _, r := range text {
		if !unicode.IsLetter(r) {
			continue
		}
		letters++
		if !unicode.Is(unicode.Latin, r) {
			others++
		}
	}
	return others / max(letters, 1)
}
