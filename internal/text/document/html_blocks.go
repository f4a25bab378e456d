package document

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// writeBlocks adds all the text below root. The caller has removed what is not wanted.
func writeBlocks(b *builder, root *html.Node) {
	w := blockWriter{b: b}
	w.writeChildren(root)
	w.flush()
}

// blockWriter gathers inline text into blocks.
type blockWriter struct {
	b          *builder
	kind       Kind            // Paragraph or Item
	pending    strings.Builder // inline text that is not yet a block
	words      wordPlaces      // of pending
	inLink     bool
	breaks     []int // the offset in pending of each <br>
	afterBreak bool  // a <br> has come since the last text
}

// flush ends the current block.
func (w *blockWriter) flush() {
	text := w.pending.String()
	entries := splitEntries(text, w.breaks)
	if entries == nil {
		w.b.addProse(w.kind, text, w.words)
	}
	for _, entry := range entries {
		w.b.addProse(w.kind, entry, w.words)
	}
	w.pending.Reset()
	w.words = wordPlaces{}
	w.breaks = w.breaks[:0]
	w.afterBreak = false
}

func (w *blockWriter) writeChildren(n *html.Node) {
	var cards []card
	for child := range n.ChildNodes() {
		if isBlock(child.DataAtom) {
			w.flush()
		}
		start := len(w.b.blocks)
		w.writeNode(child)
		if c, ok := findCard(w.b.blocks, start); ok {
			cards = append(cards, c)
		}
	}
	if len(cards) > 1 {
		for _, c := range cards {
			c.moveNameFirst(w.b.blocks)
		}
	}
}

func (w *blockWriter) writeNode(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.pending.WriteString(n.Data)
		w.words.note(n.Data, w.inLink)
		w.afterBreak = w.afterBreak && isBlank(n.Data)
	case n.DataAtom == atom.Br && w.afterBreak: // two in a row end a paragraph
		w.flush()
	case n.DataAtom == atom.Br:
		w.breaks = append(w.breaks, w.pending.Len())
		w.pending.WriteByte('\n')
		w.afterBreak = true
	case isBlock(n.DataAtom):
		w.writeBlock(n)
	case isHyperlink(n) && !w.inLink:
		w.inLink = true
		w.writeChildren(n)
		w.inLink = false
	default:
		w.pending.WriteString(exponentMark(n, w.pending.String()))
		w.writeChildren(n)
	}
}

func (w *blockWriter) writeBlock(n *html.Node) {
	level := headingLevel(n.DataAtom)
	switch {
	case level > 0 && !isUnclosedHeading(n):
		w.b.addHeading(level, textOf(n))
	case n.DataAtom == atom.Pre:
		w.b.add(Code, strings.Map(printable, textOf(n)))
	case n.DataAtom == atom.Table && isDataTable(n):
		writeHTMLTable(w.b, n)
	case n.DataAtom == atom.Dl:
		w.writeDefinitions(n)
	case n.DataAtom == atom.Li:
		w.writeContainer(n, Item)
	default:
		w.writeContainer(n, w.kind)
	}
}

// writeContainer adds the text of n as blocks of the given kind.
func (w *blockWriter) writeContainer(n *html.Node, kind Kind) {
	outer := w.kind
	w.kind = kind
	w.writeChildren(n)
	w.flush()
	w.kind = outer
}

// isUnclosedHeading recognises a heading that holds the paragraphs, lists or tables that should follow it.
func isUnclosedHeading(heading *html.Node) bool {
	for child := range heading.ChildNodes() {
		if child.PrevSibling != nil && hasTag(child, atom.P, atom.Ul, atom.Table) {
			return true
		}
	}
	return false
}

// writeDefinitions adds a list of short terms and values as rows, so that a value is never quoted without its term.
func (w *blockWriter) writeDefinitions(list *html.Node) {
	cells, ok := definitionCells(list)
	if !ok {
		w.writeContainer(list, w.kind)
		return
	}
	for _, cell := range cells {
		w.b.addRow([]Cell{cell})
	}
}

// definitionCells returns a cell for each value of a <dl>. It fails unless all
// terms and values are short, and each term has a value.
func definitionCells(list *html.Node) ([]Cell, bool) {
	var (
		cells      []Cell
		term       string
		needsValue bool
	)
	for _, part := range definitionParts(list) {
		if part.Type == html.TextNode && isBlank(part.Data) {
			continue
		}
		if !hasTag(part, atom.Dt, atom.Dd) || hasStructure(part) {
			return nil, false
		}
		text := oneLine(textOf(part))
		if text == "" || len(text) > maxLabel {
			return nil, false
		}
		switch {
		case part.DataAtom == atom.Dd:
			cells = append(cells, Cell{Column: term, Value: text})
			needsValue = false
		case needsValue:
			return nil, false
		default:
			term = text
			needsValue = true
		}
	}
	return cells, !needsValue
}

// definitionParts returns the children of a <dl>, looking through each <div> that groups them.
func definitionParts(list *html.Node) []*html.Node {
	var parts []*html.Node
	for child := range list.ChildNodes() {
		if child.DataAtom == atom.Div {
			parts = slices.AppendSeq(parts, child.ChildNodes())
		} else {
			parts = append(parts, child)
		}
	}
	return parts
}
