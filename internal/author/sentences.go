package author

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/line"
	"krawl/internal/llm"
	"krawl/internal/words"
)

// span is a range of bytes.
type span struct{ start, end int }

var (
	sentenceEnd = regexp.MustCompile(`[.!?؟।]["'”’»)\]]*\s+|[。！？][」』”）]*\s*|\n\s*\n\s*`)
	// abbreviation errs towards not ending a sentence: too much context is safe, and too little is not.
	abbreviation = regexp.MustCompile(`(?:^|[^\pL\pN])(?:\pL|\p{Lu}\p{Ll}|\d{1,2}|(?i:mrs|prof|gen|gov|sen|rev|inc|ltd|corp|vs|etc|approx|ca|bzw|jan|feb|aug|sept?|oct|nov|dec))$`)
)

// sentences cuts text into spans that cover all of it.
func sentences(text string) []span {
	var spans []span
	start := 0
	for _, at := range sentenceEnd.FindAllStringIndex(text, -1) {
		next, _ := utf8.DecodeRuneInString(text[at[1]:])
		if text[at[0]] == '.' && (unicode.IsLower(next) || abbreviation.MatchString(text[max(start, at[0]-12):at[0]])) {
			continue
		}
		spans = append(spans, span{start, at[1]})
		start = at[1]
	}
	if start < len(text) {
		spans = append(spans, span{start, len(text)})
	}
	return spans
}

// excerpt is text on one line, or if that is over the budget, the sentences
// round the one that shares most words with the question.
func excerpt(question, text string, budget int) string {
	if text = line.Flat(text); llm.Tokens(text) <= budget || text == "" {
		return text
	}
	lang := words.Detect(text)
	asked := words.Terms(question, lang)
	spans := sentences(text)
	best, most := 0, 0
	for i, s := range spans {
		terms, shared := " "+strings.Join(words.Terms(text[s.start:s.end], lang), " ")+" ", 0
		for _, term := range asked {
			if strings.Contains(terms, " "+term+" ") {
				shared++
			}
		}
		if shared > most {
			best, most = i, shared
		}
	}
	part := spans[best]
	left := budget - llm.Tokens(text[part.start:part.end])
	grow := func(i int) bool {
		if i < 0 || i >= len(spans) {
			return false
		}
		cost := llm.Tokens(text[spans[i].start:spans[i].end])
		if cost > left {
			return false
		}
		left -= cost
		part = span{min(part.start, spans[i].start), max(part.end, spans[i].end)}
		return true
	}
	for before, after, step := true, true, 1; before || after; step++ {
		after = after && grow(best+step)
		before = before && grow(best-step)
	}
	return fitted(text[part.start:part.end], budget)
}
