package tokenize

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// wordPiece is the tokeniser of uncased BERT.
type wordPiece struct {
	vocabulary   vocabulary
	unknown      int32
	prefix       string // marks a piece that continues a word
	maxWordChars int    // a longer word is unknown
}

// categorized holds the characters whose category the reference knows. Its tables are those of
// Unicode 8, so it treats a later mark or punctuation sign as it does a letter.
var categorized = rangetable.Assigned("8.0.0")

// chinese holds the ideographs that BERT makes words of their own.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// words splits at white space, and around each punctuation sign and ideograph.
func (w *wordPiece) words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		endsHere := false // the last character was a word by itself
		for r := range foldedCharacters(text) {
			isSpace := unicode.IsSpace(r)
			standsAlone := isPunctuation(r) || unicode.Is(chinese, r)
			atBoundary := isSpace || standsAlone || endsHere
			if atBoundary && len(word) > 0 {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			if !isSpace {
				word = utf8.AppendRune(word, r)
			}
			endsHere = standsAlone
		}
		if len(word) > 0 {
			yield(word)
		}
	}
}

// foldedCharacters yields a text in lower case, without control characters and accents.
func foldedCharacters(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var decomposed []byte
		for at, r := range text {
			if isControl(r) {
				continue
			}
			decomposed = norm.NFD.AppendString(decomposed[:0], text[at:at+utf8.RuneLen(r)])
			for _, part := range string(decomposed) {
				if !hasCategory(part, unicode.Mn) && !yield(unicode.ToLower(part)) {
					return
				}
			}
		}
	}
}

func isControl(r rune) bool {
	if r == '\t' || r == '\n' || r == '\r' {
		return false
	}
	return r == utf8.RuneError || hasCategory(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isPunctuation also counts ASCII's symbols, such as $ and +.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return hasCategory(r, unicode.P)
}

// hasCategory reports whether a character was in one of the categories in Unicode 8.
func hasCategory(r rune, categories ...*unicode.RangeTable) bool {
	switch r { // These have changed their category since.
	case 0x166D, 0x111C9:
		return slices.Contains(categories, unicode.P)
	case 0x1734:
		return slices.Contains(categories, unicode.Mn)
	case 0x1885, 0x1886, 0xA9BD:
		return false
	}
	return unicode.In(r, categories...) && unicode.Is(categorized, r)
}

// appendTokens takes the longest piece again and again. If none fits, the whole word is unknown.
func (w *wordPiece) appendTokens(ids []int32, word []byte) []int32 {
	if utf8.RuneCount(word) > w.maxWordChars {
		return append(ids, w.unknown)
	}
	before := len(ids)
	prefix := ""
	for len(word) > 0 {
		id, size := w.longestPiece(prefix, word)
		if size == 0 {
			return append(ids[:before], w.unknown)
		}
		ids = append(ids, id)
		word = word[size:]
		prefix = w.prefix
	}
	return ids
}

// longestPiece finds the longest start of rest that, after prefix, is a piece. A size of 0 means none.
func (w *wordPiece) longestPiece(prefix string, rest []byte) (id int32, size int) {
	size = min(len(rest), w.vocabulary.longest)
	candidate := make([]byte, 0, 64)
	candidate = append(candidate, prefix...)
	candidate = append(candidate, rest[:size]...)
	for ; size > 0; size-- {
		if id, found := w.vocabulary.find(candidate[:len(prefix)+size]); found {
			return id, size
		}
	}
	return 0, 0
}
