package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"krawl/client"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/watchlist"
)

func (r *remote) showPreview(preview client.Preview) error {
	for _, page := range preview.Pages {
		fmt.Fprintln(r.env.Stdout, cell(page.URL))
		for _, fact := range page.Facts {
			fmt.Fprintln(r.env.Stdout, "  "+textutil.Short(fact, 300))
		}
	}
	return r.printNotes("Warning: ", preview.Warnings)
}

func (r *remote) printNotes(label string, notes []string) error {
	for _, note := range notes {
		if _, err := fmt.Fprintln(r.env.Stdout, label+textutil.Short(note, 2000)); err != nil {
			return err
		}
	}
	return nil
}

func valuesCommand(c resource) *cobra.Command {
	return c.byID("values", "Print the history of its amounts, as CSV", func(ctx context.Context, path string) error {
		format := "csv"
		if c.asJSON {
			format = "json"
		}
		var file client.File
		if err := c.call(ctx, http.MethodGet, path+"/values?format="+format, nil, &file); err != nil {
			return err
		}
		_, err := c.env.Stdout.Write(file)
		return err
	})
}

func importCommand(c resource) *cobra.Command {
	show := func(imported client.Imported) error {
		fmt.Fprintf(c.env.Stdout, "Made %s.\n", textutil.Count(len(imported.Created), "lookout"))
		return c.printNotes("", imported.Notes)
	}
	return &cobra.Command{
		Use:     "import FILE",
		Short:   "Make lookouts from changedetection.io's backup, urlwatch's YAML, OPML, URLs, CSV or an export",
		Example: "  krawl lookouts import changedetection-backup.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := readImport(c.env.Stdin, args[0])
			if err != nil {
				return err
			}
			_, err = callAndPrint(cmd.Context(), c.remote, http.MethodPost, c.path+"/import", client.File(file), show)
			return err
		},
	}
}

// readImport reads just enough of a file that is too large for the server to say so. The path - is the standard input.
func readImport(input io.Reader, path string) ([]byte, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	return io.ReadAll(io.LimitReader(input, watchlist.MaxBytes+1))
}

func exportCommand(c resource) *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print all lookouts as a file to import",
		Example: "  krawl lookouts export > lookouts.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var raw json.RawMessage
			if err := c.call(cmd.Context(), http.MethodGet, c.path+"/export", nil, &raw); err != nil {
				return err
			}
			var export struct{ Notes []string }
			_ = json.Unmarshal(raw, &export) // with no notes there is nothing to say
			for _, note := range export.Notes {
				fmt.Fprintln(c.env.Stderr, textutil.Short(note, 2000))
			}
			return printJSON(c.env.Stdout, raw)
		},
	}
}
