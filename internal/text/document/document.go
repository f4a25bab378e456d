// Package document turns the bytes of a file or page into text with structure:
// headings, paragraphs, list items and table rows.
//
// Read picks a format from the table in format.go, and that format's parser adds
// blocks to a builder. Each format's files are named for it.
package document

import (
	"strings"
	"time"
)

// Document is the content of a file or page.
type Document struct {
	Title string
	// Untitled says that Title is only the name of the file or the page.
	Untitled  bool
	Published time.Time // zero if the source does not say
	// Text is the whole content as plain text: valid UTF-8 with no NUL. It is
	// what Krawl stores, and quotes are cut from it.
	Text   string
	Blocks []Block
	// Feed is true if the blocks are the latest entries of a feed. An entry that
	// is missing from a later copy has then only scrolled off.
	Feed bool
	// NeedsScripts says that a part of the page is left empty for its scripts to draw.
	NeedsScripts bool
	// IsLongText says that a page which was read whole is one long text, so that its margins are its site's.
	IsLongText bool
	// Opaque says that the file's format cannot be read, so that its one block only gives its size and hash.
	Opaque bool
	Prompt Prompt
	// Unmatched are the selectors of the hint that select nothing, though another does.
	Unmatched []string
}

// Kind is the type of a block.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item // of a list
	Row  // of a table, written with its column names: "Plan: Pro; Price: $20"
	Code
	Entry   // of a feed: its title, then its text
	Control // a button, a field or a choice, with its state: "Add to cart (disabled)"
)

// Region is the part of a page that a block is in. Other formats have only Content.
type Region uint8

// The regions.
const (
	Content    Region = iota
	Margin            // a header, a footer, a banner or a sidebar
	Navigation        // a menu, a breadcrumb, a pager, a search box, a row of share buttons or a cookie prompt
	Advert            // a box that is marked as sponsored, or that recommends other things
	Metadata          // what a page says of itself to programs, such as JSON-LD
)

// Link is a link in a block.
type Link struct {
	Text string // what the visitor clicks
	URL  string // absolute, if the page's own URL is known, unless it is only a fragment
}

// Block is one unit of a document, in reading order.
type Block struct {
	Kind   Kind
	Region Region
	// Hidden says that the page does not show it, and gives no sign that a click will, as it does for a closed panel.
	Hidden bool
	// IsLink says that a paragraph or list item has no words outside links, like a line of a contents page.
	IsLink bool
	// Text is a substring of the document's Text. Except in Code it is one
	// line, however the source wrapped it.
	Text string
	// Section lists the headings above the block, outermost first.
	Section []string
	// Links are kept only when a page is read whole.
	Links []Link
	// Entry is set for a block of that kind.
	Entry *FeedEntry

	// cells are offsets into a Row's Text, which take a quarter of the memory of Cells.
	cells []cellSpan
}

// IsQuotable reports whether a block may be quoted as what its page says.
func (b Block) IsQuotable() bool {
	return !b.Hidden && b.Region != Navigation && b.Region != Advert
}

// FeedEntry is the metadata of an entry in a feed.
type FeedEntry struct {
	Title string
	ID    string    // its guid, or else its link
	Date  time.Time // zero if the feed does not say
}

// Cell is a value in a table.
type Cell struct {
	Column string // empty if the table has no header
	Value  string
}

// The separators in a Row's Text.
const (
	cellSeparator   = "; "
	columnSeparator = ": "
)

type cellSpan struct{ valueStart, end uint32 }

// Cells returns the cells of a Row that are not empty.
func (b Block) Cells() []Cell {
	var cells []Cell
	start := 0
	for _, span := range b.cells {
		column := strings.TrimSuffix(b.Text[start:span.valueStart], columnSeparator)
		cells = append(cells, Cell{Column: column, Value: b.Text[span.valueStart:span.end]})
		start = int(span.end) + len(cellSeparator)
	}
	return cells
}
