// Package cli holds the commands, their flags and their output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"krawl/internal/adapter/infer/hub"
	"krawl/internal/app"
	"krawl/internal/platform/netguard"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/version"
)

// Env is everything that a command takes from outside its arguments.
type Env struct {
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer
	Getenv  func(string) string
	Clock   func() time.Time
	Network netguard.Network
	// Catalogue replaces the release's local models, unless it is nil.
	Catalogue []hub.Model
}

func (e Env) forApp(log *slog.Logger) app.Env {
	return app.Env{Clock: e.Clock, Network: e.Network, Log: log}
}

// Main runs the process's command, and returns its exit code. A first interrupt
// asks for an orderly stop; a second ends the process at once.
func Main() int {
	limitMemory()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	env := Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Clock: time.Now}
	return Run(ctx, os.Args[1:], env)
}

// Run runs a command until it is done or ctx ends, and returns its exit code.
func Run(ctx context.Context, args []string, env Env) int {
	root := rootCommand(env)
	root.SetArgs(args)
	if cmd, err := root.ExecuteContextC(ctx); err != nil {
		return exitCode(env.Stderr, cmd, err)
	}
	return 0
}

func rootCommand(env Env) *cobra.Command {
	root := &cobra.Command{
		Use:           "krawl",
		Short:         "Krawl researches questions in the background, and calls back with a cited report",
		Example:       "  krawl serve --docs docs\n  krawl tasks create \"How is a webhook signed?\" --wait",
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return applyEnvironment(cmd.Flags(), env.Getenv)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", withoutSecretValue(err), cmd.CommandPath())
	})
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	addCommands(root, "Run Krawl:", serveCommand(env), researchCommand(env), diffCommand(env), verifyCommand(env))
	addCommands(root, "Use a running server:",
		tasksCommand(env), lookoutsCommand(env), deliveriesCommand(env), endpointsCommand(env),
		collectionsCommand(env), listenCommand(env), mcpCommand(env))
	addCommands(root, "Look after a server:",
		keysCommand(env), modelsCommand(env), doctorCommand(env), readyCommand(env),
		backupCommand(env), migrateCommand(env))
	root.AddCommand(versionCommand(env))
	addBuiltIns(root)
	return root
}

// exitCode prints a command's error, which may quote a page or a server, and returns
// its exit code. As with diff(1), krawl diff keeps 1 for a difference, and gives 2
// for any trouble.
func exitCode(w io.Writer, cmd *cobra.Command, err error) int {
	if errors.Is(err, errDifferent) {
		return 1
	}
	for text := range strings.SplitSeq("krawl: "+secret.MaskText(err.Error()), "\n") {
		fmt.Fprintln(w, forTerminal(text))
	}
	if cmd != nil && cmd.Name() == "diff" {
		return 2
	}
	return 1
}

// group is a command that only holds others. Its examples are theirs.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var examples []string
	for _, sub := range commands {
		first, _, _ := strings.Cut(sub.Example, "\n")
		examples = append(examples, first)
	}
	cmd.Example = strings.Join(examples, "\n")
	cmd.AddCommand(commands...)
	return cmd
}

func addCommands(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// addBuiltIns adds cobra's own commands, with the examples that they lack.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for path, example := range map[string]string{
		"help":                  "krawl help lookouts create",
		"completion":            "source <(krawl completion bash)",
		"completion bash":       "source <(krawl completion bash)",
		"completion zsh":        "source <(krawl completion zsh)",
		"completion fish":       "krawl completion fish | source",
		"completion powershell": "krawl completion powershell | Out-String | Invoke-Expression",
	} {
		cmd, _, _ := root.Find(strings.Fields(path))
		cmd.Example = "  " + example
	}
}
