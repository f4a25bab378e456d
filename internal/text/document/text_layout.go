package document

import (
	"regexp"
	"slices"
	"strings"
)

// settingLine matches a line of settings, rules or code: a comment, a bracket, a name with
// a value, or anything with an operator and no prose.
var settingLine = regexp.MustCompile(`^\s*(#|//|;|/\*|[\[\]{}]|` +
	`(- )?["']?[\w./-]+["']?\s*([=<>~!]?=|[<>]\s*\d|:\s*\S*$)|[^\s\pL]*\S*[/*=_@]\S*$)|[;{}]$`)

// isSettings reports whether a text is a file for a program, where each line stands alone and every symbol counts.
func isSettings(text string) bool {
	var lines, settings int
	for line := range strings.Lines(head(text)) {
		line = strings.TrimSpace(line)
		if line == "" || isUnderline(line) {
			continue
		}
		lines++
		if settingLine.MatchString(line) && !isLabelledValue(line) {
			settings++
		}
	}
	return lines > 1 && settings*3 >= lines*2 || lines == 1 && settings == 1 && strings.ContainsAny(text, "=<>")
}

// isLabelledValue matches "Price: $20", which is for people, but not "Disallow: /drafts".
func isLabelledValue(line string) bool {
	label, value, found := strings.Cut(line, ":")
	return found && label != strings.ToLower(label) && !strings.ContainsAny(label+value, "/*=_#")
}

// readSettings adds each run of lines as code.
func readSettings(b *builder, text string) {
	for run := range strings.SplitSeq(text, "\n\n") {
		b.add(Code, run)
	}
}

// minTableLines is how many lines in columns make a table.
const minTableLines = 3

var (
	columnGap = regexp.MustCompile(` {2,}|\s*\t\s*|\s*[|│]\s*`)
	ruleLine  = regexp.MustCompile(`^[-=+|:_ ─┼┌┐└┘├┤┬┴]{3,}$`)
)

// alignedRows returns the cells of lines that are set out in columns, or nil if they are not.
// A row that lacks a cell could put values under the wrong names, so it is matched by position.
func alignedRows(lines []string) [][]string {
	if !slices.ContainsFunc(lines[:min(len(lines), 2)], hasColumnGap) {
		return nil
	}
	lines = slices.DeleteFunc(slices.Clone(lines), ruleLine.MatchString)
	if len(lines) < minTableLines {
		return nil
	}
	var pieces [][]gridPiece
	for _, line := range lines {
		cells := piecesOfLine(line)
		if len(cells) < 2 || endsSentence(cells[0].text) {
			return nil
		}
		pieces = append(pieces, cells)
	}
	return placeInColumns(pieces)
}

func hasColumnGap(line string) bool {
	line = strings.TrimSpace(line)
	return strings.Contains(line, "  ") || strings.ContainsAny(line, "\t|│")
}

func endsSentence(text string) bool {
	return strings.HasSuffix(text, ".") && strings.Count(text, " ") > 2
}

func piecesOfLine(line string) (pieces []gridPiece) {
	start := 0
	position := 0.0 // in characters
	gaps := append(columnGap.FindAllStringIndex(line, -1), []int{len(line), len(line)})
	for _, gap := range gaps {
		text := line[start:gap[0]]
		width := float64(len([]rune(text)))
		if text != "" {
			pieces = append(pieces, gridPiece{text: oneLine(text), left: position, right: position + width})
		}
		position += width + float64(len([]rune(line[gap[0]:gap[1]])))
		start = gap[1]
	}
	return pieces
}

// gridPiece is a cell that is known only by where it stands in its line.
type gridPiece struct {
	text        string
	left, right float64
}

// placeInColumns returns the rows of a table. Where lines differ in their number of pieces, each piece goes
// to the column of the fullest line that it overlaps. The result is nil if one overlaps none, or several.
func placeInColumns(lines [][]gridPiece) [][]string {
	fullest := slices.MaxFunc(lines, func(a, b []gridPiece) int { return len(a) - len(b) })
	columns := slices.Clone(fullest)
	for _, line := range lines {
		if len(line) < len(columns) {
			continue
		}
		for i, piece := range line {
			columns[i].left = min(columns[i].left, piece.left)
			columns[i].right = max(columns[i].right, piece.right)
		}
	}
	rows := make([][]string, len(lines))
	for i, line := range lines {
		row := make([]string, len(columns))
		for j, piece := range line {
			if len(line) < len(columns) {
				j = onlyColumnOf(piece, columns)
			}
			if j < 0 || row[j] != "" {
				return nil
			}
			row[j] = piece.text
		}
		rows[i] = cleanRow(row)
	}
	return rows
}

func onlyColumnOf(piece gridPiece, columns []gridPiece) int {
	overlaps := func(column gridPiece) bool { return piece.left < column.right && column.left < piece.right }
	first := slices.IndexFunc(columns, overlaps)
	if first < 0 || slices.ContainsFunc(columns[first+1:], overlaps) {
		return -1
	}
	return first
}
