package lookout

import (
	"context"
	"errors"
	"fmt"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/service/run"
	"krawl/internal/text/document"
)

// sourceCheck is what came of one source in one run. It holds no page.
type sourceCheck struct {
	baseline           // as it is to be stored
	snapshotID *string // of its new bytes, if they changed

	hadBaseline  bool
	wasRequested bool // its baseline was of one of the request's urls
	isNew        bool // its changes are the facts of a source that the lookout did not have
	isUnchanged  bool
	isRestarted  bool // it is read in another way than before, and so could not be compared
	isHeld       bool // its baseline stays as it was
	failed       bool
	hasNewNotice bool // it failed with words that its client has not heard
	blank        bool // it failed, but only as a hit that never had any text
	dropped      bool // it is no longer worth a baseline

	change.Result
	changeBytes int // the size of its changes

	now    version
	before version
}

// version is a source as it is or as it was, for a report to cite.
type version struct {
	// source is nil unless there may be a change to cite it for. Its text is in the run's spool.
	source *report.Source
	// places say where the quotes that a report may make claims of stand in its text.
	places map[string]*document.Place
}

// sourceChecker checks one source. It holds the pages, which are large, only until it has spooled them.
type sourceChecker struct {
	check   *check
	source  *sourceCheck
	pending *research.PendingRead
	permit  *document.Permit

	// These are of the latest read.
	validators    fetch.Validators
	fileChangedAt time.Time

	newBody []byte // the bytes of the next snapshot, if they changed
	oldText run.Text
	newText run.Text
}

// checkSource reads a source, and compares it with its baseline. It runs beside others.
// failure is the source's own, and err one that the run cannot go on after.
func (c *check) checkSource(ctx context.Context, pending *research.PendingRead) (_ *research.Page, failure, err error) {
	s := &sourceChecker{check: c, source: c.newSourceCheck(pending.Source), pending: pending, permit: &pending.Permit}
	page, failure, err := s.read(ctx)
	switch {
	case err != nil:
		return nil, nil, err
	case failure == nil && page == nil:
		s.keepUnchanged(ctx, nil)
	case failure == nil:
		failure, err = s.compare(ctx, page)
	}
	if err == nil && failure != nil {
		err = s.recordFailure(ctx, failure)
	}
	if err == nil {
		err = s.spool(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	s.noteLeads(page, failure)
	s.source.changeBytes = change.Size(s.source.Changes)
	c.addSource(s.source)
	if s.source.isUnchanged && c.readsLazily() {
		return c.skippedPage(s.source.baseline), nil, nil
	}
	return &research.Page{Original: page}, failure, nil
}

// noteLeads says where a page leads, also if it was not read afresh.
func (s *sourceChecker) noteLeads(page *fetch.Page, failure error) {
	if page != nil && failure == nil && s.pending.Found == nil {
		s.pending.Found = s.pending.Leads(page)
	}
	switch {
	case s.check.spec.Reading().Follow != research.FollowNext:
		s.source.Next = nil
	case page != nil && failure == nil:
		s.source.Next = s.pending.Found
	case !s.source.Gone:
		s.pending.Found = s.source.Next
	}
}

// readsLazily reports whether a page that has not changed is parsed only if the report turns out to need it.
// A search needs it at once, to follow its leads.
func (c *check) readsLazily() bool { return !c.spec.searches() && !c.requestChanged && !c.needsLinks }

func (c *check) skippedPage(b baseline) *research.Page {
	load := func(ctx context.Context, permit *document.Permit) (*fetch.Page, error) {
		permit.OtherSize = b.Snapshot.Weight
		return c.storedPage(ctx, &b, permit)
	}
	return &research.Page{Skipped: &research.SkippedPage{URL: b.Snapshot.URL, Title: b.Snapshot.Title, Load: load}}
}

func (c *check) newSourceCheck(ref research.SourceRef) *sourceCheck {
	b, hadBaseline := c.baselines.byKey[baselineKey(ref)]
	if b.TextFromSearch != ref.TextFromSearch || b.HTML != ref.HTML {
		// It is read in another way than before, so its texts cannot be compared.
		b = baseline{Facts: b.Facts}
	}
	source := &sourceCheck{baseline: b, hadBaseline: hadBaseline, wasRequested: b.IsRequestedURL()}
	if b.URL != ref.URL && b.Snapshot != nil { // a list's page has moved
		moved := *b.Snapshot
		moved.Validators = fetch.Validators{}
		source.Snapshot = &moved
	}
	source.SourceRef = ref
	if ref.Via != "" && !hadBaseline {
		source.IsNew = c.hasSeenAllOf(ref.Via)
		source.wasRequested = true // it is watched as the pages that led to it were
	}
	return source
}

// read fetches the source. If that has not changed, the page is the stored one, or nil if it is not needed yet.
func (s *sourceChecker) read(ctx context.Context) (page *fetch.Page, failure, err error) {
	snapshot := s.source.Snapshot
	var known fetch.Validators
	if snapshot != nil {
		s.permit.OtherSize = snapshot.Weight
	}
	if snapshot.isCurrent() && s.source.wasRequested == s.source.IsRequestedURL() {
		read := s.check.readingOf(s.source.SourceRef)
		if snapshot.Manner == mannerOf(read) && snapshot.Selection == selectionOf(read) {
			known = snapshot.Validators
		}
	}
	page, failure = s.fetch(ctx, known)
	if !errors.Is(failure, fetch.ErrNotModified) {
		return page, failure, nil
	}
	if s.check.readsLazily() {
		return nil, nil, nil
	}
	page, err = s.storedPage(ctx)
	if page != nil || err != nil {
		return page, nil, err
	}
	page, failure = s.fetch(ctx, fetch.Validators{})
	return page, failure, nil
}

func (s *sourceChecker) fetch(ctx context.Context, known fetch.Validators) (*fetch.Page, error) {
	options := research.ReadOptions{Original: true, Whole: s.source.IsRequestedURL(), Validators: known}
	options.WasRendered = s.source.Snapshot != nil && s.source.Snapshot.Rendered
	page, err := s.pending.Read(ctx, options)
	if err != nil {
		return nil, err
	}
	s.validators = page.Original.Validators
	s.fileChangedAt = page.ChangedAt
	return page.Original, nil
}

func (s *sourceChecker) storedPage(ctx context.Context) (*fetch.Page, error) {
	return s.check.storedPage(ctx, &s.source.baseline, s.permit)
}

// spool hands the large things over to the run's spool, so that a run holds no page that it has finished with.
func (s *sourceChecker) spool(ctx context.Context) error {
	if s.newBody != nil {
		id, err := s.check.spoolSnapshot(ctx, s.newBody)
		if err != nil {
			return err
		}
		s.source.snapshotID = &id
	}
	needed, err := s.needsTexts(ctx)
	if err != nil || !needed {
		return err
	}
	return s.check.spool.AddVersions(ctx, s.oldText, s.newText)
}

func (s *sourceChecker) needsTexts(ctx context.Context) (bool, error) {
	if s.source.now.source != nil || s.source.before.source != nil {
		return true, nil
	}
	if s.oldText.SHA256 == "" {
		return false, nil
	}
	// No fact changed, but the findings may cite the new text, which is then best stored beside the old.
	stored, err := s.check.spool.HasText(ctx, s.oldText.SHA256)
	if err != nil {
		return false, fmt.Errorf("looking for a page's text: %w", err)
	}
	return stored, nil
}
