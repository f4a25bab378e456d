package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"krawl/client"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
)

func lookoutsCommand(env Env) *cobra.Command {
	c := newResource(env, "lookouts", "/lookouts")
	table := &listing[client.Lookout]{
		header: "ID\tSTATE\tHEALTH\tSCHEDULE\tNEXT RUN\tLOOKOUT\tLAST CHANGE",
		empty:  `There are none. Make one with: krawl lookouts create "QUESTION" --url URL`,
		cells: func(l client.Lookout) []any {
			title := textutil.Short(cmp.Or(l.Name, l.Query, strings.Join(l.URLs, " ")), 60)
			return []any{l.ID, lookoutState(l), l.Health, l.Schedule, l.NextRun, title, textutil.Short(l.LastChange, 80)}
		},
	}
	list := table.command(c, "--health warning")
	table.filter(list, "q", "words", "only those with these words in their name, query, tags or urls")
	table.filter(list, "tag", "tag", "only those with this tag")
	table.filter(list, "health", "health", "only those that are", "ok", "warning", "failing")
	table.filter(list, "changed-since", "time", "only those that have changed since a time such as 2026-03-05T09:00:00Z")
	pause := action{method: http.MethodPatch, body: lookout.SetActive(false)}
	resume := action{method: http.MethodPatch, body: lookout.SetActive(true)}
	showDeleted := func(struct{}) error {
		_, err := fmt.Fprintln(env.Stdout, "Deleted.")
		return err
	}
	return c.command("List, make, run and pause a server's lookouts",
		list,
		createLookoutCommand(c),
		actionCommand(c, "get", "Show a lookout", action{method: http.MethodGet}, c.showLookout),
		runLookoutCommand(c),
		listRunsCommand(c),
		valuesCommand(c),
		previewLookoutCommand(c),
		importCommand(c),
		exportCommand(c),
		actionCommand(c, "pause", "Stop its schedule", pause, c.showLookout),
		actionCommand(c, "resume", "Start its schedule again", resume, c.showLookout),
		actionCommand(c, "delete", "Delete a lookout, and what it knows", action{method: http.MethodDelete}, showDeleted),
	)
}

func lookoutState(l client.Lookout) string {
	if !l.Active {
		return "paused"
	}
	return statusText("active", l.LastError)
}

// compactJSON returns "" for nil.
func compactJSON[T any](value *T) string {
	if value == nil {
		return ""
	}
	encoded, _ := store.JSON(value) // it was just decoded
	return string(encoded)
}

func (r *remote) showLookout(l client.Lookout) error {
	webhook := delivery.Target{URL: l.WebhookURL, Format: l.WebhookFormat}
	var destinations []string
	for _, d := range l.Destinations {
		shown := delivery.Target{URL: d.URL, Format: d.Format}.Masked().String()
		if d.Digest != "" {
			shown += " (digest: " + d.Digest + ")"
		}
		destinations = append(destinations, shown)
	}
	return printFields(r.env.Stdout,
		"ID", l.ID,
		"State", lookoutState(l),
		"Health", l.Health,
		"Warnings", strings.Join(l.Warnings, " "),
		"Name", l.Name,
		"Tags", strings.Join(l.Tags, ", "),
		"Query", secret.MaskText(l.Query),
		"Pages", secret.MaskText(strings.Join(l.URLs, " ")),
		"Schedule", l.Schedule+" ("+l.Timezone+")",
		"Read", compactJSON(l.Read),
		"When", compactJSON(l.When),
		"Destinations", strings.Join(destinations, ", "),
		"Watch", l.Watch,
		"Ignore", strings.Join(l.Ignore, ", "),
		"Always", strings.Join(l.Always, ", "),
		"Notify", l.Notify,
		"Last change", l.LastChange,
		"Changed at", l.LastChangeAt,
		"Last run", l.LastRun,
		"Next run", l.NextRun,
		"Last result", l.LastResultID,
		"Webhook", webhook.Masked(),
		"Webhook secret", l.WebhookSecret,
		"Warning", l.WebhookWarning,
		"Feed", strings.TrimRight(r.url, "/")+l.FeedURL,
	)
}

func createLookoutCommand(c resource) *cobra.Command {
	cmd := lookoutBodyCommand(c, c.path, c.showLookout)
	cmd.Use = `create ["QUESTION"]`
	cmd.Short = "Make a lookout; its first run is its baseline"
	cmd.Example = `  krawl lookouts create "What does the Pro plan cost?" ` +
		`--url https://example.com/pricing --schedule hourly`
	return cmd
}

func previewLookoutCommand(c resource) *cobra.Command {
	cmd := lookoutBodyCommand(c, c.path+"/preview", c.showPreview)
	cmd.Use = `preview ["QUESTION"]`
	cmd.Short = "Show what a lookout would watch, and store nothing"
	cmd.Example = `  krawl lookouts preview --url https://example.com/pricing --select "#plans"`
	return cmd
}

// lookoutBodyCommand returns a command that posts the lookout which its flags describe.
func lookoutBodyCommand[T any](c resource, path string, describe func(T) error) *cobra.Command {
	var spec lookout.Spec
	cmd := &cobra.Command{
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			spec.Query = strings.Join(args, " ")
			_, err := callAndPrint(cmd.Context(), c.remote, http.MethodPost, path, spec, describe)
			return err
		},
	}
	declareRequest(cmd, &spec.Request)
	declareLookoutOptions(cmd, &spec.Options)
	offerChoices(cmd, "schedule", "hourly", "daily", "weekly", "monthly")
	ignoreAllEnvironment(cmd.Flags())
	return cmd
}

// startedRun is the response of the route that starts a run.
type startedRun struct {
	RunID   string `json:"run_id"`
	Warning string `json:"webhook_warning"`
}

func runLookoutCommand(c resource) *cobra.Command {
	var wait bool
	showStarted := func(started startedRun) error {
		return printFields(c.env.Stdout, "Started run", started.RunID, "Warning", started.Warning)
	}
	cmd := c.byID("run", "Run a lookout now", func(ctx context.Context, path string) error {
		if !wait {
			_, err := callAndPrint(ctx, c.remote, http.MethodPost, path+"/run", nil, showStarted)
			return err
		}
		var started startedRun
		if err := c.call(ctx, http.MethodPost, path+"/run", nil, &started); err != nil {
			return err
		}
		return c.waitAndPrint(ctx, started.RunID)
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for its end, and print the report")
	ignoreAllEnvironment(cmd.Flags())
	return cmd
}

// listedRun is an item of a lookout's list of runs.
type listedRun struct {
	ID        string    `json:"id"`
	Number    int       `json:"run_number"`
	Status    string    `json:"status"`
	Summary   string    `json:"summary"`
	Error     string    `json:"error"`
	Detail    string    `json:"detail"`
	CreatedAt time.Time `json:"created_at"`
}

func listRunsCommand(c resource) *cobra.Command {
	table := &listing[listedRun]{
		header: "ID\tRUN\tSTATUS\tSTARTED\tSUMMARY",
		empty:  "There are none.",
		cells: func(r listedRun) []any {
			return []any{r.ID, r.Number, statusText(r.Status, r.Error), r.CreatedAt, cmp.Or(r.Summary, r.Detail)}
		},
	}
	cmd := c.byID("runs", "List a lookout's runs", func(ctx context.Context, path string) error {
		return table.print(ctx, c.remote, path+"/runs")
	})
	table.declare(cmd)
	table.filter(cmd, "has-changes", "bool", "only the runs that found changes")
	cmd.Flags().Lookup("has-changes").NoOptDefVal = "true"
	return cmd
}
