package verify

import (
	"slices"

	"krawl/internal/text/lang"
)

// The model takes a rule to follow from a narrower one: "staff get a bonus" from "new staff get a bonus".
// So a claim is refused if it leaves out words from the places where English puts a restriction.

// minRestrictionWords is how many words in a row make a restriction. One alone is usually an adjective.
const minRestrictionWords = 2

// dropsRestriction reports whether a claim leaves out words that narrow a clause of a sentence.
func dropsRestriction(sentence, claim string) bool {
	claimed := lang.Terms(claim, lang.English)
	return slices.ContainsFunc(clausesOf(sentence), func(c clause) bool {
		return c.losesPhrase(claimed) || c.losesNegatedEnd(claimed) || c.losesRate(claimed)
	})
}

// shortensTooFar is a stricter test, for a claim that is little more than a sentence with words left out.
// Any other claim may have those words in another form, which only the model can tell.
func shortensTooFar(sentence, claim string) bool {
	claimed := lang.Terms(claim, lang.English)
	opening := clausesOf(claim)[0]
	clauses := clausesOf(sentence)
	for i, c := range clauses {
		if c.losesAdverb(claimed) || c.losesKindOf(opening, claimed) {
			return true
		}
		limitsNext := i == 0 && len(clauses) > 1 && c.isOpeningPhrase() && clauses[1].continuesWith(claimed)
		limitsPrevious := i > 0 && c.isLimit() && clauses[i-1].sharesTerm(claimed)
		if (limitsNext || limitsPrevious) && !c.sharesTerm(claimed) {
			return true
		}
	}
	return false
}

// gap is the words of a clause between two terms that a claim has.
type gap struct {
	words []clauseWord
	// replacedBy is how many terms the claim has between the two. It is negative if it has them in another order.
	replacedBy int
}

// gaps returns those that could narrow the clause.
func (c clause) gaps(claimed []string) []gap {
	var gaps []gap
	previous := -1
	for i, w := range c.words {
		if !w.isIn(claimed) {
			continue
		}
		// The claim may have a repeated word from its earlier place. Nothing narrows a name, and a date may lose its day.
		isRepeated := slices.ContainsFunc(c.words[:i], func(other clauseWord) bool { return other.term == w.term })
		if previous >= 0 && !isRepeated && !c.words[previous].isName && !lang.IsYear(w.term) {
			distance := slices.Index(claimed, w.term) - slices.Index(claimed, c.words[previous].term)
			gaps = append(gaps, gap{words: c.words[previous+1 : i], replacedBy: distance - 1})
		}
		previous = i
	}
	return gaps
}

// losesPhrase reports whether a claim joins two terms that a phrase holds apart: "staff [who work nights] get a bonus".
func (c clause) losesPhrase(claimed []string) bool {
	return slices.ContainsFunc(c.gaps(claimed), func(g gap) bool {
		return g.replacedBy == 0 && len(g.words) >= minRestrictionWords && slices.ContainsFunc(g.words, clauseWord.isTerm)
	})
}

// losesAdverb reports whether a claim drops an adverb, or has another word for it: "orders [usually] ship free".
func (c clause) losesAdverb(claimed []string) bool {
	return slices.ContainsFunc(c.gaps(claimed), func(g gap) bool {
		return (g.replacedBy == 0 || g.replacedBy == 1) && slices.ContainsFunc(g.words, clauseWord.isAdverb)
	})
}

// losesNegatedEnd reports whether a claim ends before a negated clause does: "it does not work [in children]".
func (c clause) losesNegatedEnd(claimed []string) bool {
	for _, w := range slices.Backward(c.words) {
		if w.isIn(claimed) {
			return c.isNegated && w.term == claimed[len(claimed)-1] && w.term != c.lastTerm()
		}
	}
	return false
}

// losesRate reports whether a claim has an amount without what it is counted by: "$12 [per user]".
func (c clause) losesRate(claimed []string) bool {
	hasAmount := false
	for i, w := range c.words {
		hasAmount = hasAmount || lang.IsDigits(w.term) && w.isIn(claimed)
		if hasAmount && i > 0 && c.words[i-1].text == "per" && w.text != "cent" && !w.isIn(claimed) {
			return true
		}
	}
	return false
}

// losesKindOf reports whether a claim that opens with a bare noun, and so speaks of all
// such things, lacks the word that stands before that noun in the clause: "[new] customers".
func (c clause) losesKindOf(opening clause, claimed []string) bool {
	if opening.hasArticle || len(opening.words) == 0 || !opening.words[0].isTerm() {
		return false
	}
	at := slices.IndexFunc(c.words, func(w clauseWord) bool { return w.isIn(claimed) })
	if at < 1 || c.words[at].term != opening.words[0].term {
		return false
	}
	// Only its first word may be a stop word, as in "all new customers". After another, the noun is an object.
	isSubject := !slices.ContainsFunc(c.words[1:at], func(w clauseWord) bool { return !w.isTerm() })
	return isSubject && c.words[at-1].isTerm() && !c.words[at].isName && !c.words[at].afterArticle
}

// isOpeningPhrase reports whether a sentence's first clause says when or for whom the rest holds, as "with your
// manager's approval" does. One with a year only dates an event, which happened whether or not it is dated.
func (c clause) isOpeningPhrase() bool {
	hasYear := slices.ContainsFunc(c.words, func(w clauseWord) bool { return lang.IsYear(w.term) })
	return !c.hasArticle && c.lastTerm() != "" && !c.words[0].isTerm() && !hasYear
}

// continuesWith reports whether a claim is taken from the clause, and the clause is not a statement of its own.
func (c clause) continuesWith(claimed []string) bool {
	return !c.isCoordinate && c.sharesTerm(claimed)
}

// isLimit reports whether the clause opens with a bound, as "up to 6% of salary" does.
func (c clause) isLimit() bool {
	if c.hasArticle || len(c.words) < 2 || bounds[c.words[0].text] != atMost {
		return false
	}
	next := c.words[1]
	return next.isTerm() || next.text == "to" || next.text == "than"
}
