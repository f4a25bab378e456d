package change

import (
	"slices"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// fact is a sentence, a heading, a row or a line of code, with its position in its document.
type fact struct {
	text   string
	tokens []token
	kind   document.Kind
	cells  []document.Cell // of a row
	rowKey rowKey
	region document.Region
	hidden bool
	links  []document.Link
	// noise says why some of its words are not among its tokens, if any are not.
	noise Reason

	index         int // among the facts of its document
	section       section
	headings      []string
	cardTitle     *fact // the line that names what a bare value such as "$20" belongs to
	isWholeBlock  bool
	shapeRepeated bool // another fact in its section has its shapeHash

	symbolsHash uint64 // of its operators, which are no tokens
	contentHash uint64 // what it says, apart from typography and noise
	shapeHash   uint64 // the same without its values, so "Pro costs $5" and "Pro costs $9" share it

	partner     *fact    // its version in the other document
	joinedFrom  []*fact  // the sentences that it was joined from, if it was
	cachedStems []uint64 // see stems
}

// section is the headings above a fact.
type section struct {
	pathHash    uint64 // of all of them
	headingHash uint64 // of the nearest
	heading     string
}

// subsectionHash is the pathHash of the facts under a heading.
func (f *fact) subsectionHash() uint64 { return mix(f.section.pathHash, f.contentHash) }

// locationKey is a hash of a fact's section and its card.
func (f *fact) locationKey() uint64 {
	if f.cardTitle == nil {
		return f.section.pathHash
	}
	return mix(f.section.pathHash, f.cardTitle.contentHash)
}

// label is the title of a fact's card, or else its heading.
func (f *fact) label() string {
	if f.cardTitle != nil {
		return f.cardTitle.text
	}
	return f.section.heading
}

// exactHash is the same for facts that a visitor could not tell apart.
func (f *fact) exactHash() uint64 {
	h := mix(hash(f.text), f.contentHash)
	for _, link := range f.links {
		h = mix(h, hash(link.URL))
	}
	return h
}

func (f *fact) isOutsideText() bool {
	return f.region != document.Content || f.hidden || f.kind == document.Control
}

// regionReason says why a difference in a fact's region is set aside, if it is. A price or a state in a menu is not.
func (f *fact) regionReason() Reason {
	isNews := func(t token) bool {
		return t.isPrice() || t.isState() && t.Word != "open" && (len(f.links) == 0 || len(f.tokens) > 3)
	}
	isCopyright := f.region == document.Margin && hasWord(f.tokens, "©") && !hasValue(f.tokens)
	switch {
	case f.region == document.Advert:
		return Advert
	case f.region == document.Navigation && !slices.ContainsFunc(f.tokens, isNews), isCopyright:
		return Navigation
	}
	return ""
}

// isEdited reports whether a fact has a partner that reads differently.
func (f *fact) isEdited() bool { return f.partner != nil && f.partner.contentHash != f.contentHash }

// isUnchanged reports whether a fact has a partner that reads the same.
func (f *fact) isUnchanged() bool { return f.partner != nil && f.partner.contentHash == f.contentHash }

// stems returns the distinct stem hashes of a fact's tokens, sorted, without its fillers.
func (f *fact) stems() []uint64 {
	if f.cachedStems == nil {
		stems := make([]uint64, 0, len(f.tokens))
		for _, t := range f.tokens {
			if t.isContent() {
				stems = append(stems, t.stemHash)
			}
		}
		slices.Sort(stems)
		f.cachedStems = slices.Compact(stems)
	}
	return f.cachedStems
}

func (f *fact) hasStem(stemHash uint64) bool {
	_, found := slices.BinarySearch(f.stems(), stemHash)
	return found
}

// textOf returns the text of a run of tokens.
func (f *fact) textOf(s span) string {
	if s.isEmpty() {
		return ""
	}
	return f.text[f.tokens[s.start].start:f.tokens[s.end-1].end]
}

// quote returns the sentence that holds tokens[i], as its document has it.
func (f *fact) quote(i int) string {
	for n, part := range f.joinedFrom {
		if i < len(part.tokens) || n == len(f.joinedFrom)-1 {
			return part.text
		}
		i -= len(part.tokens)
	}
	return f.text
}

func (f *fact) endsWithStop() bool {
	return strings.HasSuffix(f.text, ".") || strings.HasSuffix(f.text, "。")
}

func (f *fact) endsWithColon() bool { return strings.HasSuffix(f.text, ":") }

// isValueWithin reports whether a fact has a value and at most so many other words.
func (f *fact) isValueWithin(maxWords int) bool {
	var words, values int
	for i, t := range f.tokens {
		switch {
		case isVariable(f.tokens, i):
			values++
		case t.isContent():
			words++
		}
	}
	return values > 0 && words <= maxWords && f.kind != document.Heading
}

// isMostlyValue reports whether a fact is little more than a value.
func (f *fact) isMostlyValue() bool { return f.isValueWithin(4) }

// isUnnamedValue reports whether a fact is mostly a value and does not say of what, as "From $20" does not.
func (f *fact) isUnnamedValue() bool { return f.isMostlyValue() && !f.hasName() }

// hasName reports whether a fact holds a name, such as "Pixel 9".
func (f *fact) hasName() bool {
	for i, t := range f.tokens {
		next := at(f.tokens, i+1)
		isModel := t.isCapitalisedWord() && next.isPlainNumber() && next.mark == 0
		if isModel || t.isName() && !t.hasRole() {
			return true
		}
	}
	return false
}

// subjectlessStarts are the first words of a sentence that leaves its subject to its heading.
var subjectlessStarts = lang.Set(`includes supports comes requires costs ships offers available no not`)

// maxDependentTokens is the length of the longest sentence or item that takes its subject from its location.
const maxDependentTokens = 8

// needsContext reports whether a fact takes its subject from its location.
func (f *fact) needsContext() bool {
	isShort := len(f.tokens) <= maxDependentTokens
	switch {
	case f.kind == document.Paragraph && f.endsWithStop():
		return f.isValueWithin(0) || isShort && subjectlessStarts[at(f.tokens, 0).Word]
	case f.kind == document.Row, f.kind == document.Control, f.kind == document.Item && isShort:
		return true
	}
	return f.isUnnamedValue()
}

// isCaption reports whether a line can be the label of the next.
func (f *fact) isCaption() bool {
	if len(f.tokens) == 0 {
		return false
	}
	isFragment := len(f.tokens) <= 6 && !f.endsWithStop() && f.kind != document.Row
	return isFragment || f.kind == document.Heading || f.endsWithColon()
}
