package research

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
)

var (
	errDocsDenied = errors.New("this account may not search the server's --docs folders; " +
		"its operator can lend them with --docs-accounts, or name other sources with --sources")
	errDocsUnreadable = errors.New("a folder of --docs cannot be read; check that it is still there")
)

// maxAwaitedPassages is how many passages a run waits to have embedded: some twenty seconds' work.
const maxAwaitedPassages = 2000

// docsCorpus is the Corpus of some or all of the server's --docs folders.
type docsCorpus struct {
	*index.Scope
	docs     *index.Docs
	folders  []string // their names
	accounts []string // those that may search it
}

func (e *Engine) newDocsCorpus(folders []string) *docsCorpus {
	return &docsCorpus{Scope: e.Docs.In(folders...), docs: e.Docs, folders: folders, accounts: e.DocsAccounts}
}

func (s *docsCorpus) Name() string { return toolDocs }

func (s *docsCorpus) CheckAccess(account string) error {
	if includesAccount(s.accounts, account) {
		return nil
	}
	return errDocsDenied
}

// MaySearchDocs reports whether there are local folders, and an account may search them.
func (e *Engine) MaySearchDocs(account string) bool {
	return e.Docs != nil && includesAccount(e.DocsAccounts, account)
}

func includesAccount(accounts []string, account string) bool {
	return slices.Contains(accounts, account) || slices.Contains(accounts, EveryAccount)
}

func (s *docsCorpus) Open(ctx context.Context, thorough bool) (usable bool, problems []error) {
	refresh := s.docs.RefreshIfDue
	if thorough {
		refresh = s.docs.Refresh
	}
	if err := refresh(ctx); err != nil {
		problems = append(problems, errDocsUnreadable) // err has the server's paths, which clients must not see
	}
	// A folder that is watched may be waiting for its first document.
	if s.Len() > 0 || thorough && len(problems) == 0 {
		return true, append(problems, s.skippedErrors(ctx)...)
	}
	errEmpty := errors.New("the folders of --docs hold no readable document; Krawl reads files that end in " +
		strings.Join(document.Extensions(), ", "))
	return false, slices.Concat(problems, []error{errEmpty}, s.skippedErrors(ctx))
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
	return s.docs.WaitForVectors(ctx, maxAwaitedPassages)
}

func (s *docsCorpus) Has(url string) bool {
	return slices.ContainsFunc(s.folders, func(name string) bool { return strings.HasPrefix(url, "docs://"+name+"/") })
}

func (s *docsCorpus) Read(ctx context.Context, hit Hit, options ReadOptions) (*Page, error) {
	content, err := s.docs.Read(ctx, hit.URL, index.ReadOptions{Permit: options.Permit, Original: options.Original})
	if err != nil {
		return nil, err
	}
	file := content.Original
	if file == nil {
		return &Page{Indexed: &content}, nil
	}
	original := &fetch.Page{URL: hit.URL, Document: file.Document, Body: file.Body, Hint: file.Hint}
	return &Page{Original: original, ChangedAt: file.ChangedAt}, nil
}
