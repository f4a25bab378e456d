package document

import (
	"slices"
	"strings"
)

// spanColumns is how many of a table's first columns honour spans, which keeps
// the work on a row in proportion to its size in the source.
const spanColumns = 64

// tableCell is a cell of an HTML or Markdown table, as its source wrote it.
type tableCell struct {
	text             string
	header           bool
	colspan, rowspan int    // 0 counts as 1
	links            []Link // of its whole row, if it is the first
}

// writeTable adds a Row for each row of values, named by the header rows above it.
func writeTable(b *builder, rows [][]tableCell) {
	var (
		layout        grid
		columns       []string
		unusedHeaders [][]tableCell // header rows with no values below them yet
	)
	for _, row := range rows {
		if b.full() {
			return
		}
		slots := layout.place(row)
		filled := filledCells(slots)
		if len(filled) == 0 {
			continue
		}
		isOneWideCell := len(row) == 1 && row[0].colspan > 1 && len(filled) == 1
		// Among the values, a lone header cell names a row whose values are all blank.
		isBlankRow := columns != nil && unusedHeaders == nil && len(filled) == 1
		switch {
		case isOneWideCell && len(slots) >= len(columns): // a title across the table
			b.add(Paragraph, filled[0].text)
		case isBlankRow || slices.ContainsFunc(filled, isValue):
			if len(row) > 0 {
				b.links = row[0].links
			}
			b.addRow(namedCells(columns, slots))
			unusedHeaders = nil
		default:
			if unusedHeaders == nil {
				columns = nil // a new header replaces the last
			}
			columns = extendColumnNames(columns, slots)
			unusedHeaders = append(unusedHeaders, row)
		}
	}
	for _, row := range unusedHeaders {
		b.addRow(unnamedCells(row))
	}
}

func isValue(cell *tableCell) bool { return !cell.header }

func isEmptySlot(cell *tableCell) bool { return cell == nil || cell.text == "" }

// filledCells returns the cells that have text, each once however many columns it spans.
func filledCells(slots []*tableCell) []*tableCell {
	return slices.Compact(slices.DeleteFunc(slices.Clone(slots), isEmptySlot))
}

// extendColumnNames adds a header row to the names so far: "Price" over "Monthly" is "Price Monthly".
func extendColumnNames(columns []string, slots []*tableCell) []string {
	for i, cell := range slots {
		if i == len(columns) {
			columns = append(columns, "")
		}
		if cell == nil || len(columns[i]) > maxLabel {
			continue
		}
		name := truncateLabel(cell.text)
		if name != columns[i] && !strings.HasSuffix(columns[i], " "+name) {
			columns[i] = strings.TrimSpace(columns[i] + " " + name)
		}
	}
	return columns
}

func namedCells(columns []string, slots []*tableCell) []Cell {
	filled := filledCells(slots)
	isKeyAndValue := len(filled) == 2 && filled[0].header && len(filled[0].text) <= maxLabel
	if columns == nil && isKeyAndValue {
		return []Cell{{Column: filled[0].text, Value: filled[1].text}}
	}
	var cells []Cell
	for i, slot := range slots {
		if isEmptySlot(slot) {
			continue
		}
		cell := Cell{Value: slot.text}
		if i < len(columns) {
			cell.Column = columns[i]
		}
		// A cell that spans columns is repeated only under another name.
		isRepeat := i > 0 && slots[i-1] == slot && cells[len(cells)-1].Column == cell.Column
		if !isRepeat {
			cells = append(cells, cell)
		}
	}
	return cells
}

func unnamedCells(row []tableCell) []Cell {
	var cells []Cell
	for _, cell := range row {
		cells = appendCell(cells, "", cell.text)
	}
	return cells
}

// grid lays rows out in columns, and remembers the cells that reach down into later rows.
type grid struct {
	above    [spanColumns]*tableCell
	rowsLeft [spanColumns]int // that the cell above has yet to cover
}

// place returns the cell in each column of the next row; nil is a gap.
func (g *grid) place(row []tableCell) []*tableCell {
	slots := make([]*tableCell, 0, len(row))
	for i := range row {
		slots = g.appendFromAbove(slots)
		cell := &row[i]
		width := max(1, min(cell.colspan, spanColumns-len(slots)))
		for range width {
			if column := len(slots); column < spanColumns {
				g.above[column] = cell
				g.rowsLeft[column] = cell.rowspan - 1
			}
			slots = append(slots, cell)
		}
	}
	// Cells from above may also reach into columns beyond the row's own.
	for column := len(slots); column < spanColumns; column++ {
		if g.rowsLeft[column] > 0 && column >= len(slots) {
			gaps := make([]*tableCell, column-len(slots))
			slots = g.appendFromAbove(append(slots, gaps...))
		}
	}
	return slots
}

// appendFromAbove appends the cells of earlier rows that cover the next columns.
func (g *grid) appendFromAbove(slots []*tableCell) []*tableCell {
	for column := len(slots); column < spanColumns && g.rowsLeft[column] > 0; column++ {
		g.rowsLeft[column]--
		slots = append(slots, g.above[column])
	}
	return slots
}
