package pattern

import (
	"regexp"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
)

// maxEndBytes bounds each end of a suggestion, so that the whole is within MaxBytes.
const maxEndBytes = 200

// Suggest returns an entry that matches a line as it was and as it is, and whatever else it may become in the
// same place. One of the two may be empty. If they share no word at either end, it matches only the later.
func Suggest(before, after string) string {
	a := strings.Fields(firstLine(before))
	b := strings.Fields(firstLine(after))
	if len(b) == 0 {
		b = a
	}
	head := commonStart(a, b)
	tail := commonStart(reversed(a[len(head):]), reversed(b[len(head):]))
	if len(head)+len(tail) == 0 {
		head = b
	}
	start := escape(head)
	end := reversed(escape(tail))
	switch {
	case len(b) == 0:
		return ""
	case len(start) == len(b) && slices.Equal(a, b), len(start) == len(b) && len(commonStart(a, b)) == 0:
		return "/(?m)^" + strings.Join(start, " ") + "$/"
	case len(start)+len(end) == 0:
		return "/" + regexp.QuoteMeta(textutil.Cut(b[0], maxEndBytes/4)) + ".*/"
	}
	gap := ".*"
	if len(a) > len(head)+len(tail) && len(b) > len(head)+len(tail) {
		// With spaces, "Pier 1" does not match "Pier 10".
		return "/" + strings.Join(slices.Concat(start, []string{gap}, end), " ") + "/"
	}
	return "/" + strings.Join(start, " ") + gap + strings.Join(end, " ") + "/"
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func commonStart(a, b []string) []string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

func reversed(words []string) []string {
	words = slices.Clone(words)
	slices.Reverse(words)
	return words
}

// escape returns as many of the words as fit in maxEndBytes.
func escape(words []string) (escaped []string) {
	size := 0
	for _, word := range words {
		word = regexp.QuoteMeta(word)
		size += len(word) + 1
		if size > maxEndBytes {
			break
		}
		escaped = append(escaped, word)
	}
	return escaped
}
