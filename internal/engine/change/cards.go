package change

import (
	"slices"

	"krawl/internal/text/document"
)

// findCards gives a title to each bare value whose shape is repeated in its section. In
//
//	Border spade
//	$24
//	Garden fork
//	$18
//
// only the line before each price says whose it is.
func findCards(facts []*fact) {
	lines := make([]cardLine, len(facts))
	for i, f := range facts {
		lines[i] = f.cardLine()
	}
	findTitles(lines)
	for i, line := range lines {
		facts[i].shapeRepeated = line.shapeRepeated
		if line.titleOffset != 0 {
			facts[i].cardTitle = facts[i+int(line.titleOffset)]
		}
	}
}

// cardLine is as much of a fact as it takes to find cards. It is small, so that
// those of the largest page fit in memory.
type cardLine struct {
	pathHash    uint64
	contentHash uint64 // with its section
	shapeHash   uint64 // with its section

	isHeading, isItem  bool
	isText             bool // it is a whole paragraph or item, or the like
	isBareValue        bool // it has a value, no name and few other words
	isLoneValue        bool // it has a value, no name and at most one other word
	hasPrice, hasState bool
	isTitle            bool // a first guess, which findTitles corrects

	// These are set by findTitles.
	shapeRepeated bool
	isUnique      bool
	titleOffset   int8 // how many lines ahead its card's title is, or behind if negative
}

func (f *fact) cardLine() cardLine {
	line := cardLine{
		pathHash:    f.section.pathHash,
		contentHash: mix(f.section.pathHash, f.contentHash),
		shapeHash:   mix(f.section.pathHash, f.shapeHash),
		isHeading:   f.kind == document.Heading,
		isItem:      f.kind == document.Item,
	}
	isProse := f.kind != document.Row && f.kind != document.Code && !line.isHeading
	line.isText = isProse && f.isWholeBlock && len(f.tokens) > 0
	if !line.isText {
		return line
	}
	switch {
	case f.kind == document.Control:
		line.isBareValue = true
		line.isLoneValue = true
	case f.isUnnamedValue():
		line.isLoneValue = f.isValueWithin(1)
		line.isBareValue = f.cardTitle == nil && (line.isLoneValue || !f.endsWithStop())
	case f.kind == document.Paragraph || line.isItem:
		line.isTitle = isShortLine(f.tokens) && !f.endsWithStop()
	}
	line.hasPrice = slices.ContainsFunc(f.tokens, token.hasCurrency)
	line.hasState = slices.ContainsFunc(f.tokens, token.isState)
	return line
}

func (l cardLine) needsTitle() bool { return l.shapeRepeated && l.isBareValue && !l.isTitle }

// couldBeTitle reports whether a line that does not look like a title might be one.
func (l cardLine) couldBeTitle() bool {
	isPriceOrState := l.isBareValue && (l.hasPrice || l.hasState)
	return l.isUnique && l.isText && !l.isTitle && !isPriceOrState
}

// isSameField reports whether two lines can be the same field of their cards.
func (l cardLine) isSameField(other cardLine) bool {
	return l.shapeHash == other.shapeHash && l.hasPrice == other.hasPrice && l.hasState == other.hasState
}
