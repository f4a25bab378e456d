package main

import (
	"context"
	"slices"
	"strings"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/verify"
	"krawl/internal/testutil/dataset"
	"krawl/internal/text/lang"
)

// quotesPerClaim is how many sentences a model's claim may quote.
const quotesPerClaim = 4

// citedClaim is a claim from WiCE, with the sentences of the page that it cites.
type citedClaim struct {
	Claim string
	Label string
	Page  []string
}

// measureSupport counts the claims that pass the support check, by label.
// It calls the check in this process, so -binary has no effect on it.
func measureSupport(h *harness) ([]figure, error) {
	claims, err := dataset.Lines[citedClaim](h.dataPath("support", "wice.jsonl"))
	if err != nil {
		return nil, err
	}
	var figures []figure
	for _, label := range []string{"supported", "partially_supported", "not_supported"} {
		passed := figure{name: label + ": passed"}
		for _, c := range claims {
			if c.Label == label {
				passed.count(verify.NewChecker(infer.Off{}, 0).Supports(context.Background(), []verify.Quote{{Text: bestQuotes(c.Page, c.Claim)}}, c.Claim))
			}
		}
		figures = append(figures, passed)
	}
	return figures, nil
}

// bestQuotes picks as many sentences as a claim may quote, each the one that
// adds most of the claim's words. It sees no label, so an unsupported claim gets
// the most convincing quotes that its page has.
func bestQuotes(page []string, claim string) string {
	var pageTerms [][]string
	for _, sentence := range page {
		pageTerms = append(pageTerms, englishTerms(sentence))
	}
	missing := slices.Compact(slices.Sorted(slices.Values(englishTerms(claim))))
	var quotes []string
	for range quotesPerClaim {
		best := ""
		missingAfterBest := missing
		for i, sentence := range page {
			rest := without(missing, pageTerms[i])
			if len(rest) < len(missingAfterBest) {
				best = sentence
				missingAfterBest = rest
			}
		}
		quotes = append(quotes, best)
		missing = missingAfterBest
	}
	return strings.Join(quotes, "\n")
}

func englishTerms(text string) []string {
	return lang.Terms(text, lang.English)
}

func without(terms, removed []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(removed, term) })
}
