package document

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/text/lang"
)

// pdfBullet matches the start of a list item. It captures a bullet, which is dropped, but not a number.
var pdfBullet = regexp.MustCompile(`^(?:([•‣◦▪●○■\x{f0b7}\x{f0a7}]\s*|[-*]\s+)|\d{1,2}[.)]\s)`)

// pdfLayout rebuilds paragraphs from where their lines were printed.
type pdfLayout struct {
	lines       []pdfLine
	bodySize    float64         // the font size of most of the text
	lineSpacing float64         // from one baseline to the next in a paragraph, as a multiple of the font size
	words       map[string]bool // that are written unbroken somewhere, in lower case
}

func writePDF(b *builder, pages [][]pdfLine) {
	for i, page := range pages {
		pages[i] = findTables(page)
	}
	b.hasOwnHeadings = true
	lines := withoutMargins(pages)
	layout := pdfLayout{
		lines:       lines,
		bodySize:    commonestFontSize(lines),
		lineSpacing: medianLineSpacing(lines),
		words:       wordsOf(lines),
	}
	start := 0
	for i := range lines {
		if i == len(lines)-1 || !layout.isWrapped(i) {
			layout.writeBlock(b, lines[start:i+1])
			start = i + 1
		}
	}
}

func commonestFontSize(lines []pdfLine) float64 {
	var commonest float64
	bytesBySize := map[float64]int{}
	for _, line := range lines {
		size := math.Round(line.fontSize)
		bytesBySize[size] += len(line.text)
		if bytesBySize[size] > bytesBySize[commonest] {
			commonest = size
		}
	}
	return commonest
}

// medianLineSpacing measures above the lines that start in lower case, since those continue a paragraph.
func medianLineSpacing(lines []pdfLine) float64 {
	const usualSpacing = 1.2
	var spacings []float64
	for i, line := range lines {
		if i == 0 || !unicode.IsLower(lang.FirstRune(line.text)) {
			continue
		}
		spacing := (lines[i-1].baseline - line.baseline) / line.fontSize
		if spacing > 0.8 && spacing < 3 {
			spacings = append(spacings, spacing)
		}
	}
	if len(spacings) == 0 {
		return usualSpacing
	}
	slices.Sort(spacings)
	return spacings[len(spacings)/2]
}

func wordsOf(lines []pdfLine) map[string]bool {
	set := map[string]bool{}
	isSeparator := func(r rune) bool { return !isInWord(r) }
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(strings.ToLower(line.text), isSeparator) {
			set[word] = true
		}
	}
	return set
}

func isInWord(r rune) bool { return r == '-' || isLetterOrDigit(r) }

// isWrapped reports whether the line after line i continues it.
func (l pdfLayout) isWrapped(i int) bool {
	line := l.lines[i]
	next := l.lines[i+1]
	if line.table != nil || next.table != nil {
		return false
	}
	gap := (line.baseline - next.baseline) / line.fontSize
	samePage := line.page == next.page
	samePrintedLine := samePage && math.Abs(gap) < 0.5 && next.left >= line.right
	if line.hyphenated || samePrintedLine {
		return true
	}

	endsSentence := strings.ContainsRune(".!?:。！？", lang.LastRune(strings.TrimRight(line.text, `"”’)`)))
	if pdfBullet.MatchString(next.text) {
		// Wrapping may put a dash or a number first, but not a bullet.
		isTrueBullet := next.text[0] >= utf8.RuneSelf
		if isTrueBullet || endsSentence || !l.isFull(i) {
			return false
		}
	}
	changesSize := math.Abs(line.fontSize-next.fontSize) > 0.15*line.fontSize
	if changesSize || (isTableRow(line) && isTableRow(next)) {
		return false
	}

	midSentence := !endsSentence && unicode.IsLower(lang.FirstRune(next.text))
	startsColumn := !samePage || gap < -1
	isIndented := next.left > line.left+0.8*line.fontSize
	switch {
	case startsColumn:
		return midSentence || (!endsSentence && l.isFull(i))
	case gap > 1.3*l.lineSpacing, endsSentence && isIndented:
		return false
	}
	return midSentence || l.isFull(i)
}

// isFull reports whether the next line's first word would not have fitted on line i.
func (l pdfLayout) isFull(i int) bool {
	line := l.lines[i]
	word, _, _ := strings.Cut(l.lines[i+1].text, " ")
	letters := utf8.RuneCountInString(word)
	if lang.IsChineseOrJapanese(lang.FirstRune(word)) {
		letters = 2
	}
	wordWidth := float64(letters+1) * 0.6 * line.fontSize
	edge := l.rightEdge(i)
	// Lines that were wrapped by their count of letters end raggedly.
	slack := (edge - line.left) / 10
	return line.width() > 12*line.fontSize && edge-line.right < wordWidth+slack
}

// rightEdge returns how far the lines near line i, in its column, reach.
func (l pdfLayout) rightEdge(i int) float64 {
	const reach = 3 // lines each way
	line := l.lines[i]
	edge := line.right
	for _, near := range l.lines[max(0, i-reach):min(len(l.lines), i+reach+1)] {
		if near.page == line.page && math.Abs(near.left-line.left) < 3*line.fontSize {
			edge = max(edge, near.right)
		}
	}
	return edge
}

// isTableRow reports whether a line is wider than its letters could make it.
func isTableRow(line pdfLine) bool {
	if strings.ContainsFunc(line.text, mayBeWideLetter) {
		return false
	}
	return line.width() > 0.75*line.fontSize*float64(utf8.RuneCountInString(line.text))
}

func mayBeWideLetter(r rune) bool {
	const firstHangul = 0x1100 // no East Asian letter comes before it
	return r >= firstHangul && unicode.IsLetter(r)
}

func (l pdfLayout) writeBlock(b *builder, lines []pdfLine) {
	if lines[0].table != nil {
		writePDFTable(b, lines[0].table)
		return
	}
	text := l.join(lines)
	size := lines[0].fontSize
	if size > 1.15*l.bodySize && isTitle(text) {
		const largestSize = 200
		level := max(1, largestSize-int(math.Round(size))) // larger type makes an outer heading
		b.addHeading(level, text)
		return
	}
	if bullet := pdfBullet.FindStringSubmatch(text); bullet != nil {
		b.add(Item, text[len(bullet[1]):])
		return
	}
	b.add(Paragraph, text)
}

// join makes one line of a paragraph's lines, and mends the words that were hyphenated.
func (l pdfLayout) join(lines []pdfLine) string {
	var text strings.Builder
	for i, line := range lines {
		text.WriteString(line.text)
		switch {
		case !line.hyphenated:
			text.WriteByte('\n')
		case i == len(lines)-1 || l.keepsHyphen(line.text, lines[i+1].text):
			text.WriteByte('-')
		}
	}
	return oneLine(text.String())
}

// keepsHyphen distinguishes "well-known" from "hyphen-ation" by how the rest of the document spells the word.
func (l pdfLayout) keepsHyphen(line, next string) bool {
	first := strings.TrimPrefix(line, strings.TrimRightFunc(line, isInWord))
	second := strings.TrimSuffix(next, strings.TrimLeftFunc(next, isInWord))
	switch {
	case l.words[strings.ToLower(first+second)]:
		return false
	case l.words[strings.ToLower(first+"-"+second)]:
		return true
	}
	isMidWord := unicode.IsLetter(lang.LastRune(first)) && unicode.IsLower(lang.FirstRune(second))
	return !isMidWord || strings.Contains(first+second, "-")
}
