package lookout

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/research"
	"krawl/internal/platform/textutil"
)

// This file keeps a lookout comparing like with like. Selectors are applied to the stored bytes of both
// sides. Other ways of reading give other bytes, and so start a new baseline.

// mannerOf is a hash of what decides which bytes a page gives, or "" for the default. A renewed credential is the same.
func mannerOf(read research.Reading) string {
	if len(read.Headers) == 0 && read.WaitFor == "" {
		return ""
	}
	parts := []string{read.WaitFor}
	for _, name := range slices.Sorted(maps.Keys(read.Headers)) {
		parts = append(parts, name)
		if fetch.ChoosesVersion(name) {
			parts = append(parts, read.Headers[name])
		}
	}
	return textutil.SHA256(strings.Join(parts, "\n"))
}

// selectionOf is a hash of the selectors, or "" for none.
func selectionOf(read research.Reading) string {
	if len(read.Select)+len(read.Exclude) == 0 {
		return ""
	}
	return textutil.SHA256(fmt.Sprintf("%q %q", read.Select, read.Exclude))
}

// readingOf returns how a source is read.
func (c *check) readingOf(source research.SourceRef) research.Reading {
	if !source.IsRequestedURL() {
		return research.Reading{}
	}
	return c.spec.Reading()
}

// readingHash is "" for a source that is read in the default way.
func (s *sourceChecker) readingHash() string {
	read := s.check.readingOf(s.source.SourceRef)
	return mannerOf(read) + selectionOf(read)
}

// restart makes a page that was read in another way than its snapshot the new baseline.
// If it was read in the old way too, that is compared first, so that nothing is missed.
func (s *sourceChecker) restart(ctx context.Context, page *fetch.Page, latest snapshot) (failure, err error) {
	source := s.source
	if page.Plain != nil && !source.Snapshot.Rendered && source.Snapshot.Manner == latest.Manner {
		if failure, err := s.compare(ctx, page.Plain); failure != nil || err != nil {
			return failure, err
		}
	} else {
		source.isRestarted = true
	}
	facts, _ := s.facts(ctx, page.Document)
	source.isUnchanged = false
	source.countSuccess()
	source.setFacts(facts)
	source.Warnings = s.warningsOf(ctx, page, facts)
	source.Snapshot = &latest
	s.newBody = bytesOf(page)
	return nil, nil
}
