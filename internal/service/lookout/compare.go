package lookout

import (
	"cmp"
	"context"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/run"
	"krawl/internal/text/document"
)

// maxFacts bounds a baseline's Facts.
const maxFacts = 40

// compare finds what changed in a page that was read, and advances the baseline to it.
// If the page has collapsed, it leaves the baseline and returns errCollapsed.
func (s *sourceChecker) compare(ctx context.Context, page *fetch.Page) error {
	source := s.source
	latest := newSnapshot(page, s.check.db.Now())
	s.newText = run.Text{SHA256: latest.SHA256, Text: page.Document.Text}
	if source.Snapshot != nil && source.Snapshot.SHA256 == latest.SHA256 {
		s.keepUnchanged(page, latest)
		return nil
	}
	before, err := s.storedPage(ctx)
	if err != nil {
		return err
	}
	if before != nil && source.mayBeCollapsed() && change.Collapsed(before.Document, page.Document) {
		return errCollapsed
	}
	wasGone := source.Gone
	source.countSuccess()

	facts := s.facts(page.Document)
	var oldDocument *document.Document
	switch {
	case before != nil:
		oldDocument = before.Document
		s.diff(before, page.Document, facts)
	case wasGone && s.check.watchesAll(source.SourceRef):
		all := func(change.Change) bool { return true }
		source.changes, source.omitted = change.CompareWhere(nil, page.Document, all, maxChangeBytes)
	case wasGone || s.isNewHit():
		source.isNew = true
		source.changes = newFacts(facts)
	}
	source.setFacts(facts)
	if !source.dropped {
		source.Snapshot = &latest
		s.newBody = page.Body
	}
	source.now.source = source.citation(page, latest.SHA256, latest.ReadAt)
	source.locateQuotes(oldDocument, page.Document)
	return nil
}

// keepUnchanged is compare for a page whose text is that of the snapshot.
func (s *sourceChecker) keepUnchanged(page *fetch.Page, latest snapshot) {
	source := s.source
	source.countSuccess()
	kept := *source.Snapshot
	kept.Validators = page.Validators
	source.Snapshot = &kept
	if s.check.requestChanged {
		source.setFacts(s.facts(page.Document))
	}
	source.now.source = source.citation(page, latest.SHA256, latest.ReadAt) // a muted value may have settled
	source.locateQuotes(nil, page.Document)
}

// isNewHit reports whether a search that the lookout has made before found the source for the first time.
func (s *sourceChecker) isNewHit() bool {
	source := s.source
	return !source.IsRequestedURL() && !s.check.baselines.has(source.URL) && s.check.hasSearched(source.Tool)
}

func newFacts(facts []string) []change.Change {
	var changes []change.Change
	for _, fact := range facts[:min(len(facts), maxFacts)] {
		changes = append(changes, change.Change{Kind: change.New, Text: fact, NewQuote: fact, Key: fact}.Detached())
	}
	return changes
}

// diff finds the watched changes from a stored page to a document, which has these
// facts, and is nil if the source is gone.
func (s *sourceChecker) diff(before *fetch.Page, doc *document.Document, facts []string) {
	source := s.source
	filter := s.newChangeFilter(before.Document, doc, facts)
	source.changes, source.omitted = change.CompareWhere(before.Document, doc, filter.keeps, maxChangeBytes)

	s.oldText = run.Text{SHA256: digest(before.Document.Text), Text: before.Document.Text}
	readAt := source.Snapshot.ReadAt
	source.before.source = source.citation(before, s.oldText.SHA256, readAt)
	if source.before.source != nil {
		// In a report, the page as it was is a source of its own.
		url, _, _ := strings.Cut(before.URL, "#")
		source.before.source.URL = secret.Mask(url + "#as-of-" + readAt.String())
	}
}

// facts returns the passages that bear on the query, where the lookout has a use for them.
func (s *sourceChecker) facts(doc *document.Document) []string {
	if s.check.watchesAll(s.source.SourceRef) && len(s.check.spec.Sources) == 0 {
		return nil
	}
	return relevantPassages(s.check.spec.Query, doc)
}

// setFacts keeps the best facts. A hit with nothing relevant, now or lately, is dropped.
func (s *sourceCheck) setFacts(facts []string) {
	s.Facts = nil
	for _, fact := range facts[:min(len(facts), maxFacts)] {
		s.Facts = append(s.Facts, strings.Clone(fact)) // so that it does not keep the page in memory
	}
	isIrrelevant := len(facts) == 0 && len(s.changes) == 0 && len(s.Values) == 0
	s.dropped = isIrrelevant && !s.IsRequestedURL()
}

// citation returns a page as a report's source, or nil if there can be no change to cite it for.
func (s *sourceCheck) citation(page *fetch.Page, textSHA256 string, readAt timeutil.Time) *report.Source {
	if len(s.changes) == 0 && len(s.mutedChanges()) == 0 {
		return nil
	}
	url := secret.Mask(page.URL)
	return &report.Source{
		URL:         url,
		Title:       strings.Clone(cmp.Or(page.Document.Title, url.String())),
		Tool:        s.Tool,
		FetchedAt:   readAt,
		PublishedAt: timeutil.At(page.Document.Published),
		SHA256:      textSHA256,
	}
}
