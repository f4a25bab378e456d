// Package support decides, with no model, whether evidence says what a claim says.
package support

import (
	"slices"

	"krawl/internal/words"
)

// Supports reports whether the evidence says what the claim says.
func Supports(evidence, claim string) bool {
	return words.WordingOf(claim).Within(words.WordingOf(evidence))
}

// SupportsAbout is Supports for evidence whose source has a title.
func SupportsAbout(_, evidence, claim string) bool { return Supports(evidence, claim) }

// Mentions reports whether the evidence holds every word of a phrase.
func Mentions(evidence, phrase string) bool {
	lang := words.Detect(evidence)
	known := words.Terms(evidence, lang)
	return !slices.ContainsFunc(words.Terms(phrase, lang), func(term string) bool { return !slices.Contains(known, term) })
}
