package document

import (
	"slices"
	"strings"
	"unicode"

	"krawl/internal/text/lang"
)

var csvFormat = &format{
	name:         "CSV",
	extensions:   []string{".csv", ".tsv"},
	isDivisible:  true,
	hasHeader:    true,
	mediaTypes:   []string{"text/csv", "application/csv", "text/tab-separated-values"},
	mayBeWrapped: true,
	sniff:        func(in *input, declared bool) bool { return declared || looksLikeCSV(in.text) },
	parse:        readCSV,
}

// maxSniffedColumn is the most bytes in a column name of a table that is not declared as one.
const maxSniffedColumn = 40

// looksLikeCSV recognises a table that came without a name or type to say so: a
// header of short names, and rows that nearly all fit it.
func looksLikeCSV(text string) bool {
	start := head(text)
	if separatorLine.MatchString(start) {
		return true
	}
	firstLine, _, _ := strings.Cut(start, "\n")
	isProse := strings.Contains(firstLine, ", ") || strings.Contains(firstLine, "; ")
	isIndented := unicode.IsSpace(lang.FirstRune(firstLine))
	if isProse || isIndented || !strings.ContainsAny(firstLine, "\t;,") {
		return false
	}
	rows := sampleRows(start, guessSeparator(start))
	if len(start) < len(text) && len(rows) > 0 {
		rows = rows[:len(rows)-1] // it was cut
	}
	width, count := usualWidth(rows)
	if count < 3 || count*10 < len(rows)*9 {
		return false
	}
	header := rows[0]
	hasLongName := slices.ContainsFunc(header, func(name string) bool { return len(name) > maxSniffedColumn })
	return len(header) == width && isHeader(header) && !hasLongName
}

func readCSV(b *builder, in *input) error {
	separator, text := cutSeparator(in.text)
	if strings.Count(text, string(separator))+strings.Count(text, "\n") > maxCells {
		return errTooManyCells
	}
	rows, err := parseCSV(text, separator)
	if err != nil {
		return err
	}
	addGrid(b, rows)
	return nil
}
