package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/mattn/go-isatty"

	"krawl/internal/platform/textutil"
)

// maxCellChars keeps a table's row on one line of a wide terminal.
const maxCellChars = 60

func printJSON(w io.Writer, value any) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, escapeControls(out.String()))
	return err
}

// printTable prints items as JSON for scripts, or as a table for people.
func printTable[T any](w io.Writer, asJSON bool, items []T, header string, cells func(T) []any) error {
	if asJSON {
		return printJSON(w, append([]T{}, items...))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header)
	for _, item := range items {
		var row []string
		for _, value := range cells(item) {
			row = append(row, cell(value))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

// printFields prints labels and values, given in turn, leaving out the values that are empty.
func printFields(w io.Writer, pairs ...any) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for pair := range slices.Chunk(pairs, 2) {
		if text := oneLine(pair[1]); text != "" {
			fmt.Fprintf(table, "%s:\t%s\n", pair[0], text)
		}
	}
	return table.Flush()
}

// oneLine formats a value as one line with no control characters.
func oneLine(value any) string {
	at, isTime := value.(time.Time)
	switch {
	case !isTime:
		return forTerminal(fmt.Sprint(value))
	case at.IsZero():
		return ""
	default:
		return at.Local().Format(time.DateTime)
	}
}

func cell(value any) string { return cmp.Or(textutil.Short(oneLine(value), maxCellChars), "-") }

// isControl matches what would move a terminal's cursor or reorder its line.
func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func forTerminal(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return ' '
		}
		return r
	}, text)
}

// escapeControls escapes the control characters that JSON allows to stand as they are.
func escapeControls(encoded string) string {
	var out strings.Builder
	for _, r := range encoded {
		if r != '\n' && isControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}
