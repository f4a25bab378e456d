package verify

import (
	"context"
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

const (
	// minEntailment is the probability from which a claim follows from its quotes.
	minEntailment = 0.5
	// minEntailmentOfCopy replaces it for a claim that has at least copyShare of its terms from one
	// sentence. The model leans towards such a claim whatever it says, and is all but sure of a true one.
	minEntailmentOfCopy = 0.98
	copyShare           = 0.75
	// minEntailmentOfJoinedCopy is for such a claim with several quotes, which make the model less sure.
	minEntailmentOfJoinedCopy = 0.95
)

// Supports reports whether a claim follows from its quotes. It does if it keeps the words of one.
// Any other claim needs the model's verdict, and must pass the rules for what the model overlooks.
func (c *Checker) Supports(ctx context.Context, quotes []Quote, claim string) bool {
	if isCopied(quotes, claim) {
		return true
	}
	if !c.entails(ctx, quotes, claim) {
		return false
	}
	// One true sentence must not carry a false one.
	sentences := lang.Sentences(claim)
	isUnsupported := func(sentence string) bool {
		return !isCopied(quotes, sentence) && !c.entails(ctx, quotes, sentence)
	}
	return len(sentences) == 1 || !slices.ContainsFunc(sentences, isUnsupported)
}

// KeepsFacts reports whether a claim's numbers and names all stand in a text. It needs no model.
func KeepsFacts(text, claim string) bool {
	return keepsWords(text, claim) || hasValuesOf(text, text, claim) && hasNamesOf(text, claim)
}

func isCopied(quotes []Quote, claim string) bool {
	return slices.ContainsFunc(quotes, func(quote Quote) bool { return keepsWords(quote.Text, claim) })
}

func (c *Checker) entails(ctx context.Context, quotes []Quote, claim string) bool {
	source, share := mainSentence(quotes, claim)
	if share == 0 || !passesRules(quotes, source, claim) {
		return false
	}
	var needed float64
	switch {
	case share < copyShare:
		needed = minEntailment
	case shortensTooFar(source, claim):
		return false
	case len(quotes) > 1:
		needed = minEntailmentOfJoinedCopy
	default:
		needed = minEntailmentOfCopy
	}
	premise := premiseOf(quotes)
	return c.CanJudge(ctx, premise) && c.judge(ctx, premise, respell(claim, premise)).Entailment >= needed
}

// passesRules reports whether a claim keeps the facts of its quotes, and the qualifiers of its main sentence.
func passesRules(quotes []Quote, source, claim string) bool {
	var texts, contexts []string
	for _, quote := range quotes {
		texts = append(texts, quote.Text)
		contexts = append(contexts, quote.context())
	}
	text := strings.Join(texts, ";\n")
	context := strings.Join(contexts, ";\n")
	claimed := wordsOf(claim, lang.English)
	restatesTitle := hasTermsOf(context, claim) && !hasTermsOf(text, claim) // which the citation would not show
	return !restatesTitle &&
		hasValuesOf(text, context, claim) &&
		hasNamesOf(context+";\n"+text, claim) &&
		hasCodeOf(context+";\n"+text, claim) &&
		keepsBounds(wordsOf(text, lang.English), claimed) &&
		keepsQualifiers(wordsOf(source, lang.English), claimed) &&
		!dropsRestriction(source, claim) &&
		!swapsRoles(text, claim)
}

func hasTermsOf(text, claim string) bool {
	terms := termsOf(claim, lang.English)
	return countShared(terms, termsOf(text, lang.English)) == len(terms)
}

// mainSentence returns the quoted sentence that has most of a claim's terms, and what share of them it has.
func mainSentence(quotes []Quote, claim string) (best string, share float64) {
	terms := termsOf(claim, lang.English)
	most := 0
	for _, quote := range quotes {
		for _, sentence := range lang.Sentences(quote.Text) {
			if shared := countShared(terms, termsOf(sentence, lang.English)); shared > most {
				best = sentence
				most = shared
			}
		}
	}
	return best, float64(most) / float64(max(len(terms), 1))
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
