package change

import (
	"cmp"
	"slices"
	"strings"

	"krawl/internal/document"
)

// rowKey is what tells a row from the others of its table.
type rowKey struct {
	print  uint64
	column uint64 // of the key, if that is one cell and so is sure
	label  string
	common bool // a table under another heading has it too
}

func (k rowKey) excludes(other rowKey) bool {
	return k.column != 0 && k.column == other.column && k.print != other.print
}

// longestKey is in cells.
const longestKey = 3

var (
	// ordinals head a column that only counts the rows.
	ordinals = set(`# no no. nr nr. № row`)
	ranks    = set(`rank pos pos. position place`)
)

// keyRows names each row by the fewest leading cells that no other row in its place shares.
func (l *lexicon) keyRows(sides ...[]*fact) {
	type keyed struct {
		*fact
		keys []rowKey
	}
	var rows []keyed
	counts := map[uint64][2]int{}
	for side, facts := range sides {
		for _, f := range facts {
			if f.kind != document.Row {
				continue
			}
			keys := l.keysOf(f.cells)
			rows = append(rows, keyed{f, keys})
			for _, key := range keys {
				n := counts[mix(f.place.path, key.print)]
				n[side]++
				counts[mix(f.place.path, key.print)] = n
				n = counts[key.print]
				n[side]++
				counts[key.print] = n
			}
		}
	}
	for _, r := range rows {
		r.row = rowKey{print: r.shape}
		for _, key := range r.keys {
			r.row.label = key.label
			if n := counts[mix(r.place.path, key.print)]; max(n[0], n[1]) == 1 {
				r.row, n = key, counts[key.print]
				r.row.common = max(n[0], n[1]) > 1
				break
			}
		}
	}
}

func (l *lexicon) keysOf(cells []document.Cell) (keys []rowKey) {
	if len(cells) == 1 {
		return nil
	}
	var key rowKey
	for _, cell := range cells[:max(0, len(cells)-1)] {
		column, f := strings.ToLower(cell.Column), l.fact(cell.Value, document.Row)
		if ordinals[column] || ranks[column] || len(f.tokens) == 0 || len(f.tokens) == 1 && f.tokens[0].role&(currency|unit) != 0 {
			continue
		}
		if key.print = mix(key.print, f.print); keys == nil {
			key.column, key.label = hash(column), cell.Value
		} else {
			key.column, key.label = 0, key.label+" "+cell.Value
		}
		if keys = append(keys, key); len(keys) == longestKey {
			break
		}
	}
	return keys
}

// compareRows returns a change for each cell that differs.
func (l *lexicon) compareRows(a, b *fact) (changes []Change) {
	// Cells with no column's name are told apart by their position among those.
	type slot struct {
		column string
		nth    int
	}
	slots := func(cells []document.Cell) (order []slot, values map[slot]document.Cell) {
		values = make(map[slot]document.Cell, len(cells))
		seen := map[string]int{}
		for _, cell := range cells {
			column := strings.ToLower(strings.TrimSuffix(cell.Column, ":"))
			s := slot{column, seen[column]}
			seen[column]++
			order, values[s] = append(order, s), cell
		}
		return order, values
	}
	oldOrder, olds := slots(a.cells)
	order, news := slots(b.cells)
	gone := slices.DeleteFunc(oldOrder, func(s slot) bool { return news[s].Value != "" })
	for i, s := range order {
		// A column that was only renamed has the same cell in the same position.
		if olds[s].Value == "" && len(gone) > 0 && i < len(a.cells) && a.cells[i] == olds[gone[0]] {
			olds[s], gone = a.cells[i], gone[1:]
		}
	}
	for _, s := range append(order, gone...) {
		old, new := olds[s], news[s]
		column := strings.TrimSuffix(cmp.Or(new.Column, old.Column), ":")
		if old.Value == new.Value || ordinals[s.column] || l.sameCell(column, old.Value, new.Value) {
			continue
		}
		field := joinLabels(b.row.label, column)
		if b.row.label == "" || b.row.common {
			field = joinLabels(b.place.heading, field)
		}
		changes = append(changes, Change{
			Kind: Changed, Field: cmp.Or(field, "Value"), Old: old.Value, New: new.Value, OldQuote: a.text, NewQuote: b.text,
			Key: keyOf(b.place.path, b.row.print, hash(s.column), uint64(s.nth)),
		})
	}
	return changes
}

func (l *lexicon) sameCell(column, old, new string) bool {
	// The column's name is read too, since it may say that the cell is a count of views.
	a, b := l.fact(column+": "+old, document.Row), l.fact(column+": "+new, document.Row)
	if old == "" || new == "" {
		return a.print == b.print || len(a.tokens) == 0 || len(b.tokens) == 0
	}
	return a.print == b.print || min(len(a.tokens), len(b.tokens)) > shortLine && len(judge(a, b)) == 0
}
