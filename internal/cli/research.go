package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"krawl/internal/change"
	"krawl/internal/chrono"
	"krawl/internal/research"
	"krawl/internal/store"
	"krawl/internal/task"
)

func researchCommand(world World) *cobra.Command {
	var (
		settings researchSettings
		req      research.Request
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   `research "QUESTION"`,
		Short: "Answer a question now, with no server",
		Long:  "Answer a question now, with no server. Progress goes to stderr, and the report to stdout.\nIt exits with 1 if there is no report.",
		Example: `  krawl research "How is a webhook signed?" --docs docs` + "\n" +
			`  krawl research "What does the Pro plan cost?" --url https://example.com/pricing --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			engine, err := settings.engine(world, slog.New(slog.NewTextHandler(world.Stderr, nil)))
			if err != nil {
				return err
			}
			defer engine.Close()
			// A folder or a source that was named beside a URL is meant to be searched too.
			if req.Query = strings.Join(args, " "); len(settings.docs)+len(settings.sources) > 0 {
				req.Sources = engine.DefaultSources()
			}
			report, err := researchNow(cmd.Context(), engine, req, world.Stderr)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(world.Stdout, task.Result{ID: store.NewID(), Query: req.Query, CreatedAt: chrono.At(world.Clock()), Report: *report, Changes: []change.Change{}})
			}
			_, err = io.WriteString(world.Stdout, report.Markdown)
			return err
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringArrayVar(&req.URLs, "url", nil, "a page to read; may be repeated")
	f.StringVar(&req.Mode, "mode", "deep", "deep follows leads over several rounds; quick searches once")
	f.BoolVar(&asJSON, "json", false, "print the whole result as JSON")
	ignoreEnvironment(f, "url", "mode", "json")
	settings.declare(f)
	return cmd
}

func researchNow(ctx context.Context, engine *research.Engine, req research.Request, progress io.Writer) (*research.Report, error) {
	if err := engine.Check(ctx, &req); err != nil {
		return nil, err
	}
	report, err := engine.Run(ctx, req, research.Journal{Note: func(_ context.Context, step research.Step, _ []byte) error {
		fmt.Fprintln(progress, step)
		return nil
	}})
	if errors.Is(err, context.Canceled) {
		return nil, errors.New("interrupted")
	}
	return report, err
}
