package lookout

import (
	"context"
	"errors"
	"fmt"
	"strings"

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
	failed       bool
	blank        bool // it failed, but only as a hit that never had any text
	dropped      bool // it is no longer worth a baseline

	changes     []change.Change
	changeBytes int // their size
	omitted     int // how many more there were than fit in maxChangeBytes

	now    version
	before version
}

// version is a source as it is or as it was, for a report to cite.
type version struct {
	// source is nil unless there may be a change to cite it for. Its text is in the run's spool.
	source *report.Source
	// quotes has true for each quote that is known to occur in its text.
	quotes map[string]bool
	// places say where the quotes that a report may make claims of stand in its text.
	places map[string]*document.Place
}

// readOutcome is a source's page, or why it could not be read.
type readOutcome struct {
	page    *fetch.Page
	failure error
}

// sourceChecker checks one source. It holds the pages, which are large, only until it has spooled them.
type sourceChecker struct {
	check  *check
	source *sourceCheck
	permit *document.Permit

	newBody []byte // the bytes of the next snapshot, if they changed
	oldText run.Text
	newText run.Text
}

// checkSource reads a source, and compares it with its baseline. It runs beside others.
// Its error is not the source's failure, but one that the run cannot go on after.
func (c *check) checkSource(ctx context.Context, pending *research.PendingRead) (readOutcome, error) {
	checker := &sourceChecker{check: c, source: c.newSourceCheck(pending.Source), permit: &pending.Permit}
	read, err := checker.read(ctx, pending)
	if err != nil {
		return readOutcome{}, err
	}
	if read.failure == nil {
		err := checker.compare(ctx, read.page)
		if errors.Is(err, errCollapsed) {
			read = readOutcome{failure: err}
		} else if err != nil {
			return readOutcome{}, err
		}
	}
	if read.failure != nil {
		if err := checker.recordFailure(ctx, read.failure); err != nil {
			return readOutcome{}, err
		}
	}
	if err := checker.spool(ctx); err != nil {
		return readOutcome{}, err
	}
	checker.findMutedQuotes()
	checker.source.changeBytes = change.Size(checker.source.changes)
	c.addSource(checker.source)
	return read, nil
}

func (c *check) newSourceCheck(ref research.SourceRef) *sourceCheck {
	b, hadBaseline := c.baselines.byKey[baselineKey(ref)]
	if b.TextFromSearch != ref.TextFromSearch || b.HTML != ref.HTML {
		// It is read in another way than before, so its texts cannot be compared.
		b = baseline{Facts: b.Facts}
	}
	source := &sourceCheck{baseline: b, hadBaseline: hadBaseline, wasRequested: b.IsRequestedURL()}
	source.SourceRef = ref
	return source
}

// read fetches the source. If the site says that it has not changed, the page is the stored one.
func (s *sourceChecker) read(ctx context.Context, pending *research.PendingRead) (readOutcome, error) {
	fetchPage := func(validators fetch.Validators) readOutcome {
		options := research.ReadOptions{Original: true, Whole: s.source.IsRequestedURL(), Validators: validators}
		page, err := pending.Read(ctx, options)
		if err != nil {
			return readOutcome{failure: err}
		}
		return readOutcome{page: page.Original}
	}
	snapshot := s.source.Snapshot
	if snapshot == nil {
		return fetchPage(fetch.Validators{}), nil
	}
	s.permit.OtherSize = snapshot.Weight
	read := fetchPage(snapshot.Validators)
	if !errors.Is(read.failure, fetch.ErrNotModified) {
		return read, nil
	}
	stored, err := s.storedPage(ctx)
	if err != nil {
		return readOutcome{}, err
	}
	if stored == nil {
		s.permit.Release() // it must not be held while waiting for the site
		return fetchPage(fetch.Validators{}), nil
	}
	return readOutcome{page: stored}, nil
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

// findMutedQuotes notes which quotes of muted values can be cited, since they may be older than either text.
func (s *sourceChecker) findMutedQuotes() {
	inNow := map[string]bool{}
	inBefore := map[string]bool{}
	for _, muted := range s.source.mutedChanges() {
		inNow[muted.NewQuote] = strings.Contains(s.newText.Text, muted.NewQuote)
		inBefore[muted.OldQuote] = strings.Contains(s.oldText.Text, muted.OldQuote)
	}
	s.source.now.quotes = inNow
	s.source.before.quotes = inBefore
}
