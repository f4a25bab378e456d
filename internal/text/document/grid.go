package document

import (
	"regexp"
	"slices"
	"strings"
)

// addGrid adds rows of cells that nothing marks as a header or a title, as a CSV file or a sheet has
// them. Each cell is one line, and no row ends in an empty one. An empty row may separate two tables.
// A value gets the name of its column only where the rows show that name: a wrong one is worse than none.
func addGrid(b *builder, rows [][]string) {
	b.blocks = slices.Grow(b.blocks, len(rows))
	for _, table := range splitTables(rows) {
		start := tableStart(table)
		writeNotes(b, table[:start])
		columns, values := cutHeader(table[start:])
		for i, row := range values {
			values[i] = nil // lets the row be collected
			b.addRow(gridCells(columns, row))
		}
	}
}

// splitTables cuts rows before each title or header of another table. It drops the empty rows.
func splitTables(rows [][]string) (tables [][][]string) {
	var table [][]string
	header := -1 // the index in table of its first row with several cells
	for i, row := range rows {
		if len(row) == 0 {
			continue
		}
		afterGap := i > 0 && len(rows[i-1]) == 0
		if header >= 0 && len(table) > header+1 && startsTable(table[header], table[len(table)-1], rows[i:], afterGap) {
			tables = append(tables, table)
			table = nil
			header = -1
		}
		if header < 0 && len(row) > 1 {
			header = len(table)
		}
		table = append(table, row)
	}
	if len(table) > 0 {
		tables = append(tables, table)
	}
	return tables
}

// startsTable reports whether the first of some rows starts a table, after one with this header and last row.
func startsTable(header, last []string, rows [][]string, afterGap bool) bool {
	row := rows[0]
	if slices.Equal(row, header) { // files that were joined end to end
		return true
	}
	if len(rows) < 2 || len(rows[1]) < 2 {
		return false
	}
	next := rows[1]
	switch {
	case len(row) == 1: // a title
		return afterGap && isHeader(next)
	case afterGap && len(row) > len(header):
		return true
	case !isHeader(row) || !isHeader(header):
		return afterGap && isHeader(row) && !isHeader(next)
	case afterGap:
		return !isHeader(next) || len(row) != len(last) && len(row) == len(next)
	}
	// With no gap it may be a row of words, such as "Enterprise, On request".
	sharesName := row[0] != "" && row[0] == header[0] && row[0] != last[0]
	isStyledAsHeader := isLowerCase(row) && isLowerCase(header) && !isLowerCase(last[:1]) && !isLowerCase(next[:1])
	return !isHeader(last) && !isHeader(next) && (sharesName || isStyledAsHeader || len(row) > len(header))
}

func isLowerCase(row []string) bool {
	return !slices.ContainsFunc(row, func(cell string) bool { return cell != strings.ToLower(cell) })
}

// writeNotes adds the title and notes above a table.
func writeNotes(b *builder, rows [][]string) {
	for i, row := range rows {
		line := strings.Join(row, " ")
		if i == 0 && isTitle(line) {
			b.addHeading(b.tableTitleLevel(), line)
		} else {
			b.add(Paragraph, line)
		}
	}
}

// tableTitleLevel puts a table's title under any heading that its format gave.
func (b *builder) tableTitleLevel() int {
	const belowAll = 1000
	if b.hasOwnHeadings {
		return belowAll
	}
	return 1
}

func gridCells(columns, row []string) []Cell {
	cells := make([]Cell, 0, len(row))
	for i, value := range row {
		if value == "" {
			continue
		}
		cell := Cell{Value: value}
		if i < len(columns) {
			cell.Column = columns[i]
		}
		cells = append(cells, cell)
	}
	return cells
}

// tableStart returns the index of the table's first row. The title and notes above it are narrower than it.
func tableStart(rows [][]string) int {
	width, _ := usualWidth(rows)
	first := firstRowOfWidth(rows, width)
	if first == 0 || len(rows[first-1]) < 2 || !isHeader(rows[first-1]) {
		return first
	}
	// The row above is a header whose last columns have no name, or names groups of columns.
	if !isHeader(rows[first]) || hasColumnGroups(rows[first-1:]) {
		return first - 1
	}
	return first
}

// hasColumnGroups recognises a header of two rows: the first has gaps or repeats, and names groups of columns.
func hasColumnGroups(rows [][]string) bool {
	if len(rows) < 3 || !isHeader(rows[0]) || !isHeader(rows[1]) || isHeader(rows[2]) {
		return false
	}
	top := rows[0]
	hasRepeat := len(slices.Compact(slices.Clone(top))) < len(top)
	hasEmptyCorner := top[0] == "" || rows[1][0] == "" // unlike a note such as "Source, Acme"
	return hasRepeat || slices.Contains(top[1:], "") || len(top) < len(rows[1]) && hasEmptyCorner
}

