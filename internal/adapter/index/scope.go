package index

import (
	"context"
	"errors"
	"slices"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// Scope is some of the folders, which are searched as one. Its searches wait for the first Refresh.
type Scope struct {
	docs    *Docs
	folders []*folder
}

// Len is the number of documents in the index.
func (s *Scope) Len() int {
	return s.totals().documents
}

// Families lists the families of models that the documents need.
func (s *Scope) Families() []infer.Family {
	totals := s.totals()
	var families []infer.Family
	for family := range infer.Families {
		if totals.hasFamily[family] {
			families = append(families, family)
		}
	}
	return families
}

// Frequencies returns how common these words are.
func (s *Scope) Frequencies(ctx context.Context, words []lang.Word) (passage.Frequencies, error) {
	var frequencies passage.Frequencies
	err := s.whenReady(ctx, func() error {
		counted, err := s.countWords(ctx, words)
		frequencies = passage.Frequencies{Total: s.totals().passages}
		for _, word := range counted {
			frequencies.Counts = append(frequencies.Counts, word.passages)
		}
		return err
	})
	return frequencies, err
}

// Mentioned returns the names of the documents that a text mentions, sorted.
func (s *Scope) Mentioned(ctx context.Context, text string) ([]string, error) {
	var mentions []mention
	err := s.whenReady(ctx, func() (err error) {
		mentions, err = s.findMentions(ctx, text)
		return err
	})
	var names []string
	for _, m := range mentions {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (s *Scope) totals() *totals {
	var sum totals
	for _, f := range s.folders {
		sum.add(&f.summary.Load().totals)
	}
	return &sum
}

// whenReady calls fn after the first Refresh, and again if an index had to be repaired.
func (s *Scope) whenReady(ctx context.Context, fn func() error) error {
	if s.hasLocalFolder() {
		if err := s.docs.waitUntilReady(ctx); err != nil {
			return err
		}
	}
	return s.withRepair(ctx, fn)
}

func (s *Scope) hasLocalFolder() bool {
	return slices.ContainsFunc(s.folders, func(f *folder) bool { return f.stored == nil })
}

// withRepair calls fn. If that meets a broken index, it fills the new one and calls fn again.
func (s *Scope) withRepair(ctx context.Context, fn func() error) error {
	for range maxReplacements {
		if err := fn(); !errors.Is(err, errReplaced) {
			return err
		}
		// If a refresh fails, the folder counts as empty, or fn fails too.
		if s.hasLocalFolder() {
			_ = s.docs.Refresh(ctx)
		}
		_ = s.RefreshStored(ctx)
	}
	return fn()
}

// Has reports whether a URL is one that its documents could have.
func (s *Scope) Has(url string) bool {
	_, err := s.locate(url)
	return err == nil
}

// readEach calls fn with the index of each folder in turn.
func (s *Scope) readEach(ctx context.Context, fn func(*conn) error) error {
	for _, f := range s.folders {
		if err := f.read(ctx, fn); err != nil {
			return err
		}
	}
	return nil
}
