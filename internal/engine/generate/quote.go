package generate

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"krawl/internal/text/lang"
)

// findQuote returns the whole sentences of a passage that contain a quote, or "". These are
// what is both checked and shown, so a quote that clips off a "not" misleads nobody.
func findQuote(passage Passage, quote string) string {
	wanted := normalise(strings.Trim(quote, ` .…"“”`))
	if wanted == "" {
		return ""
	}
	// All offsets are in the normalised passage.
	quoteStart := strings.Index(normalise(passage.Text), wanted)
	if quoteStart < 0 {
		return ""
	}
	quoteEnd := quoteStart + len(wanted)

	var found strings.Builder
	start := 0
	for _, sentence := range passage.sentences() {
		end := start + len(normalise(sentence))
		if start < quoteEnd && end > quoteStart {
			found.WriteString(sentence)
		}
		start = end
	}
	return strings.TrimSpace(found.String())
}

// sentences cuts the passage into rows and sentences, any run of which is a substring of its text.
// Any other line without a full stop stays with the next, since it may open a list: "Never:".
func (p Passage) sentences() []string {
	var sentences []string
	prose := ""
	for line := range strings.Lines(p.Text) {
		if !slices.Contains(p.Rows, strings.TrimSpace(line)) {
			prose += line
			continue
		}
		sentences = append(sentences, splitSentences(prose)...)
		sentences = append(sentences, line)
		prose = ""
	}
	return append(sentences, splitSentences(prose)...)
}

// splitSentences cuts a text into pieces that each hold a sentence, or the white space that ends it.
func splitSentences(text string) []string {
	sentences := lang.Sentences(text)
	for i, sentence := range sentences {
		end := strings.Index(text, sentence) + len(sentence)
		sentences[i] = text[:end]
		text = text[end:]
	}
	return append(sentences, text)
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
