package verify

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// clause is a part of a sentence between punctuation marks and conjunctions.
type clause struct {
	words []clauseWord // without its articles
	// hasArticle says that it opens with an article, and isCoordinate that it follows a conjunction.
	hasArticle, isCoordinate bool
	isNegated                bool
}

type clauseWord struct {
	text         string // in lower case
	term         string // empty for a stop word
	isName       bool
	afterArticle bool
}

func (w clauseWord) isTerm() bool { return w.term != "" }

// isAdverb is true of "usually" and "partly". What holds "only" somewhere still holds there.
func (w clauseWord) isAdverb() bool { return strings.HasSuffix(w.text, "ly") && w.text != "only" }

func (w clauseWord) isIn(terms []string) bool { return slices.Contains(terms, w.term) }

func (c clause) sharesTerm(claimed []string) bool {
	return slices.ContainsFunc(c.words, func(w clauseWord) bool { return w.isIn(claimed) })
}

func (c clause) lastTerm() string {
	for _, w := range slices.Backward(c.words) {
		if w.isTerm() {
			return w.term
		}
	}
	return ""
}

// clausesOf returns at least one clause.
func clausesOf(sentence string) []clause {
	clauses := []clause{{}}
	afterArticle := false
	for token := range lang.Tokens(sentence, lang.Literals) {
		word := lang.Normalize(token.Text)
		if opensClause(token) {
			clauses = append(clauses, clause{isCoordinate: isConjunction(token.Text)})
		}
		last := &clauses[len(clauses)-1]
		if word.Word == "a" || word.Word == "an" || word.Word == "the" {
			last.hasArticle = last.hasArticle || len(last.words) == 0
			afterArticle = true
			continue
		}
		terms := lang.Terms(token.Text, lang.English)
		if len(terms) == 0 {
			terms = []string{""}
		}
		for _, term := range terms {
			last.words = append(last.words, clauseWord{
				text:         word.Word,
				term:         term,
				isName:       word.Capital && token.Start > 0,
				afterArticle: afterArticle,
			})
		}
		afterArticle = false
		last.isNegated = last.isNegated || isDenial(token.Text, lang.English)
	}
	return clauses
}

func opensClause(token lang.Token) bool {
	followsPunctuation := token.Mark != 0 && token.Mark != '-'
	return followsPunctuation || isConjunction(token.Text)
}

func isConjunction(word string) bool {
	return strings.EqualFold(word, "and") || strings.EqualFold(word, "but")
}

// isDenial reports whether a word negates its clause, as "never" and "isn't" do.
func isDenial(text string, language lang.Language) bool {
	word := lang.Normalize(text)
	return word.Negated || lang.NegationOf(word.Word, language) == lang.Denial
}
