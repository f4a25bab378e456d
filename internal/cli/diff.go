package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/netip"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/app"
	"krawl/internal/engine/change"
	"krawl/internal/engine/verify"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/webhook"
)

// errDifferent is diff's answer, not a failure, so it is never printed.
var errDifferent = errors.New("the facts differ")

func diffCommand(env Env) *cobra.Command {
	var (
		allow       []netip.Prefix
		config      fetch.Config
		localModels hub.Config
		asJSON      bool
	)
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show which facts differ between two files or pages",
		Long: "Show which facts differ between two files or pages, as a lookout would. " +
			"Order and markup do not count; wording, clocks and the like are set aside.\n" +
			"It exits with 0 if the facts are the same, 1 if they differ, and 2 if there is trouble.",
		Example: "  krawl diff terms-2025.pdf terms-2026.pdf\n" +
			"  krawl diff pricing.html https://example.com/pricing --json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("diff needs two files or URLs, the old and the new; see krawl diff --help")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			reader := app.NewPageReader(env.Network, allow, config)
			defer reader.Close()
			if err := completeModels(&localModels, env); err != nil {
				return err
			}
			models := app.NewLocalModels(localModels, env.forApp(slog.New(slog.NewTextHandler(env.Stderr, nil))))
			defer models.Close()
			options := change.Options{
				Entailment: verify.NewChecker(models, math.MaxInt).EntailmentIn(cmd.Context()),
				Then:       env.Clock(),
				Now:        env.Clock(),
			}
			result, err := compareVersions(cmd.Context(), reader, args[0], args[1], options)
			if err != nil {
				return err
			}
			if err := printDiff(env.Stdout, result, asJSON); err != nil {
				return err
			}
			if len(result.Changes) > 0 {
				return errDifferent
			}
			return nil
		},
	}
	f := cmd.Flags()
	f.BoolVar(&asJSON, "json", false, "print the diff of a lookout's event, with its changes, as JSON")
	ignoreEnvironment(f, "json")
	declareFetchAllow(f, &allow)
	declareUserAgent(f, &config.UserAgent)
	declareLocalModels(f, &localModels)
	return cmd
}

func compareVersions(
	ctx context.Context, reader *fetch.Reader, oldName, newName string, options change.Options,
) (change.Result, error) {
	oldPage, err := readWhole(ctx, reader, oldName)
	if err != nil {
		return change.Result{}, fmt.Errorf("the old version cannot be read: %w", err)
	}
	newPage, err := readWhole(ctx, reader, newName)
	if err != nil {
		return change.Result{}, fmt.Errorf("the new version cannot be read: %w", err)
	}
	result := change.Compare(oldPage.Document, newPage.Document, options)
	for i := range result.Changes {
		result.Changes[i].URL = secret.Mask(newPage.URL)
	}
	return result, nil
}

// readWhole reads a URL or a file. A file has no URL, and an empty one has no facts.
func readWhole(ctx context.Context, reader *fetch.Reader, name string) (*fetch.Page, error) {
	if strings.Contains(name, "://") {
		return reader.Read(ctx, name, fetch.Options{Whole: true})
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, document.MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	doc, err := document.Read(data, document.Hint{Name: name, Whole: true})
	if err != nil && !errors.Is(err, document.ErrEmpty) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &fetch.Page{Document: doc}, nil
}

func printDiff(w io.Writer, result change.Result, asJSON bool) error {
	changes := append([]change.Change{}, result.Changes...)
	diff := change.Diff(changes)
	diff.SetAside = result.SetAsideCount
	if asJSON {
		return printJSON(w, struct {
			webhook.Diff
			Changes  []change.Change   `json:"changes"`
			SetAside []change.SetAside `json:"set_aside_entries"`
		}{diff, changes, append([]change.SetAside{}, result.SetAside...)})
	}
	var out strings.Builder
	line := func(format string, args ...any) { out.WriteString(forTerminal(fmt.Sprintf(format, args...)) + "\n") }
	line("%s", diff.Summary)
	if len(changes) > 0 {
		line("")
	}
	for _, c := range changes {
		switch c.Kind {
		case change.Changed:
			line("~ %s", c.Brief())
			line("    was: %s", c.OldQuote)
			line("    now: %s", c.NewQuote)
		case change.New:
			line("+ %s", c.Text)
		case change.Removed:
			line("- %s", c.Text)
		}
	}
	if result.SetAsideCount > 0 {
		line("")
		line("Set aside: %s", textutil.Count(result.SetAsideCount, "difference"))
	}
	for _, entry := range result.SetAside {
		line("  %s: %s → %s", entry.Reason, cmp.Or(entry.Old, "(none)"), cmp.Or(entry.New, "(none)"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
