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
// It fails if a model is missing from it.
func Dir() (string, error) {
	for _, model := range hub.Catalogue() {
		if err := checkPulled(model); err != nil {
			return "", err
		}
	}
	return folder, nil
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
	for _, file := range model.Files {
		if _, err := os.Stat(filepath.Join(model.Dir(folder), file.Name)); err != nil {
			return fmt.Errorf("%s is not in %s; run: go run ./cmd/krawl models pull", model.Name(), folder)
		}
	}
	return nil
}
