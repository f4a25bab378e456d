package change

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

const (
	// maxRowQuotes is how many changed cells may each quote their whole row. With
	// more they quote themselves, or the changes would grow as the square of the row.
	maxRowQuotes  = 16
	maxLabelChars = 300
	// maxRenameSearch bounds the cells that are searched for a column's name.
	maxRenameSearch = 64
)

// compareRows returns a difference for each cell that differs.
func (c *comparison) compareRows(p *parser, a, b *fact) (differences []Change) {
	changed := slices.DeleteFunc(pairCells(a.cells, b.cells), func(cells cellPair) bool {
		return cells.a.Value == cells.b.Value
	})
	isRenamed := func(x, y document.Cell) bool { return x.Value == y.Value && x.Column != y.Column }
	for i := range min(len(a.cells), len(b.cells)) {
		if len(changed) == 0 && isRenamed(a.cells[i], b.cells[i]) && !slices.Contains(b.cells, a.cells[i]) {
			return []Change{c.columnChange(a, b, i)}
		}
	}
	name := rowName(b)
	for _, cells := range changed {
		d := c.wholeChange(a, b, "")
		d.reason = cmp.Or(d.reason, c.cellNoise(cells, b), c.cellWording(p, cells))
		d.Field = joinLabels(name, cells.header())
		if name == "" || b.rowKey.repeated {
			d.Field = joinLabels(b.section.heading, d.Field)
		}
		d.Subject = d.Field
		if name == "" && b.section.heading == "" {
			d.Subject = joinLabels(c.title, d.Field)
		}
		d.Field = cmp.Or(d.Field, "Value")
		d.Old = cells.a.Value
		d.New = cells.b.Value
		d.weight = cellWeight(p, cells)
		d.setValues(lang.ParseValue(d.Old, c.language), lang.ParseValue(d.New, c.language))
		if len(changed) > maxRowQuotes {
			d.OldQuote = cellQuote(a, cells.a)
			d.NewQuote = cellQuote(b, cells.b)
			d.Text = d.NewQuote
		} else if len(c.options.Ignore) > 0 {
			d.cellLines = []string{valuesOf(a), valuesOf(b)}
		}
		d.isCell = true
		d.cellLines = append(d.cellLines, cellQuote(a, cells.a), cellQuote(b, cells.b))
		differences = append(differences, d)
	}
	return differences
}

// columnChange describes a column that has another name and the same values. Each row gives the same change.
func (c *comparison) columnChange(a, b *fact, i int) Change {
	older, newer := a.cells[i].Column, b.cells[i].Column
	d := c.wholeChange(a, b, "")
	if strings.EqualFold(columnWords(older), columnWords(newer)) {
		d.reason = Wording
	}
	d.Field = joinLabels(b.section.heading, "Column")
	d.Old, d.OldQuote = older, cmp.Or(older, a.text)
	d.New, d.NewQuote = newer, cmp.Or(newer, b.text)
	d.Text = d.NewQuote
	return d
}

func valuesOf(row *fact) string {
	values := make([]string, len(row.cells))
	for i, cell := range row.cells {
		values[i] = cell.Value
	}
	return strings.Join(values, " ")
}

var (
	nameColumn = regexp.MustCompile(`(?i)(^|[._ ])(name|title|headline|label|subject)$`)
	idColumn   = regexp.MustCompile(`(?i:(^|[._ ])(id|uid|uuid|guid|key))$|[a-z]Id$`)
)

// rowName says what a row is about: its key, unless that is an id and a cell has a name.
func rowName(row *fact) string {
	label := row.rowKey.label
	first := row.cells[0]
	if len(row.cells) > 1 && (idColumn.MatchString(first.Column) || lang.IsDigits(first.Value) || isRandom(first.Value)) {
		cells := row.cells[:min(len(row.cells), maxRenameSearch)]
		i := slices.IndexFunc(cells, func(cell document.Cell) bool { return nameColumn.MatchString(cell.Column) })
		if i < 0 && idColumn.MatchString(first.Column) {
			i = slices.IndexFunc(cells, func(cell document.Cell) bool { return unicode.IsUpper([]rune(cell.Value)[0]) })
		}
		if i >= 0 {
			label = cells[i].Value
		}
	}
	return textutil.Cut(label, maxLabelChars)
}

