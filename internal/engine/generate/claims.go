package generate

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"krawl/internal/engine/verify"
	"krawl/internal/platform/textutil"
)

// draft is a claim as the LLM wrote it.
type draft struct {
	Text   string       `json:"text"`
	Quotes []draftQuote `json:"quotes"`
}

type draftQuote struct {
	Passage json.Number `json:"passage"` // from 1; some LLMs put it in quotation marks
	Text    string      `json:"text"`
}

const (
	// maxDrafts and maxQuotes bound the work of checking one answer.
	maxDrafts     = 4 * maxClaims
	maxQuotes     = 4
	maxClaimBytes = 1000
)

// review checks the drafts of one answer.
type review struct {
	checker  *verify.Checker
	passages []Passage // those that the prompt showed
}

// supportedClaims keeps the drafts that their quotes support.
func (r review) supportedClaims(ctx context.Context, drafts []draft) []Claim {
	var claims []Claim
	for _, d := range firstN(drafts, maxDrafts) {
		quotes := r.findQuotes(d.Quotes)
		text := cleanClaim(d.Text, quotes)
		isRepeat := slices.ContainsFunc(claims, func(other Claim) bool { return strings.EqualFold(other.Text, text) })
		if text == "" || isRepeat {
			continue
		}
		quotes = r.supportingQuotes(ctx, text, quotes)
		if len(quotes) > 0 {
			claims = append(claims, Claim{Text: text, Quotes: quotes})
		}
	}
	return firstN(claims, maxClaims)
}

func firstN[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// findQuotes returns the distinct quotes that are really in the passages that they cite.
// They are in the order of the passages and of their text, which the checker reads best.
func (r review) findQuotes(drafts []draftQuote) []Quote {
	var quotes []Quote
	for _, cited := range firstN(drafts, maxQuotes) {
		number, err := strconv.Atoi(cited.Passage.String())
		index := number - 1
		if err != nil || index < 0 || index >= len(r.passages) {
			continue
		}
		quote := Quote{Passage: index, Text: findQuote(r.passages[index], cited.Text)}
		if quote.Text != "" && !slices.Contains(quotes, quote) {
			quotes = append(quotes, quote)
		}
	}
	slices.SortFunc(quotes, func(a, b Quote) int {
		text := r.passages[a.Passage].Text
		return cmp.Or(a.Passage-b.Passage, strings.Index(text, a.Text)-strings.Index(text, b.Text))
	})
	return quotes
}

// supportingQuotes returns the quotes that each support a claim alone, or else those that are needed to
// support it together. So no source is cited that adds nothing to the claim. They fit within MaxQuoteChars.
func (r review) supportingQuotes(ctx context.Context, claim string, quotes []Quote) []Quote {
	var sufficient []Quote
	for _, quote := range quotes {
		if r.fit(append(sufficient, quote)) && r.supports(ctx, claim, []Quote{quote}) {
			sufficient = append(sufficient, quote)
		}
	}
	if len(sufficient) > 0 || len(quotes) < 2 || !r.supports(ctx, claim, quotes) {
		return sufficient
	}
	needed := quotes
	for i := range slices.Backward(quotes) {
		others := slices.Concat(needed[:i], needed[i+1:])
		if len(others) > 1 && r.supports(ctx, claim, others) {
			needed = others
		}
	}
	if !r.fit(needed) {
		return nil
	}
	return needed
}

func (r review) fit(quotes []Quote) bool {
	chars := 0
	for _, quote := range quotes {
		chars += r.passages[quote.Passage].ProseChars(quote.Text)
	}
	return chars <= MaxQuoteChars
}

func (r review) supports(ctx context.Context, claim string, quotes []Quote) bool {
	evidence := make([]verify.Quote, len(quotes))
	for i, quote := range quotes {
		evidence[i] = verify.Quote{Context: r.passages[quote.Passage].Context, Text: quote.Text}
	}
	return r.checker.Supports(ctx, evidence, claim)
}

var (
	citationPattern = regexp.MustCompile(`(?i)\s*(` +
		`\[\^?(passages? |sources? )?\d+([,–-] ?\d+)*\]` + // [1], [^2], [passages 1, 2]
		`|【[^】]*】` +
		`|\((passages?|sources?) \d+(, ?\d+)*\)` + // (source 1)
		`)`)
	markupPattern = regexp.MustCompile(`</?[a-zA-Z][^>]*>?|\]\(|\[[^\]]*\]|\p{Cf}`)
	domainPattern = regexp.MustCompile(`[\w-]{2,}(\.[a-zA-Z]{2,})+`)
)

// cleanClaim drops citation markers, since numbering is the report's job. It returns
// "" for a claim that is too long, or has a link or markup that its quotes lack.
func cleanClaim(text string, quotes []Quote) string {
	text = textutil.Flat(citationPattern.ReplaceAllString(text, ""))
	if len(text) > maxClaimBytes {
		return ""
	}
	for _, pattern := range []*regexp.Regexp{linkPattern, domainPattern, markupPattern} {
		for _, match := range pattern.FindAllString(text, -1) {
			if !isQuoted(strings.TrimRight(match, ".,;"), quotes) {
				return ""
			}
		}
	}
	return text
}

func isQuoted(text string, quotes []Quote) bool {
	return slices.ContainsFunc(quotes, func(quote Quote) bool { return strings.Contains(quote.Text, text) })
}
