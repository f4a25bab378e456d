package verify

import (
	"slices"

	"krawl/internal/text/lang"
)

// The model cannot be asked whether two texts are about one thing: it finds a contradiction
// between the prices of any two products. So their headings and names must tell.

// haveOneTopic reports whether nothing in their titles and headings shows two quotes to be about different things.
func haveOneTopic(question string, a, b Quote, language lang.Language) bool {
	asked := termsOf(question, language)
	return !hasOwnAskedHeading(asked, a, b, language) && !hasOwnAskedHeading(asked, b, a, language) &&
		!haveRivalHeadings(a, b, language)
}

// haveOneSubject reports whether no name or pronoun shows two sentences to be about different things.
func haveOneSubject(a, b *sentence) bool {
	if !isNamedIn(a.withContext(), b.Text) && !isNamedIn(b.withContext(), a.Text) {
		return false
	}
	if a.antecedent != nil && b.antecedent != nil {
		isClose := overlap(a.antecedent.terms, b.antecedent.terms) >= minOverlap
		return isClose && haveOneSubject(a.antecedent, b.antecedent)
	}
	return referToOneThing(a.Quote, b.Quote)
}

// referToOneThing is false of two texts that open with a pronoun, under titles with different names.
func referToOneThing(a, b Quote) bool {
	if !lang.RefersBack(a.Text) || !lang.RefersBack(b.Text) {
		return true
	}
	return isNamedIn(a.context(), b.context()) || isNamedIn(b.context(), a.context())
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
