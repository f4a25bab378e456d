package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"krawl/internal/adapter/infer/hub"
	"krawl/internal/adapter/websearch"
)

// declareLocalModels declares the flags of the models that run inside the process.
func declareLocalModels(f *pflag.FlagSet, config *hub.Config) {
	define(f, &config.Off, "models", "mode", "auto", modelsOff,
		"auto downloads and uses the local models; with off, words alone rank")
	declareModelsDir(f, config)
	declareModelsURL(f, config)
}

func declareModelsDir(f *pflag.FlagSet, config *hub.Config) {
	define(f, &config.Dir, "models-dir", "folder", "", asIs,
		"where the local models are kept; by default krawl/models in the user's cache folder")
}

func declareModelsURL(f *pflag.FlagSet, config *hub.Config) {
	define(f, &config.URL, "models-url", "url", "", websearch.ParseBase,
		"where missing models come from; by default HF_ENDPOINT, else the Hugging Face hub")
	f.Lookup("models-url").Annotations = map[string][]string{secretFlag: {}}
}

func modelsOff(text string) (bool, error) {
	mode, err := oneOf("auto", "off")(text)
	return mode == "off", err
}

// completeModels adds the settings of the local models that do not come from flags.
func completeModels(config *hub.Config, env Env) error {
	config.Catalogue = env.Catalogue
	if isTerminal(env.Stderr) {
		config.Terminal = env.Stderr
	}
	if config.URL != nil || config.Off {
		return nil
	}
	base, err := websearch.ParseBase(cmp.Or(strings.TrimSpace(env.Getenv("HF_ENDPOINT")), hub.DefaultURL))
	if err != nil {
		return fmt.Errorf("HF_ENDPOINT, which stands for --models-url: %w", err)
	}
	config.URL = base
	return nil
}
