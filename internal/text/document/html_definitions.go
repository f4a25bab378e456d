package document

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// writeDefinitions adds a list of short terms and values as rows, so that a value is never quoted without its term.
func (w *blockWriter) writeDefinitions(list *html.Node) {
	cells, ok := definitionCells(list)
	for d := range list.Descendants() {
		ok = ok && !w.layout.hidden[d]
	}
	if !ok {
		w.writeContainer(list, w.kind)
		return
	}
	w.label("", w.linksIn(list), wordPlaces{})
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
	for _, n := range definitionParts(list) {
		if n.Type == html.TextNode && isBlank(n.Data) {
			continue
		}
		if !hasTag(n, atom.Dt, atom.Dd) || hasStructure(n) {
			return nil, false
		}
		text := oneLine(textOf(n))
		if text == "" || len(text) > maxLabel {
			return nil, false
		}
		switch {
		case n.DataAtom == atom.Dd:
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
