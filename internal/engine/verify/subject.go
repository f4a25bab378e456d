package verify

import (
	"slices"

	"krawl/internal/text/lang"
)

// haveOneSubject reports whether nothing shows two sentences to be about different things. The
// model cannot be asked: it finds a contradiction between the prices of any two products.
func haveOneSubject(question string, a, b Quote, language lang.Language) bool {
	if !isNamedIn(a.withContext(), b.Text) && !isNamedIn(b.withContext(), a.Text) {
		return false
	}
	asked := termsOf(question, language)
	if hasOwnAskedHeading(asked, a, b, language) || hasOwnAskedHeading(asked, b, a, language) {
		return false
	}
	if lang.RefersBack(a.Text) && lang.RefersBack(b.Text) && !isNamedIn(a.context(), b.context()) {
		return isNamedIn(b.context(), a.context())
	}
	return !haveRivalHeadings(a, b, language)
}

// isNamedIn reports whether a text has all the names of a sentence, with their numbers.
func isNamedIn(text, sentence string) bool {
	for span := range lang.Values(sentence, lang.English) {
		if label := labelOf(sentence, span); label != "" && !Mentions(text, label) {
			return false
		}
	}
	return hasNamesOf(text, sentence)
}

// hasOwnAskedHeading reports whether a quote's title or headings have a term of the question that another lacks.
func hasOwnAskedHeading(asked []string, quote, other Quote, language lang.Language) bool {
	known := termsOf(other.withContext(), language)
	return slices.ContainsFunc(termsOf(quote.context(), language), func(term string) bool {
		return slices.Contains(asked, term) && !slices.Contains(known, term)
	})
}

// haveRivalHeadings reports whether two quotes stand under names for two things of
// one kind, such as "Basic plan" and "Team plan": they differ in just one term.
func haveRivalHeadings(a, b Quote, language lang.Language) bool {
	for _, heading := range a.Context {
		ours := termsOf(heading, language)
		for _, other := range b.Context {
			theirs := termsOf(other, language)
			if len(ours) > 1 && len(ours) == len(theirs) && countShared(ours, theirs) == len(ours)-1 {
				return true
			}
		}
	}
	return false
}
