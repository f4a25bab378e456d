package verify

import (
	"slices"

	"krawl/internal/text/lang"
)

// minRestrictionWords is how many words in a row make a restriction. One alone is usually an adverb.
const minRestrictionWords = 2

// dropsRestriction reports whether a claim leaves out words that narrow a clause of a sentence.
func dropsRestriction(sentence, claim string) bool {
	claimed := lang.Terms(claim, lang.English)
	return slices.ContainsFunc(clausesOf(sentence), func(c clause) bool { return c.isWidenedBy(claimed) })
}

// clause is a part of a sentence between punctuation marks and conjunctions.
type clause struct {
	terms     []string // one for each word but an article, which is empty for a stop word
	names     []string // the terms of its names, which nothing narrows
	isNegated bool
}

// isWidenedBy reports whether a claim joins two terms that the clause holds apart, and has nothing of
// what stood between them: "staff who work nights get a bonus" does not say that "staff get a bonus".
// A negated clause is narrowed by its end too: "it does not work in children".
func (c clause) isWidenedBy(claimed []string) bool {
	isTerm := func(term string) bool { return term != "" }
	kept := -1 // the place in the claim of the last term that it shares
	gapStart := 0
	for i, term := range c.terms {
		at := slices.Index(claimed, term)
		if at < 0 {
			continue
		}
		gap := c.terms[gapStart:i]
		isRepeated := slices.Contains(c.terms[:i], term) // the claim may have it from there
		isNext := kept >= 0 && at == kept+1
		isJoined := isNext && !isRepeated && !slices.Contains(c.names, claimed[kept])
		isPhrase := len(gap) >= minRestrictionWords && slices.ContainsFunc(gap, isTerm)
		if isJoined && isPhrase && !lang.IsYear(term) { // a date may lose its day
			return true
		}
		kept = at
		gapStart = i + 1
	}
	endsClaim := kept == len(claimed)-1
	return c.isNegated && endsClaim && slices.ContainsFunc(c.terms[gapStart:], isTerm)
}

func clausesOf(sentence string) []clause {
	clauses := []clause{{}}
	for token := range lang.Tokens(sentence, lang.Literals) {
		word := lang.Normalize(token.Text)
		followsPunctuation := token.Mark != 0 && token.Mark != '-'
		if followsPunctuation || word.Word == "and" || word.Word == "but" {
			clauses = append(clauses, clause{})
		}
		if word.Word == "a" || word.Word == "an" || word.Word == "the" {
			continue
		}
		terms := lang.Terms(token.Text, lang.English)
		if len(terms) == 0 {
			terms = []string{""}
		}
		last := &clauses[len(clauses)-1]
		last.terms = append(last.terms, terms...)
		if word.Capital && token.Start > 0 {
			last.names = append(last.names, terms...)
		}
		last.isNegated = last.isNegated || word.Negated || lang.NegationOf(word.Word, lang.English) == lang.Denial
	}
	return clauses
}
