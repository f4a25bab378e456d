package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/llm"
	"krawl/internal/adapter/websearch"
	"krawl/internal/app"
	"krawl/internal/engine/research"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/service/account"
	"krawl/internal/service/collection"
	"krawl/internal/service/health"
	"krawl/internal/text/document"
)

// modelTimeout lets a local server load its model.
const modelTimeout = 2 * time.Minute

// doctorCheck is one thing that krawl doctor looks at. Its error says what to fix.
type doctorCheck struct {
	name string
	run  func(context.Context) (finding string, err error)
}

func doctorCommand(env Env) *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the database, the sources and the models, and say what to fix",
		Long: "Check the database, the sources and the models, and say what to fix. " +
			"It takes the flags and variables of krawl serve,\n" +
			"and makes one real search of each source and asks the LLM one short question. " +
			"It exits with 1 if anything needs fixing.",
		Example: "  krawl doctor --docs docs --searxng-url http://127.0.0.1:8888",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checks := databaseChecks(cmd.Context(), env, settings)
			if err := settings.check(); err != nil {
				checks = append(checks, failing("settings", err))
			}
			checks = append(checks, localModelsCheck(env, settings.Research.LocalModels))
			appEnv := env.forApp(slog.New(slog.NewTextHandler(env.Stderr, nil)))
			engine, err := app.NewEngine(settings.Research, infer.Off{}, appEnv)
			if err != nil {
				checks = append(checks, failing("settings", err))
			} else {
				defer engine.Close()
				checks = append(checks, researchChecks(engine, cmd.Flags())...)
			}
			return runChecks(cmd.Context(), env, checks)
		},
	}
	settings.declare(cmd.Flags())
	return cmd
}

// databaseChecks checks the database, and looks in it for work that has stopped.
func databaseChecks(ctx context.Context, env Env, settings serveSettings) []doctorCheck {
	var work []doctorCheck
	finding, err := store.Check(ctx, settings.Database, settings.EncryptionKey, env.Clock, func(db *store.DB) {
		work = append(workChecks(ctx, db), copyChecks(ctx, db)...)
	})
	if err != nil {
		return append([]doctorCheck{failing("database", err)}, work...)
	}
	return append([]doctorCheck{passing("database", finding)}, work...)
}

func workChecks(ctx context.Context, db *store.DB) []doctorCheck {
	stalls, err := health.Stalls(ctx, db)
	if err != nil {
		return []doctorCheck{failing("work", err)}
	}
	var checks []doctorCheck
	for _, stall := range stalls {
		switch {
		case stall.Count == 0:
		case stall.OwnersFault:
			checks = append(checks, passing(stall.Cause, stall.String()))
		default:
			checks = append(checks, failing(stall.Cause, errors.New(stall.String())))
		}
	}
	if len(checks) == 0 {
		return []doctorCheck{passing("work", "no run, lookout or delivery is held up")}
	}
	return checks
}

// copyChecks names the nodes whose --docs folders differ.
func copyChecks(ctx context.Context, db *store.DB) (checks []doctorCheck) {
	findings, err := collection.DifferingCopies(db.Reader(ctx))
	if err != nil {
		return []doctorCheck{failing("nodes", err)}
	}
	for _, finding := range findings {
		checks = append(checks, failing("nodes", errors.New(finding+"; give every node the same files")))
	}
	return checks
}

func passing(name, finding string) doctorCheck {
	return doctorCheck{name, func(context.Context) (string, error) { return finding, nil }}
}

func failing(name string, err error) doctorCheck {
	return doctorCheck{name, func(context.Context) (string, error) { return "", err }}
}

// runChecks runs checks side by side, and prints them in order.
func runChecks(ctx context.Context, env Env, checks []doctorCheck) error {
	type verdict struct{ mark, text string }
	verdicts := make([]chan verdict, len(checks))
	for i, c := range checks {
		verdicts[i] = make(chan verdict, 1)
		go func() {
			if finding, err := c.run(ctx); err != nil {
				verdicts[i] <- verdict{"FIX", err.Error()}
			} else {
				verdicts[i] <- verdict{"ok", finding}
			}
		}()
	}
	failed := 0
	for i, c := range checks {
		v := <-verdicts[i]
		fmt.Fprintf(env.Stdout, "%-3s  %-10s  %s\n", v.mark, c.name, forTerminal(secret.MaskText(v.text)))
		if v.mark != "ok" {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d checks found something to fix", failed, len(checks))
	}
	return nil
}

// researchChecks covers the sources that are searched by default or have a
// setting, so a server that is kept to its docs asks no public service here either.
func researchChecks(engine *research.Engine, flags *pflag.FlagSet) []doctorCheck {
	var checks []doctorCheck
	used, _ := engine.DefaultSources(context.Background(), account.Default) // with no database it cannot fail
	off := engine.Services.Off()
	if engine.Docs == nil {
		off["docs"] = "--docs"
	} else {
		checks = append(checks, doctorCheck{"docs", func(ctx context.Context) (string, error) {
			return checkDocs(ctx, engine.Docs)
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(off)) {
		if slices.Contains(used, name) {
			checks = append(checks, failing(name, fmt.Errorf("--sources names it, and it is off; set %s", off[name])))
		}
	}
	services := engine.Services
	for _, service := range slices.Concat(services.Configured, services.Keyless, services.OnRequest) {
		name := service.Name()
		hasSetting := slices.Contains(services.Configured, service) || flags.Lookup(name+"-url").Value.String() != ""
		if !hasSetting && !slices.Contains(used, name) {
			continue
		}
		checks = append(checks, doctorCheck{name, func(ctx context.Context) (string, error) {
			hits, err := service.Search(ctx, websearch.Query{Text: "database", Limit: 3})
			return fmt.Sprintf("it answers; hits for a trial search: %d", len(hits)), err
		}})
	}
	return append(checks, doctorCheck{"model", func(ctx context.Context) (string, error) {
		return checkModel(ctx, engine.LLM)
	}})
}

func checkDocs(ctx context.Context, docs *index.Docs) (string, error) {
	if err := docs.Refresh(ctx); err != nil {
		return "", err
	}
	if docs.In().Len() == 0 {
		return "", fmt.Errorf("the folders hold no readable document; check --docs, whose files must end in one of %s",
			strings.Join(document.Extensions(), " "))
	}
	status, err := docs.In().Status(ctx)
	finding := fmt.Sprintf("readable documents: %d", status.Documents)
	if status.SkippedFiles > 0 {
		finding += fmt.Sprintf("; skipped files: %d (krawl collections --skipped says why)", status.SkippedFiles)
	}
	return finding, err
}

func checkModel(ctx context.Context, model *llm.Client) (string, error) {
	if model == nil {
		return "none is set, so reports are made of quotes alone", nil
	}
	timedOut := errors.New("it did not answer within two minutes; check --llm-url, and the load on its server")
	ctx, cancel := context.WithTimeoutCause(ctx, modelTimeout, timedOut)
	defer cancel()
	err := model.Check(ctx)
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	return "it answers", nil
}
