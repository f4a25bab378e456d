package main

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/engine/generate"
	"krawl/internal/engine/verify"
	"krawl/internal/text/lang"
)

const (
	// quotesPerClaim is how many quotes an LLM's claim may have.
	quotesPerClaim = 4
	// factWeight is how many other words a name or a number is worth in a quote.
	factWeight = 3
	// titlePrefix opens the first line of a WiCE page.
	titlePrefix = "(meta data) TITLE:"
)

// bestQuotes stands in for an LLM that quotes a page, within the limits of a claim. Each quote is the
// sentence that adds most of the claim's words. It sees no label, so an unsupported claim gets the
// most convincing quotes that its page has.
func bestQuotes(page []string, claim string) []verify.Quote {
	var context []string
	if title, ok := strings.CutPrefix(page[0], titlePrefix); ok {
		context = []string{title}
		page = page[1:]
	}
	pageTerms := make([][]string, len(page))
	for i, sentence := range page {
		pageTerms[i] = englishTerms(sentence)
	}

	missing := termWeights(claim)
	charsLeft := generate.MaxQuoteChars
	var chosen []int
	for range quotesPerClaim {
		best := -1
		bestGain := 0
		for i, sentence := range page {
			gain := weightAmong(missing, pageTerms[i])
			if gain > bestGain && utf8.RuneCountInString(sentence) <= charsLeft {
				best = i
				bestGain = gain
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
		charsLeft -= utf8.RuneCountInString(page[best])
		for _, term := range pageTerms[best] {
			delete(missing, term)
		}
	}

	var quotes []verify.Quote
	for _, i := range slices.Sorted(slices.Values(chosen)) {
		quotes = append(quotes, verify.Quote{Context: context, Text: page[i]})
	}
	return quotes
}

// termWeights says how much each term of a claim needs to be quoted.
func termWeights(claim string) map[string]int {
	weights := map[string]int{}
	for token := range lang.Tokens(claim, lang.Words) {
		weight := 1
		if strings.ContainsFunc(token.Text, unicode.IsUpper) || strings.ContainsFunc(token.Text, unicode.IsDigit) {
			weight = factWeight
		}
		for _, term := range englishTerms(token.Text) {
			weights[term] = weight
		}
	}
	return weights
}

func weightAmong(weights map[string]int, terms []string) int {
	sum := 0
	for term, weight := range weights {
		if slices.Contains(terms, term) {
			sum += weight
		}
	}
	return sum
}

func englishTerms(text string) []string {
	return lang.Terms(text, lang.English)
}
