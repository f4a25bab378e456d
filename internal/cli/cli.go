// Package cli holds the commands and their settings. It is the only place that
// wires the other packages together.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"krawl/internal/netguard"
	"krawl/internal/version"
)

// World is everything that a command takes from outside its arguments.
type World struct {
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Clock          func() time.Time
	Network        netguard.Network
}

// Main runs the process's command, and returns its exit code. A first interrupt
// asks for an orderly stop; a second ends the process at once.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args[1:], World{Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Clock: time.Now})
}

// Run runs a command until it is done or ctx ends, and returns its exit code.
func Run(ctx context.Context, args []string, world World) int {
	root := &cobra.Command{
		Use:           "krawl",
		Short:         "Krawl researches questions in the background, and calls back with a cited report",
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return applyEnvironment(cmd.Flags(), world.Getenv)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", withoutPrivateValue(err), cmd.CommandPath())
	})
	root.AddCommand(serveCommand(world), listenCommand(world), researchCommand(world), keysCommand(world), diffCommand(world),
		doctorCommand(world), backupCommand(world), migrateCommand(world))
	root.SetArgs(args)
	root.SetOut(world.Stdout)
	root.SetErr(world.Stderr)
	if cmd, err := root.ExecuteContextC(ctx); err != nil {
		return exitCode(world.Stderr, cmd, err)
	}
	return 0
}
