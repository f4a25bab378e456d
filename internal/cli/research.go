package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"krawl/internal/adapter/index"
	"krawl/internal/app"
	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/account"
	"krawl/internal/service/run"
)

func researchCommand(env Env) *cobra.Command {
	var (
		settings app.ResearchConfig
		req      research.Request
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   `research "QUESTION"`,
		Short: "Answer a question now, with no server",
		Long: "Answer a question now, with no server. Progress goes to stderr, and the report to stdout.\n" +
			"It exits with 1 if there is no report. A report of low confidence says so in its first line, and exits with 0.",
		Example: `  krawl research "How is a webhook signed?" --docs docs` + "\n" +
			`  krawl research "What does the Pro plan cost?" --url https://example.com/pricing --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := completeModels(&settings.LocalModels, env); err != nil {
				return err
			}
			appEnv := env.forApp(slog.New(slog.NewTextHandler(env.Stderr, nil)))
			models := app.NewLocalModels(settings.LocalModels, appEnv)
			defer models.Close()
			engine, err := app.NewEngine(settings, models, appEnv)
			if err != nil {
				return err
			}
			defer engine.Close()
			req.Query = strings.Join(args, " ")
			// A folder or a source that was named beside a URL is meant to be searched too.
			if len(settings.Docs) > 0 || len(settings.Sources) > 0 {
				req.Sources, _ = engine.DefaultSources(cmd.Context(), account.Default) // with no database it cannot fail
			}
			rep, err := researchNow(cmd.Context(), engine, req, env.Stderr)
			if engine.Docs != nil && engine.Docs.Ready() && !settings.LocalModels.Off {
				noteMissingVectors(cmd.Context(), engine.Docs, env.Stderr)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(env.Stdout, run.Result{
					ID:        store.NewID(),
					Query:     req.Query,
					CreatedAt: timeutil.At(env.Clock()),
					Report:    *rep,
					Changes:   []change.Change{},
				})
			}
			_, err = io.WriteString(env.Stdout, rep.Markdown)
			return err
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringArrayVar(&req.URLs, "url", nil, "a page to read; may be repeated")
	f.StringVar(&req.Mode, "mode", "deep", "deep follows leads over several rounds; quick searches once")
	f.BoolVar(&asJSON, "json", false, "print the whole result as JSON")
	ignoreEnvironment(f, "url", "mode", "json")
	declareReading(cmd, &req.Read)
	declareResearch(f, &settings)
	return cmd
}

func researchNow(
	ctx context.Context, engine *research.Engine, req research.Request, progress io.Writer,
) (*report.Report, error) {
	if err := engine.Check(ctx, account.Default, &req); err != nil {
		return nil, err
	}
	printStep := func(_ context.Context, step research.Step, _ []byte) error {
		fmt.Fprintln(progress, step)
		return nil
	}
	rep, err := engine.Run(ctx, account.Default, req, research.Journal{Note: printStep})
	if errors.Is(err, context.Canceled) {
		return nil, errors.New("interrupted")
	}
	return rep, err
}

// noteMissingVectors tells of documents that were too many to embed for one question.
func noteMissingVectors(ctx context.Context, docs *index.Docs, progress io.Writer) {
	status, err := docs.In().Status(ctx)
	// With no vector at all, the model is missing, and the log has said so.
	if err != nil || status.EmbeddedPassages == 0 || status.EmbeddedPassages == status.Passages {
		return
	}
	fmt.Fprintf(progress, "%d of %d passages are embedded so far, and the rest were searched by their words alone. "+
		"Each question embeds more; krawl serve with the same --docs embeds them all.\n",
		status.EmbeddedPassages, status.Passages)
}
