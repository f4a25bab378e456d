package document

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// separators are in the order that settles a tie: a comma is the likeliest to be part of a value.
const separators = "\t;,|"

// separatorSampleSize is how many bytes of a table are tried with each separator.
const separatorSampleSize = 32 << 10

// separatorLine matches Excel's way of naming the separator.
var separatorLine = regexp.MustCompile(`(?i)^\s*"?sep=([\t;,|])"?[ \t;,]*\n`)

// cutSeparator returns a table's separator, and its text without any "sep=" line.
func cutSeparator(text string) (separator rune, rest string) {
	match := separatorLine.FindStringSubmatch(head(text))
	if match == nil {
		return guessSeparator(text), text
	}
	return lang.FirstRune(match[1]), text[len(match[0]):]
}

// guessSeparator returns the separator that fits the most rows.
func guessSeparator(text string) rune {
	sample := text[:min(len(text), separatorSampleSize)]
	best := ','
	mostRows := 0
	for _, separator := range separators {
		if count := fittingRows(sampleRows(sample, separator)); count > mostRows {
			best = separator
			mostRows = count
		}
	}
	return best
}

// fittingRows counts the rows of the usual width. Under a header, ragged rows
// count too, since a separator that is only in the values would have left the header whole.
func fittingRows(rows [][]string) int {
	width, count := usualWidth(rows)
	if count == 0 || !isHeader(rows[firstRowOfWidth(rows, width)]) {
		return count
	}
	split := 0
	for _, row := range rows {
		if len(row) > 1 {
			split++
		}
	}
	return split
}

// usualWidth returns the commonest width of two cells or more, and how many rows have it. The wider wins a tie.
func usualWidth(rows [][]string) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row)
		if n < 2 {
			continue
		}
		counts[n]++
		if counts[n] > count || (counts[n] == count && n > width) {
			width = n
			count = counts[n]
		}
	}
	return width, count
}

func firstRowOfWidth(rows [][]string, width int) int {
	return slices.IndexFunc(rows, func(row []string) bool { return len(row) >= width })
}

// sampleRows returns the rows that have a value, up to any error.
func sampleRows(text string, separator rune) [][]string {
	rows, _ := parseCSV(text, separator)
	return slices.DeleteFunc(rows, func(row []string) bool { return len(row) == 0 })
}

// parseCSV returns the rows, each without the empty cells at its end, and an empty one for
// each gap between them. With an error, it returns the rows before it.
func parseCSV(text string, separator rune) ([][]string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	var rows [][]string
	for len(rows) <= maxParts {
		start := reader.InputOffset()
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			if bad.StartLine != bad.Line {
				return rows, fmt.Errorf("the table has a quotation mark on line %d that is not closed", bad.StartLine)
			}
			row = splitWithStrayQuote(text[start:reader.InputOffset()], separator)
		}
		if text[start] == '\n' { // the reader skips blank lines
			rows = appendRow(rows, nil)
		}
		rows = appendRow(rows, cleanRow(row))
	}
	return rows, errTooLong
}

func cleanRow(row []string) []string {
	for i := range row {
		row[i] = oneLine(row[i])
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// splitWithStrayQuote splits a line such as `27" monitor,199`. LazyQuotes is used on
// that line only, since on a whole file it can put all that follows into one cell.
func splitWithStrayQuote(line string, separator rune) []string {
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma = separator
	reader.LazyQuotes = true
	row, err := reader.Read()
	if err != nil || strings.HasSuffix(row[len(row)-1], "\n") { // the quote took the rest of the line
		return strings.Split(line, string(separator))
	}
	return row
}
