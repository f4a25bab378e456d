package verify

import (
	"cmp"
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// minOverlap is the share of their terms that two sentences must have in common to be worth judging.
const minOverlap = 0.6

// sentence is a sentence, an item or a row of a quote, in that quote's context.
type sentence struct {
	Quote
	terms []string
	// antecedent is the earlier sentence of the quote that its opening pronoun refers to, if there is one.
	antecedent *sentence
}

func splitQuote(quote Quote, language lang.Language) []*sentence {
	var sentences []*sentence
	var subject *sentence
	for line := range strings.Lines(quote.Text) {
		for _, text := range lang.Sentences(line) {
			s := &sentence{Quote: Quote{Context: quote.Context, Text: text}, terms: termsOf(text, language)}
			if lang.RefersBack(text) {
				s.antecedent = subject
			} else {
				subject = s
			}
			sentences = append(sentences, s)
		}
	}
	return sentences
}

// pair is a sentence of each of two quotes.
type pair struct {
	ours, theirs *sentence
	// isCopy says that they have the same words.
	isCopy bool
	// closeness is their overlap, and more than any overlap for a copy.
	closeness float64
}

// pairSentences pairs the sentences of two quotes that are alike, the closest first, and each at most once.
// It also reports whether every sentence of b has a partner.
func pairSentences(a, b Quote, language lang.Language) (pairs []pair, areAllPaired bool) {
	others := splitQuote(b, language)
	var candidates []pair
	for _, ours := range splitQuote(a, language) {
		for _, theirs := range others {
			p := pair{ours: ours, theirs: theirs, closeness: overlap(ours.terms, theirs.terms)}
			if ours.Text == theirs.Text {
				p.isCopy = true
				p.closeness = 2
			}
			if p.closeness >= minOverlap {
				candidates = append(candidates, p)
			}
		}
	}
	slices.SortStableFunc(candidates, func(p, q pair) int { return cmp.Compare(q.closeness, p.closeness) })

	isPaired := map[*sentence]bool{}
	for _, p := range candidates {
		if !isPaired[p.ours] && !isPaired[p.theirs] {
			pairs = append(pairs, p)
			isPaired[p.ours] = true
			isPaired[p.theirs] = true
		}
	}
	return pairs, len(pairs) == len(others)
}

// overlap is the share of two sets of terms that both have.
func overlap(a, b []string) float64 {
	return float64(2*countShared(a, b)) / float64(max(len(a)+len(b), 1))
}
