package document

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxPlainCell is the most text, in bytes, in a cell of a table that has no header. A
// larger cell is a column of the page's layout, not a value.
const maxPlainCell = 400

// rowsOf returns a table's own rows. The parser puts each in a <thead>, <tbody> or <tfoot>.
func rowsOf(table *html.Node) []*html.Node {
	var rows []*html.Node
	for group := range table.ChildNodes() {
		for row := range group.ChildNodes() {
			if row.DataAtom == atom.Tr {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func isCell(n *html.Node) bool { return hasTag(n, atom.Td, atom.Th) }

func isHeaderCell(cell *html.Node) bool {
	row := cell.Parent
	return cell.DataAtom == atom.Th || row.Parent.DataAtom == atom.Thead
}

// isDataTable reports whether a table holds values, and does not just lay out a page.
func isDataTable(table *html.Node) bool {
	if role := attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	rows := rowsOf(table)
	width := 0
	hasHeader := false
	for _, row := range rows {
		cells := 0
		for n := range row.ChildNodes() {
			if isCell(n) {
				cells++
				hasHeader = hasHeader || isHeaderCell(n)
			}
		}
		width = max(width, cells)
	}
	if hasHeader {
		return width > 1 || !hasStructure(table)
	}
	if width < 2 || len(rows) < 2 || hasStructure(table) {
		return false
	}
	for n := range table.Descendants() {
		if isCell(n) && visibleBytes(textOf(n)) > maxPlainCell {
			return false
		}
	}
	return true
}

func (w *blockWriter) writeTable(table *html.Node) {
	for child := range table.ChildNodes() {
		if child.DataAtom == atom.Caption {
			w.b.add(Paragraph, textOf(child))
		}
	}
	var rows [][]tableCell
	nodes := rowsOf(table)
	groupEnd := 0 // the index after the last row of the current row group
	for i, row := range nodes {
		for groupEnd < len(nodes) && nodes[groupEnd].Parent == row.Parent {
			groupEnd++
		}
		cells := cellsOf(row, groupEnd-i)
		if len(cells) > 0 && w.hint.Whole {
			cells[0].links = w.linksIn(row)
		}
		rows = append(rows, cells)
	}
	if len(rows) > 1 && isBoldRow(nodes[0]) && !isBoldRow(nodes[1]) {
		for i := range rows[0] {
			rows[0][i].header = true
		}
	}
	writeTable(w.b, rows)
}

// cellsOf returns the cells of a row. rowsLeft counts it and the later rows of its group, which no span may pass.
func cellsOf(row *html.Node, rowsLeft int) []tableCell {
	var cells []tableCell
	for n := range row.ChildNodes() {
		if !isCell(n) {
			continue
		}
		rowspan := spanOf(n, "rowspan")
		if rowspan == 0 || rowspan > rowsLeft { // 0 means the rest of the group
			rowspan = rowsLeft
		}
		cells = append(cells, tableCell{
			text:    cellText(n),
			header:  isHeaderCell(n),
			colspan: spanOf(n, "colspan"),
			rowspan: rowspan,
		})
	}
	return cells
}

func spanOf(cell *html.Node, key string) int {
	span, err := strconv.Atoi(strings.TrimSpace(attr(cell, key)))
	if err != nil || span < 0 {
		return 1
	}
	return span
}

// cellText returns a cell's text, or else the name of its icon, such as the tick in a table of features.
func cellText(cell *html.Node) string {
	if text := oneLine(textOf(cell)); text != "" {
		return text
	}
	if name := accessibleName(cell); name != "" {
		return name
	}
	for n := range cell.Descendants() {
		if name := accessibleName(n); name != "" {
			return name
		}
	}
	return ""
}

func accessibleName(n *html.Node) string {
	return oneLine(attr(n, "alt") + " " + attr(n, "aria-label"))
}

// isBoldRow recognises a header that is written without <th>: all the text below n is bold.
func isBoldRow(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if hasTag(child, atom.B, atom.Strong) {
			continue
		}
		if isVisibleText(child) || !isBoldRow(child) {
			return false
		}
	}
	return true
}
