package index

import (
	"context"
	"path"
	"slices"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// Status counts what the index holds.
type Status struct {
	Documents int
	Passages  int
	// EmbeddedDocuments have a vector for every passage. With the models off, nothing counts as embedded.
	EmbeddedDocuments int
	EmbeddedPassages  int
	SkippedFiles      int
	// IsBehind says that Stored documents have changed since they were indexed.
	IsBehind bool
}

// Skipped is a file or a subfolder that is not indexed.
type Skipped struct {
	Path   string // inside its folder, with slashes
	Reason string
}

// Status returns the counts as they are now. It does not wait for a Refresh.
func (s *Scope) Status(ctx context.Context) (Status, error) {
	var sum Status
	err := s.withRepair(ctx, func() error {
		sum = Status{IsBehind: slices.ContainsFunc(s.folders, (*folder).isBehind)}
		return s.readEach(ctx, func(c *conn) error { return sum.add(c, !s.docs.modelsAreOff()) })
	})
	return sum, err
}

func (s *Status) add(c *conn, countsVectors bool) error {
	totals, err := readTotals(c)
	if err != nil {
		return err
	}
	skipped, err := value[int](c, `SELECT count(*) FROM files WHERE skip_reason != ''`)
	if err != nil {
		return err
	}
	s.Documents += totals.documents
	s.Passages += totals.passages
	s.SkippedFiles += skipped
	if !countsVectors {
		return nil
	}
	var pendingDocuments, pendingPassages int
	_, err = c.row([]any{&pendingDocuments, &pendingPassages}, `SELECT count(DISTINCT key >> 34), count(*) FROM pending`)
	s.EmbeddedDocuments += totals.documents - pendingDocuments
	s.EmbeddedPassages += totals.passages - pendingPassages
	return err
}

// Skipped lists at most limit of each folder's files that are not indexed, hidden ones aside.
// Those of an unsupported format come last, since they are the least surprising.
func (s *Scope) Skipped(ctx context.Context, limit int) ([]Skipped, error) {
	type row struct{ directory, name, reason string }
	var skipped []Skipped
	err := s.withRepair(ctx, func() error {
		skipped = nil
		return s.readEach(ctx, func(c *conn) error {
			rows, err := all(c, func(r *row) []any { return []any{&r.directory, &r.name, &r.reason} },
				`SELECT directory, name, skip_reason FROM files WHERE skip_reason != ''
				 ORDER BY skip_reason = ?, directory, name LIMIT 0 + ?`, errUnsupported.Error(), limit)
			for _, r := range rows {
				validPath := strings.ToValidUTF8(path.Join(r.directory, r.name), "\ufffd")
				skipped = append(skipped, Skipped{Path: validPath, Reason: r.reason})
			}
			return err
		})
	})
	return skipped, err
}

// SkippedDocuments lists some of the skipped files that may have text: those that are not blank, and are no media.
func (s *Scope) SkippedDocuments(ctx context.Context) (all []Skipped, err error) {
	const maxListed = 5000
	for _, f := range s.folders {
		summary := f.summary.Load()
		if summary.skippedDocuments.Load() == nil {
			skipped, err := s.docs.scopeOf(f).Skipped(ctx, maxListed)
			if err != nil {
				return nil, err
			}
			summary.skippedDocuments.Store(new(slices.DeleteFunc(skipped, hasNoText)))
		}
		all = append(all, *summary.skippedDocuments.Load()...)
	}
	return all, nil
}

var mediaExtensions = lang.Set(`.png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .mp3 .mp4 .webm .mov .woff .woff2 .ttf
	.otf .eot .css .js .map`)

func hasNoText(file Skipped) bool {
	blankReasons := []string{errEmpty.Error(), errOnlyHeadings.Error(), document.ErrEmpty.Error()}
	return slices.Contains(blankReasons, file.Reason) || mediaExtensions[strings.ToLower(path.Ext(file.Path))]
}
