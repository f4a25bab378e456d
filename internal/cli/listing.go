package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"krawl/internal/platform/store"
)

// listing prints a page of a list as a table, whose first column is the id.
type listing[T any] struct {
	header  string
	empty   string // printed if there are no items
	cells   func(T) []any
	filters url.Values
}

// declare gives a command the flags that pick a page.
func (l *listing[T]) declare(cmd *cobra.Command) {
	l.filters = url.Values{}
	l.filter(cmd, "limit", "number", "how many to list: 50 by default, up to 200")
	l.filter(cmd, "before", "id", "only those older than this one")
}

// filter adds a flag that becomes the query parameter of its name.
func (l *listing[T]) filter(cmd *cobra.Command, flag, kind, usage string, choices ...string) {
	if len(choices) > 0 {
		usage += ": " + strings.Join(choices, ", ")
	}
	cmd.Flags().Var(&funcFlag{kind: kind, set: func(text string) error {
		if len(choices) > 0 || kind == "bool" {
			text = strings.ToLower(text)
		}
		l.filters.Set(strings.ReplaceAll(flag, "-", "_"), text)
		return nil
	}}, flag, usage)
	ignoreEnvironment(cmd.Flags(), flag)
	offerChoices(cmd, flag, choices...)
}

// command returns the command that lists a resource.
func (l *listing[T]) command(c resource, example string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List them, newest first",
		Example: "  krawl " + c.name + " list " + example,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return l.print(cmd.Context(), c.remote, c.path) },
	}
	l.declare(cmd)
	return cmd
}

func (l *listing[T]) print(ctx context.Context, r *remote, path string) error {
	_, err := callAndPrint(ctx, r, http.MethodGet, path+"?"+l.filters.Encode(), nil, func(page store.Page[T]) error {
		err := printTable(r.env.Stdout, false, page.Items, l.header, l.cells)
		count := len(page.Items)
		if count == 0 {
			fmt.Fprintln(r.env.Stderr, l.empty)
		} else if page.HasMore {
			lastID := l.cells(page.Items[count-1])[0]
			fmt.Fprintf(r.env.Stderr, "These are the first %d. For more, add --before %s\n", count, lastID)
		}
		return err
	})
	return err
}
