package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	asciiDigits = "0123456789"
	softHyphen  = '\u00ad'
)

// IsDigits reports whether text is one or more ASCII digits.
func IsDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// StartsWithDigit reports whether text starts with an ASCII digit.
func StartsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

// LeadingDigits counts the ASCII digits at the start of text.
func LeadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, asciiDigits)) }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isAccent matches the characters that belong to the letter before them.
func isAccent(r rune) bool { return r == softHyphen || r >= utf8.RuneSelf && unicode.IsMark(r) }

func isCapitalised(word string) bool { return unicode.IsUpper(FirstRune(word)) }

// FirstRune returns utf8.RuneError for an empty text.
func FirstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// LastRune returns utf8.RuneError for an empty text.
func LastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
