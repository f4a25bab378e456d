package lookout

import (
	"slices"

	"krawl/internal/platform/store"
	"krawl/internal/service/run"
)

// This file decides which runs are notable: those whose event goes even to a client that wants only changes.

// isNotable decides it for a run that completed.
func (v *verdict) isNotable() bool {
	hasChanges := len(v.changes) > 0 || v.omitted > 0
	hasOutageNews := v.outageBegan || len(v.recovered) > 0 || len(v.news) > 0
	return hasChanges || hasOutageNews || len(v.gone) > 0
}

// noteEndOf tells a client that heard of the last run's error that it is over.
func (v *verdict) noteEndOf(lastError string) {
	isTold := len(v.recovered)+len(v.gone) > 0 || len(v.news) > 0
	if lastError != "" && !isTold && !run.IsCancelled(lastError) {
		v.news = append(v.news, "it works again, after the error "+lastError)
	}
}

// isNotable decides it for any run. An error is notable unless it only repeats the last.
func isNotable(outcome run.Outcome, lastError *string) bool {
	if outcome.Report != nil {
		return outcome.Notable
	}
	return outcome.Notable || lastError == nil || *lastError != outcome.Code
}

// allReportedGone reports whether an earlier run reported every source as gone. The error
// that none can be read is then not notable.
func allReportedGone(sources []*sourceCheck) bool {
	isUnreported := func(s *sourceCheck) bool { return !s.Gone || !s.OutageNotified }
	return len(sources) > 0 && !slices.ContainsFunc(sources, isUnreported)
}

// markErrorNotified makes an error count as a repeat, so that the run that is ending in it is not notable.
func markErrorNotified(tx *store.Tx, lookoutID, code string) error {
	return tx.Exec(`UPDATE lookouts SET last_error = $2 WHERE id = $1`, lookoutID, code)
}
