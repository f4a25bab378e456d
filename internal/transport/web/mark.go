package web

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxExcerptBytes is how much of a source a page shows.
const maxExcerptBytes = 200 << 10

// span is a part of a text.
type span struct {
	Text   string
	Marked bool
}

// match is a range of bytes in a text.
type match struct{ start, end int }

// search returns the matches of those quotes that a text contains.
func search(text string, quotes ...string) []match {
	var matches []match
	for _, quote := range quotes {
		if start := findQuote(text, quote); start >= 0 {
			matches = append(matches, match{start: start, end: start + len(quote)})
		}
	}
	return matches
}

// markDifference marks the words of two lines that lie between those with which both start and end.
// An empty line has no spans, and leaves the other unmarked.
func markDifference(before, after string) (a, b []span) {
	wordsA := strings.SplitAfter(before, " ")
	wordsB := strings.SplitAfter(after, " ")
	shortest := min(len(wordsA), len(wordsB))
	head := 0
	for head < shortest && wordsA[head] == wordsB[head] {
		head++
	}
	tail := 0
	for head+tail < shortest && wordsA[len(wordsA)-1-tail] == wordsB[len(wordsB)-1-tail] {
		tail++
	}
	spansOf := func(text string, words []string) []span {
		start := len(strings.Join(words[:head], ""))
		middle := strings.TrimSuffix(strings.Join(words[head:len(words)-tail], ""), " ")
		switch {
		case text == "":
			return nil
		case before == "" || after == "" || middle == "":
			return []span{{Text: text}}
		}
		return split(text, []match{{start: start, end: start + len(middle)}})
	}
	return spansOf(before, wordsA), spansOf(after, wordsB)
}

// split splits a text into spans, of which those at the odd indexes are the matches.
func split(text string, matches []match) []span {
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(a.start, b.start) })

	var spans []span
	done := 0
	for _, m := range matches {
		if m.end <= done {
			continue // it lies within an earlier quote
		}
		start := max(m.start, done)
		spans = append(spans, span{Text: text[done:start]}, span{Text: text[start:m.end], Marked: true})
		done = m.end
	}
	return append(spans, span{Text: text[done:]})
}

// findQuote is strings.Index, but prefers a place that is not within a longer word or number, as 8 is in 18.
func findQuote(text, quote string) int {
	if quote == "" {
		return -1
	}
	from := 0
	for {
		offset := strings.Index(text[from:], quote)
		if offset < 0 {
			return strings.Index(text, quote)
		}
		start := from + offset
		end := start + len(quote)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if !isAlphanumeric(before) && !isAlphanumeric(after) {
			return start
		}
		from = end
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// excerpt returns a text, or as much of a long one as lies around its first match, and the matches within that.
func excerpt(text string, matches []match) (shown string, within []match) {
	start := 0
	if len(matches) > 0 {
		centred := matches[0].start - maxExcerptBytes/2
		latest := len(text) - maxExcerptBytes
		start = nextRuneStart(text, max(min(centred, latest), 0))
	}
	return cut(text, matches, start, nextRuneStart(text, min(start+maxExcerptBytes, len(text))))
}

func cut(text string, matches []match, start, end int) (shown string, within []match) {
	for _, m := range matches {
		if m.start < end && m.end > start {
			within = append(within, match{start: max(m.start, start) - start, end: min(m.end, end) - start})
		}
	}
	return text[start:end], within
}

func nextRuneStart(text string, at int) int {
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}

// surroundings returns the first match with a few lines around it, and the matches within that.
func surroundings(text string, matches []match) (shown string, within []match) {
	const contextBytes = 350
	if len(matches) == 0 {
		return "", nil
	}
	first := matches[0]
	start := nextRuneStart(text, max(first.start-contextBytes, 0))
	if at := strings.IndexAny(text[start:first.start], "\n"); start > 0 && at >= 0 {
		start += at
	}
	end := nextRuneStart(text, min(first.end+contextBytes, len(text)))
	if at := strings.LastIndexAny(text[first.end:end], "\n"); end < len(text) && at >= 0 {
		end = first.end + at
	}
	for start < first.start && text[start] == '\n' {
		start++
	}
	return cut(text, matches, start, end)
}
