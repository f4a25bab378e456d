package document

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/text/lang"
)

const (
	// maxRowGap is the most from one row's baseline to the next, in font sizes.
	maxRowGap = 3.2
	// maxCellWords is the most words that a table's cells have on average. Columns of prose have more.
	maxCellWords = 4
)

// printedRow is all that a page has on one baseline, in whatever order it was drawn.
type printedRow struct {
	lines    []int // their indexes in the page
	pieces   []gridPiece
	baseline float64
	fontSize float64
}

// findTables replaces the lines of each table on a page with one that holds the table.
func findTables(page []pdfLine) []pdfLine {
	rows := printedRows(page)
	inTable := make([]bool, len(page))
	for start := 0; start < len(rows); {
		run := rows[start : start+tableLength(rows[start:])]
		start += max(len(run), 1)
		table := tableOf(run)
		if table == nil {
			continue
		}
		first := len(page)
		for _, row := range run {
			for _, i := range row.lines {
				inTable[i] = true
				first = min(first, i)
			}
		}
		inTable[first] = false
		page[first].table = table
		page[first].hyphenated = false
	}
	var kept []pdfLine
	for i, line := range page {
		if !inTable[i] {
			kept = append(kept, line)
		}
	}
	return kept
}

// printedRows returns a page's rows from the top down.
func printedRows(page []pdfLine) (rows []printedRow) {
	order := make([]int, len(page))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(page[b].baseline, page[a].baseline) })
	for _, i := range order {
		line := page[i]
		if len(rows) == 0 || rows[len(rows)-1].baseline-line.baseline > 0.3*line.fontSize {
			rows = append(rows, printedRow{baseline: line.baseline, fontSize: line.fontSize})
		}
		row := &rows[len(rows)-1]
		row.lines = append(row.lines, i)
		if line.pieces == nil {
			row.pieces = append(row.pieces, gridPiece{text: line.text, left: line.left, right: line.right})
		}
		row.pieces = append(row.pieces, line.pieces...)
	}
	for _, row := range rows {
		slices.SortStableFunc(row.pieces, func(a, b gridPiece) int { return cmp.Compare(a.left, b.left) })
	}
	return rows
}

// tableLength counts the first rows that could be one table: close together, and each in several pieces
// unless it is the rest of a cell above.
func tableLength(rows []printedRow) int {
	for i, row := range rows {
		if i > 0 && rows[i-1].baseline-row.baseline > maxRowGap*row.fontSize {
			return i
		}
		if len(row.pieces) < 2 && (i == 0 || !row.continues(rows[i-1])) {
			return i
		}
	}
	return len(rows)
}

// continues reports whether a row is only the wrapped ends of cells in the row above.
func (r printedRow) continues(above printedRow) bool {
	if above.baseline-r.baseline > 1.5*r.fontSize || len(r.pieces) >= len(above.pieces) {
		return false
	}
	return !slices.ContainsFunc(r.pieces, func(piece gridPiece) bool {
		column := onlyColumnOf(piece, above.pieces)
		return column < 0 || !unicode.IsLower(lang.FirstRune(piece.text)) ||
			math.Abs(piece.left-above.pieces[column].left) > r.fontSize
	})
}

// tableOf returns the cells of some rows, or nil if they are no table.
func tableOf(run []printedRow) [][]string {
	var lines [][]gridPiece
	var words, cells, figures int
	for i, row := range run {
		for _, piece := range row.pieces {
			cells++
			words += 1 + strings.Count(piece.text, " ")
			if numericCell.MatchString(piece.text) {
				figures++
			}
		}
		if i == 0 || !row.continues(run[i-1]) {
			lines = append(lines, slices.Clone(row.pieces))
			continue
		}
		above := lines[len(lines)-1]
		for _, piece := range row.pieces {
			if column := onlyColumnOf(piece, above); column >= 0 {
				above[column].text += " " + piece.text
			} else {
				return nil
			}
		}
	}
	if len(lines) < 2 || len(lines) < minTableLines && figures == 0 || words > maxCellWords*cells {
		return nil
	}
	if slices.ContainsFunc(lines, isListItem) {
		return nil
	}
	return placeInColumns(lines)
}

// isListItem matches a bullet or a number that stands apart from its text.
func isListItem(line []gridPiece) bool {
	return len(line) == 2 && len(line[0].text) <= len("99.") && pdfBullet.MatchString(line[0].text+" ")
}

// writePDFTable adds a table. Two columns of words are as often labels and values, so their first row names nothing.
func writePDFTable(b *builder, rows [][]string) {
	hasFigures := slices.ContainsFunc(rows, func(row []string) bool { return !isHeader(row) })
	isLabelled := slices.ContainsFunc(rows[0], func(cell string) bool { return strings.Contains(cell, ":") })
	if width, _ := usualWidth(rows); !isLabelled && (width > 2 || hasFigures) {
		addTable(b, rows)
		return
	}
	for _, row := range rows {
		if len(row) == 2 && strings.HasSuffix(row[0], ":") {
			b.addRow(appendCell(nil, row[0], row[1]))
		} else {
			b.addRow(gridCells(nil, row))
		}
	}
}
