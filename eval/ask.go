package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"krawl/internal/dataset"
	"krawl/internal/research"
	"krawl/internal/rig"
)

// ask starts a server on the corpus and puts its questions with default
// settings. A report is nil where the task ended in no_evidence.
func (e *eval) ask(corpus dataset.Corpus, format dataset.Format) (reports []*research.Report, err error) {
	if e.binary == "" {
		if e.binary, err = rig.Build(e.dir); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp(e.dir, "")
	if err != nil {
		return nil, err
	}
	docs := filepath.Join(dir, "docs")
	if err := format.Write(docs, corpus.Documents); err != nil {
		return nil, err
	}
	server, err := rig.Serve(e.binary, filepath.Join(dir, "krawl.db"), docs, io.Discard)
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	if err := server.Ready(context.Background()); err != nil {
		return nil, err
	}
	reports = make([]*research.Report, len(corpus.Questions))
	var group errgroup.Group
	group.SetLimit(8)
	for i, q := range corpus.Questions {
		group.Go(func() (err error) {
			reports[i], err = server.Research(research.Request{Query: q.Question})
			if failure, ok := errors.AsType[*research.Error](err); ok && failure.Code == research.NoEvidence {
				return nil
			}
			return err
		})
	}
	return reports, group.Wait()
}
