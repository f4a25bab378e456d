package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"
)

// longestCell keeps a table's row on one line of a wide terminal.
const longestCell = 60

// group is a command that only holds others. Its examples are theirs.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	var examples []string
	for _, sub := range commands {
		first, _, _ := strings.Cut(sub.Example, "\n")
		examples = append(examples, first)
	}
	cmd.Example = strings.Join(examples, "\n")
	cmd.AddCommand(commands...)
	return cmd
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// show prints items as JSON for scripts, or as a table for people.
func show[T any](w io.Writer, asJSON bool, items []T, header string, cells func(T) []any) error {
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

// cell writes a value in one short line that cannot steer a terminal.
func cell(value any) string {
	if at, ok := value.(time.Time); ok {
		if value = ""; !at.IsZero() {
			value = at.Local().Format(time.DateTime)
		}
	}
	text := []rune(strings.Join(strings.FieldsFunc(fmt.Sprint(value), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(text) == 0 {
		return "-"
	} else if len(text) > longestCell {
		text = append(text[:longestCell-1], '…')
	}
	return string(text)
}