// joinColumnGroups names each column by its group and itself. A group reaches up to the next.
func joinColumnGroups(groups, names []string) []string {
	columns := make([]string, max(len(groups), len(names)))
	copy(columns, names)
	group := ""
	for i := range columns {
		if i < len(groups) && groups[i] != "" {
			group = groups[i]
		}
		columns[i] = strings.TrimSpace(group + " " + columns[i])
		if i == 0 { // it names the rows, and no group of values
			group = ""
		}
	}
	return columns
}

// cutHeader splits a table into its column names, with their units, and its rows of values.
func cutHeader(rows [][]string) (columns []string, values [][]string) {
	switch {
	case len(rows) > 2 && isHeader(rows[0]) && isUnitsRow(rows[1], rows[2]) && hasNameForEach(rows[0], rows[1]):
		columns, values = withUnits(rows[0], rows[1]), rows[2:]
	case hasColumnGroups(rows):
		columns, values = joinColumnGroups(rows[0], rows[1]), rows[2:]
	case len(rows) > 1 && isHeader(rows[0]) && !isLikeItsColumns(rows):
		columns, values = rows[0], rows[1:]
	default:
		return nil, rows
	}
	columns = alignWithRowNames(slices.Clone(columns), values)
	for i := range columns {
		columns[i] = truncateLabel(columns[i])
	}
	return columns, values
}

// hasNameForEach tells units from the lower row of a header, whose upper row has gaps or repeats.
func hasNameForEach(names, units []string) bool {
	return len(units) <= len(names) && len(slices.Compact(slices.Clone(names))) == len(names)
}

func withUnits(names, units []string) []string {
	columns := slices.Clone(names)
	for i, unit := range units {
		if i < len(columns) && unit != "" && unit != "-" {
			columns[i] = strings.TrimSpace(columns[i] + " (" + unit + ")")
		}
	}
	return columns
}

// alignWithRowNames handles a header that is one name short. R leaves out the first column's, if that
// numbers the rows. Otherwise nothing says which name is missing, so none is used.
func alignWithRowNames(columns []string, values [][]string) []string {
	if width, _ := usualWidth(values); width != len(columns)+1 || columns[0] == "" {
		return columns
	}
	for _, row := range values {
		if strings.Trim(row[0], "0123456789") != "" {
			return nil
		}
	}
	return slices.Insert(columns, 0, "")
}

// maxUnit is the most bytes in the name of a unit.
const maxUnit = 12

var (
	numericCell = regexp.MustCompile(`^[-+(]?\p{Sc}? ?\d[\d.,:/' -]*[%)\p{Sc}]?$`)
	yearOrMonth = regexp.MustCompile(`^(1[89]|2[01])\d\d([-/]\d\d)?$`)
	// typedCell matches a value that is no number, and yet no name: an amount, an address or a truth value.
	typedCell = regexp.MustCompile(`^\p{Sc}?\d[\d.,]* ?[\pL/]{1,9}$|@|://|^(?i:true|false|yes|no)$`)
)

// isHeader reports whether a row has no number but years and months, which may name a column.
func isHeader(row []string) bool {
	for _, cell := range row {
		if numericCell.MatchString(cell) && !yearOrMonth.MatchString(cell) {
			return false
		}
	}
	return true
}

// isLikeItsColumns reports whether the first row is one of values after all: one of its cells comes
// again in its column, or is a year, an amount or an address as the cell below it is.
func isLikeItsColumns(rows [][]string) bool {
	const sampleRows = 50
	for i, cell := range rows[0] {
		if cell == "" || i >= len(rows[1]) {
			continue
		}
		below := rows[1][i]
		areYears := yearOrMonth.MatchString(cell) && yearOrMonth.MatchString(below)
		isRepeated := slices.ContainsFunc(rows[1:min(len(rows), sampleRows)], func(row []string) bool {
			return i < len(row) && row[i] == cell
		})
		if areYears || isRepeated || typedCell.MatchString(cell) && typedCell.MatchString(below) {
			return true
		}
	}
	return false
}

// isUnitsRow recognises a row with an empty first cell and only short words, each above a number.
func isUnitsRow(row, below []string) bool {
	for i, cell := range row {
		if cell == "" {
			continue
		}
		isShortWord := len(cell) <= maxUnit && !numericCell.MatchString(cell)
		isAboveNumber := i < len(below) && numericCell.MatchString(below[i])
		if i == 0 || !isShortWord || !isAboveNumber {
			return false
		}
	}
	return true
}
