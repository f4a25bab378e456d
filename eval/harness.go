package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/realmodels"
	"krawl/internal/testutil/rig"
)

const (
	// concurrency is how many runs a server is given at once.
	concurrency = 8
	// The gate takes every nth item of a large set, and fewer where the local models must read each.
	gateStep           = 4
	gateStepWithModels = 16
)

// harness is what the evaluations share.
type harness struct {
	dataDir string
	tempDir string // removed at the end
	binary  string // if empty, built on first use
	// Every nth item of a large set is measured, with the local models off and on. 0 takes all.
	step           int
	stepWithModels int
}

func (h *harness) dataPath(elements ...string) string {
	return filepath.Join(h.dataDir, filepath.Join(elements...))
}

// models says whether a server uses its local models, as it does by default.
type models bool

const (
	withModels    models = true
	withoutModels models = false
)

// sample returns the items of a large set that are to be measured.
func sample[T any](h *harness, m models, items []T) []T {
	step := h.step
	if m == withModels {
		step = h.stepWithModels
	}
	var sampled []T
	for i := 0; i < len(items); i += max(step, 1) {
		sampled = append(sampled, items[i])
	}
	return sampled
}

// serve returns a server that has indexed a folder, for the caller to kill.
func (h *harness) serve(docsDir string, m models, flags ...string) (*rig.Server, error) {
	if m == withModels {
		modelFlags, err := realmodels.Flags()
		if err != nil {
			return nil, err
		}
		flags = append(flags, modelFlags...)
	}
	if h.binary == "" {
		binary, err := rig.Build(h.tempDir)
		if err != nil {
			return nil, err
		}
		h.binary = binary
	}
	dbDir, err := os.MkdirTemp(h.tempDir, "db")
	if err != nil {
		return nil, err
	}
	server, err := rig.Serve(h.binary, filepath.Join(dbDir, "krawl.db"), docsDir, io.Discard, flags...)
	if err != nil {
		return nil, err
	}
	err = server.Ready(context.Background())
	if err == nil && m == withModels {
		err = server.Embedded(context.Background())
	}
	if err != nil {
		server.Kill()
		return nil, err
	}
	return server, nil
}

// serveForURLs returns a server whose folder is empty, and which paces neither fetches nor lookouts.
func (h *harness) serveForURLs(m models) (*rig.Server, error) {
	docsDir, err := os.MkdirTemp(h.tempDir, "empty")
	if err != nil {
		return nil, err
	}
	return h.serve(docsDir, m, "--fetch-rate", "0", "--lookout-min-interval", "0")
}

// ask puts questions to a folder, and returns each one's result. That is empty where the task ended in no_evidence.
func (h *harness) ask(docsDir string, m models, questions []string) ([]client.Result, error) {
	server, err := h.serve(docsDir, m)
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	return mapConcurrently(questions, func(question string) (client.Result, error) {
		result, err := server.Research(client.Request{Query: question})
		if rig.ErrorCode(err) == rig.NoEvidence {
			return client.Result{}, nil
		}
		if len(result.Failures) > 0 {
			return result.Result, fmt.Errorf("ask %q: %s", question, result.Failures[0].Error)
		}
		return result.Result, err
	})
}

// askCorpus saves a corpus as a folder of files, and asks its questions.
func (h *harness) askCorpus(corpus dataset.Corpus, m models, format dataset.Format) ([]client.Result, error) {
	dir, err := os.MkdirTemp(h.tempDir, "corpus")
	if err != nil {
		return nil, err
	}
	docsDir := filepath.Join(dir, "docs") // the name is in each source's URL, so it must not vary
	if err := format.Write(docsDir, corpus.Documents); err != nil {
		return nil, err
	}
	var questions []string
	for _, q := range corpus.Questions {
		questions = append(questions, q.Question)
	}
	return h.ask(docsDir, m, questions)
}

// mapConcurrently returns fn's result for each item, in order. It stops at the first error.
func mapConcurrently[In, Out any](items []In, fn func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(concurrency)
	for i, item := range items {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			result, err := fn(item)
			results[i] = result
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}
