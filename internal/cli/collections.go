package cli

import (
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
)

func collectionsCommand(env Env) *cobra.Command {
	c := newResource(env, "collections", "/collections")
	var showsSkipped bool
	list := &cobra.Command{
		Use:     "list",
		Short:   "List them, with how far each is indexed",
		Example: "  krawl collections list --skipped",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			show := printCollections
			if showsSkipped {
				show = printSkippedFiles
			}
			_, err := callAndPrint(cmd.Context(), c.remote, http.MethodGet, c.path+"?limit=200", nil,
				func(page store.Page[collection.Collection]) error {
					if page.HasMore {
						fmt.Fprintf(env.Stderr, "These are the first %d collections.\n", len(page.Items))
					}
					return show(env, page.Items)
				})
			return err
		},
	}
	list.Flags().BoolVar(&showsSkipped, "skipped", false, "list the files that are not searched, and why")
	ignoreAllEnvironment(list.Flags())
	return c.command("List the documents that a server can search", list)
}

func printCollections(env Env, collections []collection.Collection) error {
	if len(collections) == 0 {
		fmt.Fprintln(env.Stderr, "There are none that this account may search. Each of a server's --docs folders is one.")
	}
	return printTable(env.Stdout, false, collections, "NAME\tKIND\tDOCUMENTS\tINDEXED\tSKIPPED",
		func(c collection.Collection) []any {
			return []any{c.Name, c.Kind, c.Documents, c.Indexed, c.SkippedCount}
		})
}

func printSkippedFiles(env Env, collections []collection.Collection) error {
	total, listed := 0, 0
	for _, c := range collections {
		total += c.SkippedCount
		listed += len(c.Skipped)
		for _, file := range c.Skipped {
			if _, err := fmt.Fprintln(env.Stdout, forTerminal(c.Name+"/"+file.Path+": "+file.Reason)); err != nil {
				return err
			}
		}
	}
	if total == 0 {
		fmt.Fprintln(env.Stderr, "No file is skipped.")
	} else if total > listed {
		fmt.Fprintf(env.Stderr, "These are %d of %d.\n", listed, total)
	}
	return nil
}
