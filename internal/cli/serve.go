package cli

import (
	"context"

	"krawl/internal/app"

	"github.com/spf13/cobra"
)

func serveCommand(env Env) *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: "Run the server.\n\n" +
			"Each flag is also an environment variable: --webhook-allow is KRAWL_WEBHOOK_ALLOW.\n" +
			"Lists are comma-separated, and durations take ms, s, m, h or d.",
		Example: "  krawl serve --docs docs --webhook-allow 127.0.0.0/8",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return serve(cmd.Context(), env, settings) },
	}
	settings.declare(cmd.Flags())
	return cmd
}

func serve(ctx context.Context, env Env, settings serveSettings) error {
	if err := settings.check(); err != nil {
		return err
	}
	if err := completeModels(&settings.Research.LocalModels, env); err != nil {
		return err
	}
	return app.Serve(ctx, settings.Config, env.forApp(settings.logger(env.Stderr)), func(started app.Started) {
		greet(env.Stdout, settings.Config, started)
	})
}
