package verify

import (
	"context"
	"slices"
	"strings"
)

// minEntailment is the probability from which a text follows from another.
const minEntailment = 0.5

// Supports reports whether a claim follows from its quotes. It does if it keeps the words of
// one, or if the model says so and its numbers, dates and names stand in them.
func (c *Checker) Supports(ctx context.Context, quotes []Quote, claim string) bool {
	if slices.ContainsFunc(quotes, func(quote Quote) bool { return keepsWords(quote.Text, claim) }) {
		return true
	}
	if !hasFactsOf(quotes, claim) {
		return false
	}
	premise := premiseOf(quotes)
	return c.CanJudge(ctx, premise) && c.judge(ctx, premise, claim).Entailment >= minEntailment
}

// premiseOf joins quotes. A run of quotes with one context gives it once.
func premiseOf(quotes []Quote) string {
	parts := make([]string, len(quotes))
	for i, quote := range quotes {
		if i > 0 && slices.Equal(quote.Context, quotes[i-1].Context) {
			quote.Context = nil
		}
		parts[i] = quote.withContext()
	}
	return strings.Join(parts, " ")
}
