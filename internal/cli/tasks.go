package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"krawl/client"
	"krawl/internal/service/run"
)

func tasksCommand(env Env) *cobra.Command {
	c := newResource(env, "tasks", "/tasks")
	table := &listing[client.Task]{
		header: "ID\tSTATUS\tCONFIDENCE\tCREATED\tQUERY",
		empty:  `There are none. Start one with: krawl tasks create "QUESTION"`,
		cells: func(t client.Task) []any {
			return []any{t.ID, statusText(t.Status, t.Error), t.Confidence, t.CreatedAt, t.Query}
		},
	}
	list := table.command(c, "--status failed")
	table.filter(list, "q", "words", "only those with these words in their query")
	table.filter(list, "status", "status", "only those that are", "queued", "running", "completed", "failed", "cancelled")

	table.filter(list, "session-id", "id", "only those in the session of this task")

	return c.command("List, start, follow and cancel a server's tasks", list, createTaskCommand(c), exportTaskCommand(c),
		actionCommand(c, "get", "Show a task", action{method: http.MethodGet}, c.showTask),
		c.byID("wait", "Wait for a task, and print its report; exit with 1 if it has none",
			func(ctx context.Context, task string) error {
				return c.waitAndPrint(ctx, path.Base(task))
			}),
		actionCommand(c, "cancel", "Stop a task", action{method: http.MethodPost, suffix: "/cancel"}, c.showTask))
}

func (r *remote) showTask(t client.Task) error {
	return printFields(r.env.Stdout,
		"ID", t.ID,
		"Session", t.SessionID,
		"Status", statusText(t.Status, t.Error),
		"Confidence", t.Confidence,
		"Query", t.Query,
		"Detail", t.Detail,
		"Steps", t.StepsCompleted,
		"Result", t.ResultID,
		"Created", t.CreatedAt,
		"Finished", t.FinishedAt,
		"Webhook secret", t.WebhookSecret,
		"Warning", t.WebhookWarning,
	)
}

func createTaskCommand(c resource) *cobra.Command {
	var request run.TaskRequest
	var files []string
	var wait bool
	cmd := &cobra.Command{
		Use:               `create "QUESTION"`,
		Short:             "Start a task",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		Example:           `  krawl tasks create "How is a webhook signed?" --wait`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Query = strings.Join(args, " ")
			task, raw, err := c.submit(cmd.Context(), request, files)
			switch {
			case err != nil:
				return err
			case wait:
				return c.announceAndWait(cmd.Context(), task)
			case c.asJSON:
				return cmp.Or(printJSON(c.env.Stdout, raw), failureOf(task))
			}
			return cmp.Or(c.showTask(task), failureOf(task))
		},
	}
	declareRequest(cmd, &request.Request)
	cmd.Flags().StringArrayVar(&files, "file", nil, "a file to upload and read, in place of any source; may be repeated")
	cmd.Flags().StringVar(&request.SessionID, "session-id", "", "an earlier task's id, which makes this a follow-up")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for its end, and print the report")
	ignoreAllEnvironment(cmd.Flags())
	return cmd
}

// submit starts a task, and returns it both decoded and as the server gave it.
func (r *remote) submit(
	ctx context.Context, request run.TaskRequest, paths []string,
) (task client.Task, raw json.RawMessage, err error) {
	route := "/research/async"
	var body any = request
	if len(paths) > 0 {
		var files []client.NamedFile
		for _, path := range paths {
			content, err := readUpload(path)
			if err != nil {
				return task, nil, fmt.Errorf("--file %s: %w", path, err)
			}
			files = append(files, client.NamedFile{Name: filepath.Base(path), Content: content})
		}
		route = "/research/upload"
		body = client.Form{Fields: request, Files: files}
	}
	if err := r.call(ctx, http.MethodPost, route, body, &raw); err != nil {
		return task, nil, err
	}
	return task, raw, json.Unmarshal(raw, &task)
}

func exportTaskCommand(c resource) *cobra.Command {
	var format string
	cmd := c.byID("export", "Print a task's report, or its whole result for krawl verify",
		func(ctx context.Context, taskPath string) error {
			task, err := c.client().Wait(ctx, path.Base(taskPath))
			if err != nil {
				return explainClientError(err)
			}
			if err := failureOf(*task); err != nil {
				return err
			}
			if (format == "zip" || format == "pdf") && isTerminal(c.env.Stdout) {
				return fmt.Errorf("a %s is not for a terminal; add > report.%[1]s", format)
			}
			data, err := c.client().Export(ctx, task.ResultID, format)
			if err != nil {
				return explainClientError(err)
			}
			_, err = c.env.Stdout.Write(data)
			return err
		})
	cmd.Example += " > report.zip"
	formats := []string{"zip", "pdf", "markdown", "html"}
	define(cmd.Flags(), &format, "format", strings.Join(formats, "|"), "zip", oneOf(formats...), "what to print")
	offerChoices(cmd, "format", formats...)
	ignoreAllEnvironment(cmd.Flags())
	return cmd
}

func (r *remote) announceAndWait(ctx context.Context, task client.Task) error {
	err := printFields(r.env.Stderr,
		"Waiting for task", task.ID,
		"Webhook secret", task.WebhookSecret,
		"Warning", task.WebhookWarning,
	)
	if err != nil {
		return err
	}
	return r.waitAndPrint(ctx, task.ID)
}

func declareRequest(cmd *cobra.Command, request *run.Request) {
	f := cmd.Flags()
	f.SortFlags = false
	f.StringArrayVar(&request.URLs, "url", nil, "a page to read; may be repeated")
	declareReading(cmd, &request.Read)
	defineList(f, &request.Sources, "sources", "names", asIs, "which to search, such as docs or web")
	f.StringVar(&request.Mode, "mode", "", "deep (the default) follows leads over several rounds; quick searches once")
	f.StringVar(&request.WebhookURL, "webhook-url", "", "where its events go")
	offerChoices(cmd, "mode", "deep", "quick")
}

// waitAndPrint waits for a task or a lookout's run, and prints its result.
func (r *remote) waitAndPrint(ctx context.Context, id string) error {
	task, err := r.client().Wait(ctx, id)
	if err != nil {
		return explainClientError(err)
	}
	if err := failureOf(*task); err != nil {
		return err
	}
	_, err = callAndPrint(ctx, r, http.MethodGet, "/results/"+task.ResultID, nil, func(result client.Result) error {
		_, err := io.WriteString(r.env.Stdout, result.Markdown)
		return err
	})
	return err
}

func failureOf(t client.Task) error {
	if t.Error == "" {
		return nil
	}
	return fmt.Errorf("%s: %s", t.Error, t.Detail)
}

// statusText is a status, with its error's code if that says more.
func statusText(status, code string) string {
	if code == "" || code == status {
		return status
	}
	return status + ": " + code
}
