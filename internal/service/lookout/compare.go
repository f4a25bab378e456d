package lookout

import (
	"cmp"
	"context"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/run"
	"krawl/internal/text/document"
)

// maxFacts bounds a baseline's Facts.
const maxFacts = 40

// compare finds what changed in a page that was read, and advances the baseline to it. If what was read
// looks like an outage, it leaves the baseline, and returns that as the failure.
func (s *sourceChecker) compare(ctx context.Context, page *fetch.Page) (failure, err error) {
	source := s.source
	latest := s.newSnapshot(page)
	if old := source.Snapshot; old != nil && (old.Manner != latest.Manner || old.Rendered != latest.Rendered) {
		return s.restart(ctx, page, latest)
	}
	if source.Snapshot.isCurrent() && source.Snapshot.Fingerprint == latest.Fingerprint {
		kept := *source.Snapshot
		kept.Validators = page.Validators
		// The rest of the page may have changed, which a later edit of the selectors must not bring up.
		if latest.Selection != "" || kept.Selection != "" {
			latest.ReadAt = kept.ReadAt
			kept = latest
			s.newBody = bytesOf(page)
		}
		source.Snapshot = &kept
		s.keepUnchanged(ctx, page)
		return nil, nil
	}
	before, err := s.storedPage(ctx)
	if err != nil {
		return nil, err
	}
	if failure := s.checkIsWhole(before, page); failure != nil {
		return failure, nil
	}

	facts, byMeaning := s.facts(ctx, page.Document)
	var oldDocument *document.Document
	switch {
	case before != nil:
		oldDocument = before.Document
		source.Result = s.diff(ctx, before, page, facts)
	case source.Via != "":
		if source.IsNew {
			source.Result = s.appear(ctx, page, facts)
		}
	case source.IsRequestedURL() && source.Snapshot != nil && source.Snapshot.Selection != latest.Selection:
		source.isRestarted = true // the new selectors match nothing in the old bytes
	case source.IsRequestedURL() && source.FailedWith != s.readingHash():
	case source.IsRequestedURL() && (source.Gone || source.Failure != ""):
		source.Result = s.diff(ctx, &fetch.Page{}, page, facts)
	case source.Gone || s.isNewHit(page, byMeaning):
		source.isNew = true
		source.Changes = newFacts(facts, page.Document.Title)
	}
	if failure := s.confirm(ctx, before, page); failure != nil {
		source.Result = change.Result{}
		return failure, nil
	}

	s.citeVersions(before, page)
	source.countSuccess()
	source.IsNew = false
	source.setFacts(facts)
	source.Warnings = s.warningsOf(ctx, page, facts)
	if !source.dropped {
		source.Snapshot = &latest
		s.newBody = bytesOf(page)
	}
	source.locateQuotes(oldDocument, page.Document)
	return nil, nil
}

// keepUnchanged is compare for a page that says what the snapshot does. page is nil if it was not parsed.
func (s *sourceChecker) keepUnchanged(ctx context.Context, page *fetch.Page) {
	source := s.source
	source.countSuccess()
	source.isUnchanged = true
	if page != nil && (s.check.requestChanged || s.source.IsRequestedURL()) {
		facts, _ := s.facts(ctx, page.Document)
		source.setFacts(facts)
		source.Warnings = s.warningsOf(ctx, page, facts)
	}
}

// isNewHit reports whether a search that the lookout has made before found the source for the first time.
// One that only a new release, or another node's copy of a folder, lets it see is not new.
func (s *sourceChecker) isNewHit(page *fetch.Page, byMeaning bool) bool {
	source := s.source
	if source.IsRequestedURL() || s.check.baselines.has(source.URL) || !s.check.hasSearched(source.Tool) {
		return false
	}
	if s.check.last.isOfFirstFormat() && (byMeaning || !readByFirstFormat(page)) {
		return false
	}
	return !s.isOldFileOfNewCopy()
}

func newFacts(facts []string, title string) []change.Change {
	var changes []change.Change
	for _, fact := range facts[:min(len(facts), maxFacts)] {
		changes = append(changes, change.NewFact(title, fact))
	}
	return changes
}

// diff finds what differs from a stored page to a new one, which has these facts. Either's Document may be nil.
func (s *sourceChecker) diff(ctx context.Context, before, page *fetch.Page, facts []string) change.Result {
	options := s.check.compareOptions(ctx, s.source.SourceRef)
	options.Matters = s.newChangeFilter(ctx, before.Document, page.Document, facts).keeps
	snapshot := s.source.Snapshot
	if snapshot == nil {
		return change.Compare(before.Document, page.Document, options)
	}
	options.Then = snapshot.ReadAt.Std()
	newer := page.Document
	if snapshot.Reader == 0 && len(page.Hint.Frames) > 0 {
		newer = withoutFrames(page)
	}
	result := change.Compare(before.Document, newer, options)
	// A release that read less kept the old bytes for as long as what it read was the same.
	if !snapshot.isCurrent() && snapshot.ReadAt < s.check.lastStartedAt {
		result.SetAsideWhere(change.Irrelevant, change.Change.IsOutsideText)
	}
	return result
}

// citeVersions makes a report's sources of a page as it was and as it is, if there is a change to cite them for.
func (s *sourceChecker) citeVersions(before, page *fetch.Page) {
	source := s.source
	if page != nil {
		s.newText = run.Text{SHA256: textutil.SHA256(page.Document.Text), Text: page.Document.Text}
		source.now.source = source.citation(page, s.newText.SHA256, s.check.db.Now())
	}
	if before == nil {
		return
	}
	s.oldText = run.Text{SHA256: textutil.SHA256(before.Document.Text), Text: before.Document.Text}
	readAt := source.Snapshot.ReadAt
	source.before.source = source.citation(before, s.oldText.SHA256, readAt)
	if source.before.source != nil {
		// In a report, the page as it was is a source of its own.
		url, _, _ := strings.Cut(before.URL, "#")
		source.before.source.URL = secret.Mask(url + "#as-of-" + readAt.String())
	}
}

// setFacts keeps the best facts. A hit with nothing relevant is dropped.
func (s *sourceCheck) setFacts(facts []string) {
	s.Facts = nil
	for _, fact := range facts[:min(len(facts), maxFacts)] {
		s.Facts = append(s.Facts, strings.Clone(fact)) // so that it does not keep the page in memory
	}
	s.dropped = len(facts) == 0 && len(s.Changes) == 0 && !s.IsRequestedURL()
}

// citation returns a page as a report's source, or nil if there is no change to cite it for.
func (s *sourceCheck) citation(page *fetch.Page, textSHA256 string, readAt timeutil.Time) *report.Source {
	if len(s.Changes) == 0 {
		return nil
	}
	url := secret.Mask(page.URL)
	cited := &report.Source{
		URL:         url,
		Title:       strings.Clone(cmp.Or(page.Document.Title, url.String())),
		Tool:        s.Tool,
		FetchedAt:   readAt,
		PublishedAt: timeutil.At(page.Document.Published),
		SHA256:      textSHA256,
	}
	cited.SetScreenshot(page.Screenshot)
	return cited
}
