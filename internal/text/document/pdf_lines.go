package document

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// pdfHyphen is how PDFium reports a hyphen that ends a line. No line break follows it.
const pdfHyphen = '\x02'

// pdfLine is a printed line. Its measures are in points, from the page's lower left corner.
type pdfLine struct {
	text       string
	hyphenated bool // a hyphen, which is not in text, ended it
	page       int  // from 0

	left, right, baseline float64
	fontSize              float64

	pieces []gridPiece // if wide gaps cut it into several
	table  [][]string  // if it stands for all the lines of a table
}

func (l pdfLine) width() float64 { return l.right - l.left }

var ligatures = strings.NewReplacer(
	"ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl",
	"\u00ad", "", "\ufffe", "",
)

// extractLines returns a page's lines in the order in which they were drawn, which
// is the reading order in nearly all files, columns included.
func extractLines(engine pdfium.Pdfium, file references.FPDF_DOCUMENT, index int) ([]pdfLine, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{
		Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file, Index: index}},
	})
	if err != nil {
		return nil, err
	}
	page := pdfPage{engine: engine, text: loaded.TextPage, index: index}
	defer page.close()
	return page.lines()
}

// pdfPage is the text of a page that PDFium has loaded.
type pdfPage struct {
	engine pdfium.Pdfium
	text   references.FPDF_TEXTPAGE
	index  int
}

func (p pdfPage) close() {
	_, _ = p.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.text})
}

func (p pdfPage) lines() ([]pdfLine, error) {
	chars, err := p.chars()
	if err != nil {
		return nil, err
	}
	var (
		lines   []pdfLine
		units   []uint16 // of the current line; PDFium may count the halves of a surrogate pair as two characters
		visible []int    // the indexes of the current line's characters other than spaces
	)
	for i, r := range chars {
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
		if !unicode.IsSpace(r) && r != 0 {
			visible = append(visible, i)
		}
		endsLine := r == '\n' || r == pdfHyphen || i == len(chars)-1
		if !endsLine {
			continue
		}
		text := oneLine(ligatures.Replace(string(utf16.Decode(units))))
		if text != "" {
			line := pdfLine{text: text, hyphenated: r == pdfHyphen, page: p.index}
			if err := p.measure(&line, visible); err != nil {
				return nil, err
			}
			line.pieces, err = p.piecesOf(line, chars, visible)
			if err != nil {
				return nil, err
			}
			lines = append(lines, line)
		}
		units = units[:0]
		visible = visible[:0]
	}
	return lines, nil
}

// chars returns the page's characters by PDFium's index.
func (p pdfPage) chars() ([]rune, error) {
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.text})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	all, err := p.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.text, Count: count.Count})
	if err != nil {
		return nil, err
	}
	// One call is much quicker, but leaves out characters that have no meaning in Unicode.
	chars := []rune(strings.ReplaceAll(all.Text, "\ufffe", string(pdfHyphen)))
	if len(chars) == count.Count {
		return chars, nil
	}
	chars = make([]rune, count.Count)
	for i := range chars {
		char, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.text, Index: i})
		if err != nil {
			return nil, err
		}
		chars[i] = rune(char.Unicode)
	}
	return chars, nil
}

// measure sets a line's position and font size, given the indexes of its visible characters. Size
// and baseline come from the middle of the line, since its ends may have footnote marks or a large initial.
func (p pdfPage) measure(line *pdfLine, visible []int) error {
	first, err := p.engine.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: p.text, Index: visible[0]})
	if err != nil {
		return err
	}
	end := visible[len(visible)-1]
	last, err := p.engine.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: p.text, Index: end})
	if err != nil {
		return err
	}
	middle := visible[len(visible)/2]
	origin, err := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.text, Index: middle})
	if err != nil {
		return err
	}
	fontSize, err := p.fontSize(middle)
	if err != nil {
		return err
	}
	line.left = min(first.Left, last.Left)
	line.right = max(first.Right, last.Right)
	line.baseline = origin.Y
	line.fontSize = fontSize

	startsRaised := first.Bottom > line.baseline+fontSize/4 && first.Bottom < line.baseline+fontSize
	if startsRaised {
		line.text = bracketFootnoteMark(line.text)
	}
	return nil
}

// fontSize returns the printed size of a character, which is at least 1.
func (p pdfPage) fontSize(index int) (float64, error) {
	font, err := p.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: p.text, Index: index})
	if err != nil {
		return 0, err
	}
	transform, err := p.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.text, Index: index})
	if err != nil {
		return 0, err
	}
	scale := math.Hypot(float64(transform.Matrix.C), float64(transform.Matrix.D))
	return max(1, math.Abs(font.FontSize)*scale), nil
}

// bracketFootnoteMark puts the digits that open a line in brackets. PDFium may start
// a line at a footnote's mark, which must not join a number next to it.
func bracketFootnoteMark(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	if end <= 0 {
		return text
	}
	return "[" + text[:end] + "]" + text[end:]
}
