package document

import (
	"slices"
	"strings"
	"unicode/utf8"

	"krawl/internal/text/lang"
)

// maxPlaces bounds how many occurrences of one quote are looked at.
const maxPlaces = 1000

// Place is where a quote stands in a document.
type Place struct {
	Start   int      // in bytes of the document's Text
	Section []string // of the block in which it starts
}

// Locator finds quotes in one document.
type Locator struct {
	doc         *Document
	blockStarts []int
}

// NewLocator returns a Locator for a document.
func NewLocator(doc *Document) *Locator {
	l := &Locator{doc: doc, blockStarts: make([]int, len(doc.Blocks))}
	end := 0
	for i, block := range doc.Blocks {
		l.blockStarts[i] = end + strings.Index(doc.Text[end:], block.Text)
		end = l.blockStarts[i] + len(block.Text)
	}
	return l
}

// Places returns where a quote stands, in order. Places inside a longer word or
// number, as "$2" is in "$20", count only if there is no other.
func (l *Locator) Places(quote string) []Place {
	if quote == "" {
		return nil
	}
	var whole, partial []Place
	text := l.doc.Text
	for from := 0; len(whole)+len(partial) < maxPlaces; {
		offset := strings.Index(text[from:], quote)
		if offset < 0 {
			break
		}
		place := l.placeAt(from + offset)
		from = place.Start + len(quote)
		next, _ := utf8.DecodeRuneInString(text[from:])
		if isLetterOrDigit(lang.LastRune(text[:place.Start])) || isLetterOrDigit(next) {
			partial = append(partial, place)
		} else {
			whole = append(whole, place)
		}
	}
	if len(whole) == 0 {
		return partial
	}
	return whole
}

func (l *Locator) placeAt(start int) Place {
	blocksUpTo, _ := slices.BinarySearch(l.blockStarts, start+1)
	return Place{Start: start, Section: l.doc.Blocks[blocksUpTo-1].Section}
}
