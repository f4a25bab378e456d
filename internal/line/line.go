// Package line writes one line of text, for a heading, a table or a message.
package line

import (
	"fmt"
	"strings"
	"unicode"
)

// Flat puts one space in place of each run of white space and control characters.
func Flat(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Short is Flat, cut to limit characters with an ellipsis.
func Short(text string, limit int) string {
	chars := []rune(Flat(text))
	if len(chars) > limit {
		chars = append(chars[:limit-1], '…')
	}
	return string(chars)
}

// Count writes a number and its noun, such as "1 claim" or "3 claims".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
