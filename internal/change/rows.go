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
	if len(cells) == 1 && cells[0].Column != "" { // a name and its value
		return []rowKey{{print: hash(strings.ToLower(cells[0].Column)), column: 1}}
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

// slot is a column. Those with the same name, or none, are told apart by their order.
type slot struct {
	column string
	nth    int
}

func slotsOf(cells []document.Cell) []slot {
	slots, seen := make([]slot, len(cells)), map[string]int{}
	for i, cell := range cells {
		column := strings.ToLower(strings.TrimSuffix(cell.Column, ":"))
		slots[i] = slot{column, seen[column]}
		seen[column]++
	}
	return slots
}

// alignCells returns the cells of two rows column by column, with an empty one where a row has none.
func alignCells(a, b []document.Cell) (slots []slot, old, new []document.Cell) {
	slots = slotsOf(b)
	if slices.EqualFunc(a, b, func(x, y document.Cell) bool { return x.Column == y.Column }) {
		return slots, a, b
	}
	positions := make(map[slot]int, len(slots))
	for i, s := range slots {
		positions[s] = i
	}
	old, new = make([]document.Cell, len(b)), slices.Clone(b)
	for i, s := range slotsOf(a) {
		if at, ok := positions[s]; ok {
			old[at] = a[i]
		} else if i < len(b) && old[i].Value == "" && b[i].Value == a[i].Value && !slices.ContainsFunc(a[:min(len(a), 64)], func(c document.Cell) bool { return c.Column == b[i].Column }) {
			old[i] = a[i] // the column was only renamed
		} else {
			slots, old, new = append(slots, s), append(old, a[i]), append(new, document.Cell{})
		}
	}
	return slots, old, new
}

// compareRows returns a change for each cell that differs.
func (l *lexicon) compareRows(a, b *fact) (changes []Change) {
	slots, olds, news := alignCells(a.cells, b.cells)
	for i, s := range slots {
		old, new := olds[i], news[i]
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
	if a.print == b.print || min(len(a.tokens), len(b.tokens)) <= shortLine {
		return a.print == b.print
	}
	edits, _ := judge(a, b)
	return len(edits) == 0
}
