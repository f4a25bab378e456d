package document

import (
	"strings"
	"unicode"

	"krawl/internal/text/lang"
)

// oneLine reduces each run of white space to one space, or to nothing where a
// line was wrapped in a script that puts no spaces between words.
func oneLine(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	var (
		last       rune
		afterSpace bool
		afterBreak bool
	)
	for _, r := range text {
		if unicode.IsSpace(r) {
			afterSpace = true
			afterBreak = afterBreak || r == '\n'
			continue
		}
		if printable(r) < 0 {
			continue
		}
		joined := afterBreak && joinsWithoutSpace(last, r)
		if afterSpace && last != 0 && !joined {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		last = r
		afterSpace = false
		afterBreak = false
	}
	return out.String()
}

func joinsWithoutSpace(before, after rune) bool {
	const sharedMarks = "“”‘’—…·" // used in spaced scripts too
	if lang.IsChineseOrJapanese(before) {
		return lang.IsChineseOrJapanese(after) || strings.ContainsRune(sharedMarks, after)
	}
	return lang.IsChineseOrJapanese(after) && strings.ContainsRune(sharedMarks, before)
}

// printable is a mapping for strings.Map. It turns each kind of line end into
// LF, and drops byte-order marks and all other control characters but tabs.
func printable(r rune) rune {
	switch r {
	case '\n', '\t':
		return r
	case '\r', '\f', '\v', '\u0085':
		return '\n'
	}
	if unicode.IsControl(r) || r == '\ufeff' {
		return -1
	}
	return r
}

// truncateLabel cuts a title, heading or column name to maxLabel bytes.
func truncateLabel(text string) string {
	if len(text) <= maxLabel {
		return text
	}
	return strings.ToValidUTF8(text[:maxLabel], "") + "…"
}

// visibleBytes counts the bytes of text that are not ASCII white space or control characters.
func visibleBytes(text string) int {
	count := 0
	for i := range len(text) {
		if text[i] > ' ' {
			count++
		}
	}
	return count
}

func isBlank(text string) bool { return visibleBytes(text) == 0 }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
