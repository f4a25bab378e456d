package research

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
)

// maxAwaitedPassages is how many passages a run waits to have embedded: some twenty seconds' work.
const maxAwaitedPassages = 2000

// PartMark and a number end the URL of a part of a long file, inside a run.
const PartMark = "#part="

var (
	errDocsUnreadable = errors.New("a folder of --docs cannot be read; check that it is still there")
	errIndex          = errors.New("its documents cannot be indexed now; the server's log has the cause")
)

// withoutPart returns the URL of the file that a document is a part of.
func withoutPart(url string) string {
	if at := strings.LastIndex(url, PartMark); at >= 0 && isLocalURL(url) && !document.Supported(url) {
		return url[:at]
	}
	return url
}

// docsCorpus is the Corpus of some --docs folders and uploaded collections, or of an account's memory.
type docsCorpus struct {
	*index.Scope
	name       string
	docs       *index.Docs
	hasFolders bool
}

func (s *docsCorpus) Name() string { return s.name }

func (s *docsCorpus) Open(ctx context.Context, thorough bool) (usable bool, problems []error) {
	refresh := s.docs.RefreshIfDue
	if thorough {
		refresh = s.docs.Refresh
	}
	// The errors have the server's paths, which clients must not see.
	if s.hasFolders && refresh(ctx) != nil {
		problems = append(problems, errDocsUnreadable)
	}
	if s.RefreshStored(ctx) != nil {
		return false, append(problems, errIndex)
	}
	// A folder that is watched may be waiting for its first document.
	if s.Len() > 0 || thorough && len(problems) == 0 {
		return true, append(problems, s.skippedErrors(ctx)...)
	}
	switch {
	case s.name == ToolMemory:
		return true, nil
	case !s.hasFolders:
		problems = append(problems, errors.New("the collection holds no document; upload one"))
	default:
		problems = append(problems, errors.New("the folders of --docs hold no readable document; "+
			"Krawl reads files that end in "+strings.Join(document.Extensions(), ", ")))
	}
	return false, append(problems, s.skippedErrors(ctx)...)
}

// skippedErrors names the files that may hold an answer, and are not searched.
func (s *docsCorpus) skippedErrors(ctx context.Context) (errs []error) {
	const maxNamed = 5
	skipped, err := s.SkippedDocuments(ctx)
	if err != nil {
		return nil // the search meets it too, and reports it
	}
	for _, file := range skipped[:min(len(skipped), maxNamed)] {
		errs = append(errs, fmt.Errorf("%s was skipped: %s", textutil.Short(file.Path, 200), file.Reason))
	}
	if len(skipped) > maxNamed {
		errs = append(errs, errors.New("more files were skipped; GET /collections lists them"))
	}
	return errs
}

func (s *docsCorpus) WaitForVectors(ctx context.Context) error {
	return s.Scope.WaitForVectors(ctx, maxAwaitedPassages)
}

func (s *docsCorpus) Read(ctx context.Context, hit Hit, options ReadOptions) (*Page, error) {
	content, err := s.Scope.Read(ctx, hit.URL, index.ReadOptions{Permit: options.Permit, Original: options.Original})
	if err != nil {
		return nil, err
	}
	page := &Page{}
	if s.name == ToolMemory {
		page.FetchedAt = content.StoredAt
	}
	file := content.Original
	if file == nil {
		page.Indexed = &content
		return page, nil
	}
	page.Original = &fetch.Page{URL: hit.URL, Document: file.Document, Body: file.Body, Hint: file.Hint}
	page.ChangedAt = file.ChangedAt
	return page, nil
}
