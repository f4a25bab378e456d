// Package hub gets the local models onto this machine, and hands them to the engine. Each file is
// pinned by its revision, size and SHA-256, and is checked before it is used.
package hub

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"krawl/internal/adapter/infer"
)

// Task is what a model is used for.
type Task string

// The tasks.
const (
	Embedding  Task = "embedding"
	Reranking  Task = "reranking"
	Entailment Task = "entailment"
)

// Model is one revision of a model on the hub.
type Model struct {
	// Repository is OWNER/NAME.
	Repository string
	Revision   string
	Task       Task
	Family     infer.Family
	// Licence is an SPDX identifier.
	Licence string
	Files   []File
}

// File is one file of a model.
type File struct {
	Name string
	Size int64
	// SHA256 is in lower-case hexadecimal.
	SHA256 string
}

// Name returns the model's name, without its owner.
func (m Model) Name() string { return path.Base(m.Repository) }

// Size returns the bytes in all of the model's files.
func (m Model) Size() int64 {
	var size int64
	for _, file := range m.Files {
		size += file.Size
	}
	return size
}

// Dir returns the folder of the model's files, inside the models folder root.
func (m Model) Dir(root string) string { return filepath.Join(root, filepath.FromSlash(m.path())) }

// path is where the model's files are, both on a hub and in a models folder. So a
// web server on a models folder is a mirror of the hub.
func (m Model) path() string { return path.Join(m.Repository, "resolve", m.Revision) }

// DefaultDir returns krawl/models in the user's cache folder.
func DefaultDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", &failure{cause: errNoFolder, detail: fmt.Errorf("%w; set --models-dir", err)}
	}
	return filepath.Join(cache, "krawl", "models"), nil
}
