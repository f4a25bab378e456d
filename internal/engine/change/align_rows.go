package change

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// rowKey is what distinguishes a row from the others of its table.
type rowKey struct {
	hash  uint64
	label string // the same, as text
	// columnHash is of the key's column if the key is one cell, and so is reliable. Otherwise it is 0.
	columnHash uint64
	repeated   bool // a table under another heading has the key too
}

// conflictsWith reports whether two rows are certainly about different things.
func (k rowKey) conflictsWith(other rowKey) bool {
	return k.columnHash != 0 && k.columnHash == other.columnHash && k.hash != other.hash
}

const maxKeyCells = 3

var rankColumns = lang.Set(`rank pos pos. position place`)

// dropRowNumbers takes the first cell off the rows of each table in which it only counts them.
func dropRowNumbers(facts []*fact) {
	for len(facts) > 0 {
		length := 0
		for length < len(facts) && hasRowNumber(facts[length], length+1, facts[0]) {
			length++
		}
		endsTable := length == len(facts) || len(facts[length].cells) == 0 ||
			length > 0 && facts[length].section != facts[0].section
		for _, row := range facts[:length] {
			if length > 1 && endsTable {
				row.cells = row.cells[1:]
			}
		}
		facts = facts[max(length, 1):]
	}
}

func hasRowNumber(row *fact, number int, first *fact) bool {
	if len(row.cells) < 2 || row.section != first.section {
		return false
	}
	column := strings.ToLower(row.cells[0].Column)
	return strings.TrimSuffix(row.cells[0].Value, ".") == strconv.Itoa(number) && !rankColumns[column] &&
		!idColumn.MatchString(column)
}

// pendingRow is a row whose key is not yet unique.
type pendingRow struct {
	*fact
	side   int             // which document it is in: 0 or 1
	unused []document.Cell // those after its key
}

// assignRowKeys gives each row a key: the fewest leading cells that no other row in its section has.
func (p *parser) assignRowKeys(a, b []*fact) {
	var pending []pendingRow
	for side, facts := range [][]*fact{a, b} {
		dropRowNumbers(facts)
		for _, f := range facts {
			if f.kind == document.Row {
				pending = append(pending, pendingRow{fact: f, side: side, unused: f.cells})
			}
		}
	}
	for range maxKeyCells {
		extended := pending[:0]
		for _, row := range pending {
			if p.extendKey(&row) {
				extended = append(extended, row)
				continue
			}
			// No cells identify it, so it is aligned as a sentence is.
			row.rowKey.hash = row.shapeHash
			row.rowKey.columnHash = 0
		}
		pending = withoutUniqueKeys(extended)
	}
}

// withoutUniqueKeys removes the rows whose key occurs only once in its section, in each document.
func withoutUniqueKeys(rows []pendingRow) []pendingRow {
	keyInSection := func(row pendingRow) uint64 { return mix(row.section.pathHash, row.rowKey.hash) }
	counts := make(map[uint64][2]int32, len(rows)) // by side
	for _, row := range rows {
		for _, key := range [2]uint64{row.rowKey.hash, keyInSection(row)} {
			count := counts[key]
			count[row.side]++
			counts[key] = count
		}
	}
	isRepeated := func(key uint64) bool {
		count := counts[key]
		return max(count[0], count[1]) > 1
	}
	kept := rows[:0]
	for _, row := range rows {
		row.rowKey.repeated = isRepeated(row.rowKey.hash)
		if isRepeated(keyInSection(row)) {
			kept = append(kept, row)
		}
	}
	return kept
}

// extendKey adds to a row's key the next cell that can name it, and reports whether there
// was one. The last cell cannot, and neither can a rank, a price or a size.
func (p *parser) extendKey(row *pendingRow) bool {
	key := &row.rowKey
	if len(row.cells) == 1 && len(row.unused) == 1 && row.cells[0].Column != "" { // a name and its value
		key.hash = hash(strings.ToLower(row.cells[0].Column))
		key.columnHash = 1 // all such rows count as having one key column
		row.unused = nil
		return true
	}
	for len(row.unused) > 1 {
		cell := row.unused[0]
		row.unused = row.unused[1:]
		column := strings.ToLower(cell.Column)
		f := p.fact(cell.Value, document.Row)
		isAmount := len(f.tokens) == 1 && f.tokens[0].Role.Has(lang.CurrencyRole|lang.UnitRole)
		if rankColumns[column] || len(f.tokens) == 0 || isAmount || isVolatile(cell) {
			continue
		}
		key.hash = mix(key.hash, keyHash(cell.Value, f))
		if key.label == "" {
			key.label = cell.Value
			key.columnHash = hash(column)
		} else {
			key.label += " " + cell.Value
			key.columnHash = 0
		}
		return true
	}
	return false
}

// isVolatile reports whether a cell may be another at each read, as the time of an update is.
func isVolatile(cell document.Cell) bool {
	if !strings.ContainsAny(cell.Value, "0123456789") || len(cell.Value) < len("1:00:00") {
		return false
	}
	column := columnWords(cell.Column)
	return identifierColumn.MatchString(column) ||
		column != "time" && column != "timestamp" && stampColumn.MatchString(column)
}

// keyHash is the same for the spellings of a date, and otherwise that of the parsed cell.
func keyHash(cell string, parsed *fact) uint64 {
	if shortDate.MatchString(cell) || isoDate.MatchString(cell) {
		if date := lang.ParseValue(cell, lang.English); date.Kind == lang.DateValue {
			return hash(fmt.Sprint(date.Date))
		}
	}
	return parsed.contentHash
}

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
