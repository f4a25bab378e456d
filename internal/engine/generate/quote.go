package generate

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"krawl/internal/text/lang"
)

// findQuote returns the whole sentences of a passage that contain a quote, or "". These are
// what is both checked and shown, so a quote that clips off a "not" misleads nobody.
func findQuote(passage, quote string) string {
	wanted := normalise(strings.Trim(quote, ` .…"“”`))
	if wanted == "" {
		return ""
	}
	// All offsets are in the normalised passage.
	quoteStart := strings.Index(normalise(passage), wanted)
	if quoteStart < 0 {
		return ""
	}
	quoteEnd := quoteStart + len(wanted)

	var found strings.Builder
	start := 0
	for _, sentence := range splitSentences(passage) {
		end := start + len(normalise(sentence))
		if start < quoteEnd && end > quoteStart {
			found.WriteString(sentence)
		}
		start = end
	}
	return strings.TrimSpace(found.String())
}

// splitSentences keeps the white space before each sentence, so that any run of them is a substring of text.
func splitSentences(text string) []string {
	sentences := lang.Sentences(text)
	for i, sentence := range sentences {
		end := strings.Index(text, sentence) + len(sentence)
		sentences[i] = text[:end]
		text = text[end:]
	}
	return sentences
}

// normalise removes white space, case and typography, which an LLM may change as it quotes.
func normalise(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Quotation_Mark, r) || r == '`':
			return '"'
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}
