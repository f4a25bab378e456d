package document

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"krawl/internal/text/lang"
)

// builder gathers the blocks of one document, whatever its format. Once a limit
// is passed it ignores further blocks, and document fails.
type builder struct {
	unmatched []string
	// A parser sets these if its format has them.
	title     string
	published time.Time
	feed      bool
	// noTitleHeading keeps the first heading from serving as the title, since it names only a part.
	noTitleHeading bool
	// hasOwnHeadings says that the format has headings, besides the titles of its tables.
	hasOwnHeadings bool

	prompt       Prompt
	isLongText   bool
	needsScripts bool
	opaque       bool

	// whole keeps the blocks that research has no use for, and the links.
	whole bool
	// Each block is labelled with these. The links are those of the next block alone.
	region Region
	hidden bool
	links  []Link

	blocks  []Block
	outline outline
	// The totals that have limits.
	size, cells, sentences int
	rowBuffer              []byte
}

func (b *builder) full() bool {
	tooManyParts := len(b.blocks) > maxParts || b.cells > maxCells || b.sentences > maxSentences
	return tooManyParts || b.size > maxText
}

// add adds a block of text, unless it is blank.
func (b *builder) add(kind Kind, text string) {
	if kind == Code {
		text = strings.TrimRightFunc(strings.TrimLeft(text, "\n"), unicode.IsSpace)
	} else {
		text = oneLine(text)
	}
	b.addBlock(Block{Kind: kind, Text: text})
}

// addProse adds a paragraph or list item, unless it is blank.
func (b *builder) addProse(kind Kind, text string, words wordPlaces) {
	b.addBlock(Block{Kind: kind, Text: oneLine(text), IsLink: words.inLinks && !words.outsideLinks})
}

// addHeading starts a section. Level 1 is the outermost.
func (b *builder) addHeading(level int, text string) {
	text = oneLine(text)
	if text == "" {
		return
	}
	b.outline.close(level)
	b.addBlock(Block{Kind: Heading, Text: text})
	b.outline.open(level, text)
}

// addRow adds a table row. Each cell must be one line and not empty, as appendCell makes it.
func (b *builder) addRow(cells []Cell) {
	if b.full() {
		return
	}
	text := b.rowBuffer[:0]
	spans := make([]cellSpan, 0, len(cells))
	for i, cell := range cells {
		if i > 0 {
			text = append(text, cellSeparator...)
		}
		if cell.Column != "" {
			text = append(text, strings.TrimSuffix(cell.Column, ":")...)
			text = append(text, columnSeparator...)
		}
		valueStart := len(text)
		text = append(text, cell.Value...)
		spans = append(spans, cellSpan{valueStart: uint32(valueStart), end: uint32(len(text))})
		if len(text) > maxText {
			break
		}
	}
	b.rowBuffer = text
	b.addBlock(Block{Kind: Row, Text: string(text), cells: spans})
}

// appendCell appends a cell in the form that addRow needs, unless its value is blank.
func appendCell(cells []Cell, column, value string) []Cell {
	value = oneLine(value)
	if value == "" {
		return cells
	}
	return append(cells, Cell{Column: truncateLabel(oneLine(column)), Value: value})
}

// addBlock adds a block whose text is already clean.
func (b *builder) addBlock(block Block) {
	block.Region = max(block.Region, b.region)
	block.Hidden = block.Hidden || b.hidden
	if b.whole && block.Links == nil {
		block.Links = b.links
	}
	b.links = nil
	if block.Text == "" || b.full() || !b.whole && !block.IsQuotable() {
		return
	}
	if block.Section == nil {
		block.Section = b.outline.headings
	}
	b.blocks = append(b.blocks, block)
	b.size += len(block.Text) + len("\n\n")
	b.cells += len(block.cells)
	b.sentences += lang.Stops(block.Text)
}

// addDocument adds the blocks of another document, under the current headings.
func (b *builder) addDocument(doc *Document) {
	for _, block := range doc.Blocks {
		block.Section = slices.Concat(b.outline.headings, block.Section)
		if block.Kind == Entry {
			block.Kind = Paragraph
			block.Entry = nil
		}
		b.addBlock(block)
	}
}

// document returns the finished Document. name is its title if it has no other.
func (b *builder) document(name string) (*Document, error) {
	if b.full() {
		return nil, errTooLong
	}
	if len(b.blocks) == 0 {
		return nil, ErrEmpty
	}
	text := b.joinBlocks()
	title := b.chooseTitle()
	return &Document{
		Title:        strings.Clone(truncateLabel(cmp.Or(title, oneLine(name)))), // it may outlive the text
		Unmatched:    b.unmatched,
		Untitled:     title == "",
		Published:    b.published,
		Text:         text,
		Blocks:       b.blocks,
		Feed:         b.feed,
		NeedsScripts: b.needsScripts,
		Prompt:       b.prompt,
		IsLongText:   b.isLongText,
		Opaque:       b.opaque,
	}, nil
}

// joinBlocks returns the whole text, and makes each block's Text a substring of it.
func (b *builder) joinBlocks() string {
	var text strings.Builder
	text.Grow(b.size)
	for i, block := range b.blocks {
		if i > 0 {
			text.WriteString(blockSeparator(b.blocks[i-1].Kind, block.Kind))
		}
		start := text.Len()
		text.WriteString(block.Text)
		b.blocks[i].Text = text.String()[start:]
	}
	return text.String()
}

// blockSeparator puts a blank line between blocks, except within a list or table.
func blockSeparator(before, after Kind) string {
	if before == after && (after == Item || after == Row) {
		return "\n"
	}
	return "\n\n"
}

func (b *builder) chooseTitle() string {
	if title := oneLine(b.title); title != "" {
		return title
	}
	first := slices.IndexFunc(b.blocks, func(block Block) bool { return isHeading(block) && block.Region == Content })
	if first >= 0 && !b.noTitleHeading {
		return b.blocks[first].Text
	}
	return ""
}

func isHeading(block Block) bool { return block.Kind == Heading }

// outline tracks the headings above the next block.
type outline struct {
	headings []string // shared by blocks, so never changed in place
	levels   []int    // of headings, ascending; never changed in place either

	firstLevel        int  // of the document's first heading
	firstLevelRepeats bool // a later heading has that level too
}

// close ends the open sections of this level and deeper.
func (o *outline) close(level int) {
	kept, _ := slices.BinarySearch(o.levels, level)
	o.headings = slices.Clip(o.headings[:kept])
	o.levels = slices.Clip(o.levels[:kept])
}

func (o *outline) open(level int, heading string) {
	o.headings = slices.Clip(append(o.headings, truncateLabel(heading)))
	o.levels = slices.Clip(append(o.levels, level))
	switch o.firstLevel {
	case 0:
		o.firstLevel = level
	case level:
		o.firstLevelRepeats = true
	}
}
