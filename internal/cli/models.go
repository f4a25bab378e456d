package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
)

// pullBusyWait outlasts two windows of the Hugging Face hub's rate limit.
const pullBusyWait = 11 * time.Minute

// listedModel is a row of krawl models list.
type listedModel struct {
	Name     string    `json:"name"`
	Revision string    `json:"revision"`
	Use      string    `json:"use"`
	Size     int64     `json:"size"`
	State    hub.State `json:"state"`
	Licence  string    `json:"licence"`
}

func modelsCommand(env Env) *cobra.Command {
	return group("models", "Download and list the local models", pullModelsCommand(env), listModelsCommand(env))
}

func pullModelsCommand(env Env) *cobra.Command {
	config := hub.Config{BusyWait: pullBusyWait}
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Download every model that is missing or damaged",
		Long: "Download every model that is missing or damaged. If it is interrupted, it goes on from there next time.\n" +
			"A copy of the folder serves a machine with no network.",
		Example: "  krawl models pull --models-dir ./models",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := openModelsFolder(env, config)
			if err != nil {
				return err
			}
			defer folder.Close()
			return pullModels(cmd.Context(), env, folder)
		},
	}
	declareModelsDir(cmd.Flags(), &config)
	declareModelsURL(cmd.Flags(), &config)
	return cmd
}

func pullModels(ctx context.Context, env Env, folder *hub.Folder) error {
	for _, model := range folder.Models() {
		err := folder.Pull(ctx, model)
		if errors.Is(err, context.Canceled) {
			return errors.New("interrupted; the same command goes on from here")
		}
		if err != nil {
			return fmt.Errorf("downloading %s: %w", model.Name(), err)
		}
	}
	_, err := fmt.Fprintf(env.Stdout, "All %d models are ready in %s\n", len(folder.Models()), folder.Dir())
	return err
}

func listModelsCommand(env Env) *cobra.Command {
	var (
		config hub.Config
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the models, and check their files",
		Example: "  krawl models list",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			folder, err := openModelsFolder(env, config)
			if err != nil {
				return err
			}
			defer folder.Close()
			return listModels(env, folder, asJSON)
		},
	}
	declareModelsDir(cmd.Flags(), &config)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	ignoreEnvironment(cmd.Flags(), "json")
	return cmd
}

func listModels(env Env, folder *hub.Folder, asJSON bool) error {
	var rows []listedModel
	for _, model := range folder.Models() {
		rows = append(rows, listedModel{
			Name:     model.Repository,
			Revision: model.Revision,
			Use:      useOf(model),
			Size:     model.Size(),
			State:    folder.State(model),
			Licence:  model.Licence,
		})
	}
	fmt.Fprintf(env.Stderr, "The models folder is %s\n", folder.Dir())
	return printTable(env.Stdout, asJSON, rows, "NAME\tUSE\tSIZE\tSTATE\tLICENCE", func(m listedModel) []any {
		return []any{m.Name, m.Use, hub.FormatSize(m.Size), m.State, m.Licence}
	})
}

func useOf(model hub.Model) string {
	if model.Family == infer.English {
		return string(model.Task) + ", English"
	}
	return string(model.Task) + ", other languages"
}

func openModelsFolder(env Env, config hub.Config) (*hub.Folder, error) {
	if err := completeModels(&config, env); err != nil {
		return nil, err
	}
	config.Network = env.Network
	config.Log = slog.New(slog.NewTextHandler(env.Stderr, nil))
	return hub.OpenFolder(config)
}
