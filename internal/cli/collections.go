package cli

import (
	"fmt"
	"net/http"

	"github.com/dustin/go-humanize"

	"github.com/spf13/cobra"

	"krawl/client"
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
	return c.command("List, fill and delete the collections that a server can search", list,
		syncCommand(c), uploadCommand(c), filesCommand(c), createCollectionCommand(c), deleteCollectionCommand(c))
}

func createCollectionCommand(c resource) *cobra.Command {
	return &cobra.Command{
		Use:     "create NAME",
		Short:   "Make an empty one",
		Example: "  krawl collections create handbook",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := callAndPrint(cmd.Context(), c.remote, http.MethodPost, c.path, map[string]string{"name": args[0]},
				func(made collection.Collection) error { return printCollections(c.env, []collection.Collection{made}) })
			return err
		},
	}
}

func filesCommand(c resource) *cobra.Command {
	return &cobra.Command{
		Use:     "files NAME",
		Short:   "List its files",
		Example: "  krawl collections files handbook",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, err := c.client().Files(cmd.Context(), args[0])
			if err != nil {
				return explainClientError(err)
			}
			return printTable(c.env.Stdout, c.asJSON, files, "UPLOADED\tSIZE\tPATH", func(f client.UploadedFile) []any {
				return []any{f.UploadedAt, humanize.IBytes(uint64(f.Size)), f.Path}
			})
		},
	}
}

func deleteCollectionCommand(c resource) *cobra.Command {
	return &cobra.Command{
		Use:     "delete NAME [PATH...]",
		Short:   "Delete some of its files or, with no path, all of it",
		Example: "  krawl collections delete handbook policies/old.pdf",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return explainClientError(c.client().DeleteCollection(cmd.Context(), args[0]))
			}
			for _, path := range args[1:] {
				if err := c.client().DeleteFile(cmd.Context(), args[0], path); err != nil {
					return fmt.Errorf("%s: %w", path, explainClientError(err))
				}
			}
			return nil
		},
	}
}

func printCollections(env Env, collections []collection.Collection) error {
	if len(collections) == 0 {
		fmt.Fprintln(
			env.Stderr,
			"There are none that this account may search. Make one with: krawl collections sync NAME FOLDER",
		)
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
