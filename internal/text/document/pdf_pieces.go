package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/requests"
)

// minCellGap is the least space between two cells, in font sizes. A typewriter's word space is up to 1.
const minCellGap = 1.2

// mayHaveCells is a cheap test, since it takes two calls of PDFium to measure each word.
func mayHaveCells(line pdfLine) bool {
	const shortLine = 12 // words
	words := 1 + strings.Count(line.text, " ")
	isSparse := line.width() > 0.53*line.fontSize*float64(utf8.RuneCountInString(line.text))
	return words > 1 && (isSparse || words <= shortLine && strings.ContainsFunc(line.text, unicode.IsDigit))
}

// piecesOf cuts a line at its wide gaps. It returns nil if there are none. chars are
// those of the page, and visible has the indexes of the line's own other than spaces.
func (p pdfPage) piecesOf(line pdfLine, chars []rune, visible []int) ([]gridPiece, error) {
	if !mayHaveCells(line) {
		return nil, nil
	}
	var pieces []gridPiece
	start := visible[0]
	left := line.left
	cut := func(end int, right float64) {
		text := oneLine(ligatures.Replace(string(chars[start : end+1])))
		pieces = append(pieces, gridPiece{text: text, left: left, right: right})
	}
	for n, index := range visible[1:] {
		previous := visible[n]
		if index == previous+1 {
			continue
		}
		before, err := p.engine.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: p.text, Index: previous})
		if err != nil {
			return nil, err
		}
		after, err := p.engine.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: p.text, Index: index})
		if err != nil {
			return nil, err
		}
		if after.Left-before.Right > minCellGap*line.fontSize {
			cut(previous, before.Right)
			start = index
			left = after.Left
		}
	}
	if pieces != nil {
		cut(visible[len(visible)-1], line.right)
	}
	return pieces, nil
}
