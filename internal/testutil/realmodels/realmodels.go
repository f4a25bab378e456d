// Package realmodels finds the models that krawl models pull has fetched, for the tests with the
// build tag models, the evaluations and the benchmarks. It never downloads.
package realmodels

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"krawl/internal/adapter/infer/hub"
)

// The folder is chosen as the process starts, because tests then move the cache folder.
var folder, errNoFolder = chooseFolder()

func chooseFolder() (string, error) {
	if dir := os.Getenv("KRAWL_MODELS_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	return hub.DefaultDir()
}

// Dir returns the models folder: the one that KRAWL_MODELS_DIR names, or else the default one.
// It fails if a model in it is missing or damaged, so a server that is given it has nothing to download.
func Dir() (string, error) {
	for _, model := range hub.Catalogue() {
		if err := checkPulled(model); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// Flags returns the flags that have krawl use the pulled models.
func Flags() ([]string, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	return []string{"--models", "auto", "--models-dir", dir}, nil
}

// NewProvider returns a Provider of the pulled models, for the caller to close.
func NewProvider() (*hub.Provider, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	return hub.NewProvider(hub.Config{Dir: dir}), nil
}

// Provider is NewProvider for a test.
func Provider(tb testing.TB) *hub.Provider {
	tb.Helper()
	provider, err := NewProvider()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(provider.Close)
	return provider
}

// ModelDir returns the folder of one model's files. The name, such as all-MiniLM-L6-v2, may have its owner before it.
func ModelDir(tb testing.TB, name string) string {
	tb.Helper()
	for _, model := range hub.Catalogue() {
		if model.Name() != name && model.Repository != name {
			continue
		}
		if err := checkPulled(model); err != nil {
			tb.Fatal(err)
		}
		return model.Dir(folder)
	}
	tb.Fatalf("the catalogue has no model %q", name)
	return ""
}

func checkPulled(model hub.Model) error {
	if errNoFolder != nil {
		return errNoFolder
	}
	pulled, err := hub.OpenFolder(hub.Config{Dir: folder})
	if err != nil {
		return err
	}
	if state := pulled.State(model); state != hub.Ready {
		return fmt.Errorf("%s is %s in %s; run: go run ./cmd/krawl models pull", model.Name(), state, folder)
	}
	return nil
}
