// Package line makes anybody's text into one line, for a heading, a table or a message.
package line

import (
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