var priceColumn = regexp.MustCompile(`(?i)price|cost|fee|preis|prix|precio`)

func cellWeight(p *parser, cells cellPair) weight {
	switch words := p.words(textutil.Cut(cells.b.Value, maxLabelChars)); {
	case priceColumn.MatchString(cells.header()):
		return priceWeight
	case slices.ContainsFunc(words, token.isState) && isShortLine(words),
		strings.Contains(strings.ToLower(cells.header()), "status"):
		return stateWeight
	case isRandom(cells.b.Value), timestamp.MatchString(cells.b.Value), cells.a.Value == "", cells.b.Value == "":
		return minorWeight
	case !isShortLine(words):
		return proseWeight
	}
	return valueWeight
}

// cellQuote is a cell as its row's text has it. For a missing cell it is the start of the row.
func cellQuote(row *fact, cell document.Cell) string {
	switch {
	case cell.Value == "":
		return textutil.Cut(row.text, maxLabelChars)
	case cell.Column == "":
		return cell.Value
	}
	return cell.Column + ": " + cell.Value
}

// cellWording returns why two versions of a cell say the same, if they do: its spelling, an age in it, or its wording.
func (c *comparison) cellWording(p *parser, cells cellPair) Reason {
	a := p.parseFact(cells.a.Value, document.Paragraph, keepBareTimes)
	b := p.parseFact(cells.b.Value, document.Paragraph, keepBareTimes)
	noise := cmp.Or(b.noise, a.noise)
	switch {
	case noise == Counter, noise == "" && (len(a.tokens) == 0 || len(b.tokens) == 0):
		return ""
	case a.contentHash == b.contentHash:
		return cmp.Or(noise, Wording)
	case c.isRespelled(cells):
		return Wording
	}
	edits := findEdits(a.tokens, b.tokens)
	if spellingOrOrder(a, b, edits) != "" {
		return Wording
	}
	if !isShortLine(b.tokens) && len(decisiveEdits(a, b, edits)) == 0 && c.wording.areSame(a, b) {
		return Wording
	}
	return ""
}

// columnID identifies a column. Those with the same name, or none, are distinguished by their order.
type columnID struct {
	name string // in lower case
	nth  int
}

func columnIDs(cells []document.Cell) []columnID {
	ids := make([]columnID, len(cells))
	seen := map[string]int{}
	for i, cell := range cells {
		name := strings.ToLower(cell.Column)
		ids[i] = columnID{name, seen[name]}
		seen[name]++
	}
	return ids
}

// cellPair is the two versions of a cell. One is empty if its row lacks the column.
type cellPair struct {
	column columnID
	a, b   document.Cell
}

func (c cellPair) header() string { return cmp.Or(c.b.Column, c.a.Column) }

// pairCells pairs the cells of two rows by column, in the order of b.
func pairCells(a, b []document.Cell) []cellPair {
	pairs := make([]cellPair, len(b))
	for i, id := range columnIDs(b) {
		pairs[i] = cellPair{column: id, b: b[i]}
	}
	if slices.EqualFunc(a, b, func(x, y document.Cell) bool { return x.Column == y.Column }) {
		for i := range pairs {
			pairs[i].a = a[i]
		}
		return pairs
	}

	positions := make(map[columnID]int, len(pairs))
	for i, cells := range pairs {
		positions[cells.column] = i
	}
	for i, id := range columnIDs(a) {
		position, found := positions[id]
		switch {
		case found:
			pairs[position].a = a[i]
		case i < len(b) && pairs[i].a.Value == "" && isRenamedColumn(a, b, i):
			pairs[i].a = a[i]
		default:
			pairs = append(pairs, cellPair{column: id, a: a[i]})
		}
	}
	return pairs
}

// isRenamedColumn reports whether cell i has the same value in both rows, and in b a column that a lacks.
func isRenamedColumn(a, b []document.Cell, i int) bool {
	isSameColumn := func(cell document.Cell) bool { return cell.Column == b[i].Column }
	return a[i].Value == b[i].Value && !slices.ContainsFunc(a[:min(len(a), maxRenameSearch)], isSameColumn)
}
