package cli

import (
	"context"
	"fmt"
	"strings"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
)

func localModelsCheck(env Env, config hub.Config) doctorCheck {
	if config.Off {
		return passing("models", "they are off, so words alone rank")
	}
	return doctorCheck{"models", func(ctx context.Context) (string, error) {
		folder, err := openModelsFolder(env, config)
		if err != nil {
			return "", err
		}
		defer folder.Close()
		return checkLocalModels(ctx, folder)
	}}
}

// checkLocalModels downloads nothing. A model that is not ready needs fixing only if it cannot be downloaded,
// and a multilingual one not even then, since many servers never need it.
func checkLocalModels(ctx context.Context, folder *hub.Folder) (string, error) {
	var (
		wanted []hub.Model
		states []string
	)
	for _, model := range folder.Models() {
		if state := folder.State(model); state != hub.Ready {
			wanted = append(wanted, model)
			states = append(states, fmt.Sprintf("%s is %s", model.Name(), state))
		}
	}
	total := len(folder.Models())
	finding := fmt.Sprintf("%d of %d are ready in %s", total-len(wanted), total, folder.Dir())
	if len(wanted) == 0 {
		return finding, nil
	}
	finding += " (" + strings.Join(states, ", ") + ")"

	first := wanted[0] // the catalogue has the English ones first
	err := folder.Probe(ctx, first)
	switch {
	case err == nil:
		return finding + "; the rest will be downloaded when needed, or by krawl models pull", nil
	case first.Family == infer.English:
		return "", fmt.Errorf("%s, and %w; check --models-url and --models-dir, "+
			"copy the folder from another machine, or set --models off", finding, err)
	default:
		return fmt.Sprintf("%s; other languages than English go by words, since %v", finding, err), nil
	}
}
