package lookout

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/engine/change"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/service/run"
	"krawl/internal/text/document"
	"krawl/internal/text/selector"
)

// outageRuns is how many runs in a row a source may fail before its client is notified,
// and how many it takes to believe that a page is gone or has collapsed.
const outageRuns = 3

// availability is the part of a baseline that follows a source's failures.
type availability struct {
	// FailedRuns counts the runs in a row that could not read it, up to outageRuns.
	FailedRuns int `json:"unread,omitempty"`
	// MissingRuns counts the latest of those that got a 404 or a 410.
	MissingRuns int `json:"missing,omitempty"`
	// DoubtfulRuns counts the latest of those whose outage may be a change after all.
	DoubtfulRuns int `json:"shrunk,omitempty"`
	// Doubted is a hash of a file that seemed half written.
	Doubted string `json:"doubted,omitempty"`
	// Failure is why the last run could not read it. Format 1 has none.
	Failure string `json:"failure,omitempty"`
	// Notice is what the site first said of its outage.
	Notice         string `json:"notice,omitempty"`
	OutageNotified bool   `json:"told,omitempty"`
	// Gone says that it was reported as gone, since it stayed missing.
	Gone bool `json:"gone,omitempty"`
	// IsAbsent says that the last read found nothing to watch there, and no fault.
	IsAbsent bool `json:"absent,omitempty"`
}

// countSuccess leaves OutageNotified, since the client is still to be notified of the recovery.
func (a *availability) countSuccess() {
	*a = availability{OutageNotified: a.OutageNotified}
}

func (a *availability) countFailure(cause error) {
	a.FailedRuns = min(a.FailedRuns+1, outageRuns)
	a.Failure = cause.Error()
	a.IsAbsent = isNotFound(cause) || errors.Is(cause, fetch.ErrDisallowed) || errors.Is(cause, selector.ErrNoMatch)
	if errors.As(cause, new(doubtfulError)) {
		a.DoubtfulRuns++
	} else {
		a.DoubtfulRuns = 0
	}
	switch {
	case errors.Is(cause, index.ErrGone):
		a.MissingRuns = outageRuns // a deleted file is no passing fault
	case isNotFound(cause), errors.Is(cause, index.ErrFolderEmpty):
		a.MissingRuns = min(a.MissingRuns+1, outageRuns)
	default:
		a.MissingRuns = 0
	}
}

func isNotFound(err error) bool {
	status, ok := errors.AsType[*fetch.StatusError](err)
	return ok && (status.Code == http.StatusNotFound || status.Code == http.StatusGone)
}

// isWatched tells a source from a hit that the lookout has never read, whose failure is only the run's.
func (b *baseline) isWatched() bool {
	return (b.IsRequestedURL() || b.Snapshot != nil) && !b.isMissing()
}

// noteLongOutage marks a source as notified once it has failed for outageRuns, and reports whether it did so now.
func (b *baseline) noteLongOutage() bool {
	if b.OutageNotified || !b.isWatched() || b.FailedRuns < outageRuns {
		return false
	}
	b.OutageNotified = true
	return true
}

// recordFailure notes that the source could not be read. Its facts stay, unless it is gone for good.
func (s *sourceChecker) recordFailure(ctx context.Context, cause error) error {
	source := s.source
	isHit := !source.IsRequestedURL()
	if isHit && research.Excluded(cause) {
		source.dropped = true
		return nil
	}
	if gone, ok := errors.AsType[*index.GoneError](cause); ok && s.isOtherCopy(gone.FolderChangedAt) {
		cause = errOtherCopy
	}
	if blocked, ok := errors.AsType[*fetch.BlockedError](cause); ok && source.Notice == "" && source.isWatched() {
		source.Notice = blocked.Words
		source.hasNewNotice = blocked.Words != "" && source.IsRequestedURL()
	}
	source.failed = true
	source.blank = isHit && source.Snapshot == nil && errors.Is(cause, document.ErrEmpty)
	source.countFailure(cause)
	source.FailedWith = s.readingHash()
	source.IsNew = source.IsNew || source.Via != "" && source.Snapshot == nil && isNotFound(cause)
	// A hit that the first run of a search could not read keeps a baseline, so that it is not taken for new later.
	source.dropped = isHit && !source.hadBaseline && s.check.hasSearched(source.Tool)
	if source.MissingRuns < outageRuns || source.Gone {
		return nil
	}
	return s.recordGone(ctx)
}

// recordGone reports that a source is gone. One of the request's urls keeps its baseline for its return.
// A hit is forgotten, and its facts are removed.
func (s *sourceChecker) recordGone(ctx context.Context) error {
	source := s.source
	before, err := s.storedPage(ctx)
	if err != nil {
		return err
	}
	switch {
	case before != nil && source.IsRequestedURL():
		source.Changes = []change.Change{change.PageGone(before.Document)}
	case before != nil:
		before.Document.Feed = false // its entries did not scroll off
		source.Result = s.diff(ctx, before, &fetch.Page{}, nil)
	}
	s.citeVersions(before, nil)
	source.failed = before == nil
	source.Gone = true
	source.Facts = nil
	source.dropped = !source.IsRequestedURL()
	return nil
}

// isOutage reports whether a run could check nothing. A search that answers with no hit is no outage.
func isOutage(sources []*sourceCheck, answered []string) bool {
	if len(sources) == 0 {
		return len(answered) == 0
	}
	return !slices.ContainsFunc(sources, func(s *sourceCheck) bool { return !s.failed || s.blank })
}

// outageOutcome ends a run that could check nothing. Only the counts of failures advance. The run's
// error notifies of every source, so each gets a notice on its recovery too.
func (c *check) outageOutcome(warnings []string) run.Outcome {
	alreadyReported := allReportedGone(c.sources)
	hasNewNotice := false
	for _, source := range c.sources {
		source.OutageNotified = source.isWatched()
		hasNewNotice = hasNewNotice || source.hasNewNotice
	}
	return run.Outcome{Notable: hasNewNotice, Baseline: func(tx *store.Tx) error {
		if alreadyReported {
			if err := markErrorNotified(tx, c.lookoutID, research.SourcesUnavailable); err != nil {
				return err
			}
		}
		return c.saveSources(tx, warnings)
	}}
}

// searchOutageNews names the searches that have now been down for long, and those that are back.
// before and now count each search's failed runs, as state.FailedSearches does.
func searchOutageNews(before, now map[string]int, answered []string) []string {
	var news []string
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if now[name] == outageRuns {
			news = append(news, name+" could not be searched for three runs")
		}
	}
	for _, name := range answered {
		if before[name] >= outageRuns {
			news = append(news, name+" can be searched again")
		}
	}
	return news
}
