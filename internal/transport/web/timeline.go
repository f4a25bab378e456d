package web

import (
	"slices"

	"krawl/internal/platform/store"
	"krawl/internal/service/run"
)

const (
	changedRunsPerPage = 8
	changesPerRun      = 6
	// quietRunsListed is how many of the runs between two changes are named.
	quietRunsListed = 8
)

// timeline is a page of a lookout's runs with changes, and the runs between them folded away.
type timeline struct {
	// Since are the runs after the last change. Its Latest has what the latest of them set aside.
	Since   quietRuns
	Latest  changedRun
	Entries []timelineEntry
	Pager   pager
}

type timelineEntry struct {
	changedRun
	// Earlier are the runs between it and the change before.
	Earlier quietRuns
}

type quietRuns struct {
	Count  int
	Listed []run.LookoutRun
	// Failed counts those of Listed.
	Failed int
	// More links to the rest, if there are more.
	More string
}

func idOfRun(item run.LookoutRun) string { return item.ID }

func (r *request) loadTimeline(id string, l listing) (t timeline, err error) {
	paging := store.Paging{Limit: changedRunsPerPage + 1, Before: l.Get("before")}
	changed, err := r.Tasks.Runs(r.ctx, id, true, paging)
	if err != nil {
		return t, err
	}
	numberAt := func(i int) int {
		if i < len(changed.Items) {
			return changed.Items[i].Number
		}
		return 0
	}
	shown := changed.Items[:min(len(changed.Items), changedRunsPerPage)]
	page := store.Page[run.LookoutRun]{Items: shown, HasMore: len(changed.Items) > len(shown)}
	t.Pager = newList(l, page, idOfRun).Pager
	for i, item := range shown {
		var entry timelineEntry
		entry.changedRun, err = r.loadChanges(item, changesPerRun, l.URL())
		if err != nil {
			return t, err
		}
		entry.Earlier, err = r.loadQuietRuns(id, item.ID, numberAt(i+1))
		if err != nil {
			return t, err
		}
		t.Entries = append(t.Entries, entry)
	}
	if paging.Before != "" {
		return t, nil
	}
	t.Since, err = r.loadQuietRuns(id, "", numberAt(0))
	at := slices.IndexFunc(t.Since.Listed, func(item run.LookoutRun) bool { return item.SetAside > 0 })
	if err == nil && at >= 0 {
		t.Latest, err = r.loadChanges(t.Since.Listed[at], 0, l.URL())
	}
	return t, err
}

// loadQuietRuns reads the runs that have ended, before the one with an id and after the one with a number.
func (r *request) loadQuietRuns(lookoutID, beforeID string, afterNumber int) (quiet quietRuns, err error) {
	runs, err := r.Tasks.Runs(r.ctx, lookoutID, false, store.Paging{Limit: quietRunsListed, Before: beforeID})
	for _, item := range runs.Items {
		hasChanges := item.HasChanges != nil && *item.HasChanges // it has ended since the caller looked
		if item.Number <= afterNumber || !item.Status.Final() || hasChanges {
			continue
		}
		quiet.Count = max(quiet.Count, item.Number-afterNumber)
		quiet.Listed = append(quiet.Listed, item)
		if item.Status == run.Failed {
			quiet.Failed++
		}
	}
	if quiet.Count > len(quiet.Listed) && runs.HasMore {
		quiet.More = lookoutPath(lookoutID) + "/runs?before=" + quiet.Listed[len(quiet.Listed)-1].ID
	}
	return quiet, err
}

// Setback is why the lookout's latest run failed, or "".
func (t timeline) Setback() string {
	if len(t.Since.Listed) == 0 || t.Since.Listed[0].Status != run.Failed {
		return ""
	}
	return *t.Since.Listed[0].Detail
}
