package lookout

import (
	"context"
	"slices"

	"krawl/internal/engine/change"
	"krawl/internal/text/document"
)

// maxFactsOfNewSource bounds what one new source may add to a run's changes.
const maxFactsOfNewSource = 5

// dropRepeats sets aside, where only what is relevant is watched, a new finding
// that some source had already, and a removal that some source still states.
func (c *check) dropRepeats(ctx context.Context) error {
	filtered := slices.DeleteFunc(slices.Clone(c.sources), func(s *sourceCheck) bool { return c.watchesAll(s.SourceRef) })
	if !mayRepeat(filtered) {
		return nil
	}
	checked := map[string]*sourceCheck{}
	var factsBefore, factsNow []string
	for _, source := range c.sources {
		checked[source.key()] = source
		factsNow = append(factsNow, source.Facts...)
	}
	for key, b := range c.baselines.byKey {
		factsBefore = append(factsBefore, b.Facts...)
		if checked[key] == nil && !b.IsRequestedURL() {
			factsNow = append(factsNow, b.Facts...)
		}
	}
	entailment := c.newEntailment(ctx)
	c.dropKnown(filtered, change.NewKnown(factsBefore, entailment), change.NewKnown(factsNow, entailment))

	// A baseline lists only its best facts. The rest are in its snapshot, which is read only now that it matters.
	for key, b := range c.baselines.byKey {
		if len(b.Facts) < maxFacts || b.Snapshot == nil || !mayRepeat(filtered) {
			continue
		}
		before, err := c.allFacts(ctx, &b, entailment)
		if err != nil {
			return err
		}
		now := before
		if isSnapshotOutdated(&b, checked[key]) {
			now = change.NewKnown(nil, nil)
		}
		c.dropKnown(filtered, before, now)
	}
	reportOnce(filtered, entailment)
	return nil
}

// mayRepeat reports whether any of the sources has a new or a removed fact.
func mayRepeat(sources []*sourceCheck) bool {
	isNewOrRemoved := func(c change.Change) bool { return c.Kind != change.Changed }
	return slices.ContainsFunc(sources, func(s *sourceCheck) bool {
		return slices.ContainsFunc(s.Changes, isNewOrRemoved)
	})
}

// dropKnown sets aside the new facts that were known before, and the removed ones that are still known now.
func (c *check) dropKnown(sources []*sourceCheck, before, now *change.Known) {
	for _, source := range sources {
		source.SetAsideWhere(change.Wording, func(changed change.Change) bool {
			switch {
			case c.always.Matches(changed.Text), changed.NeedsSubject():
				return false
			case changed.Kind == change.New:
				return before.Has(changed.Text)
			}
			return changed.Kind == change.Removed && !source.isGonePage() && now.Has(changed.Text)
		})
	}
}

// isSnapshotOutdated reports whether a baseline's snapshot no longer says what a watched
// source says. checked is nil if this run did not check the source.
func isSnapshotOutdated(b *baseline, checked *sourceCheck) bool {
	if checked == nil {
		return b.IsRequestedURL() // it was taken off the request's urls
	}
	return checked.snapshotID != nil || checked.Gone || checked.dropped
}

// allFacts indexes every relevant passage of a baseline's snapshot.
func (c *check) allFacts(ctx context.Context, b *baseline, entailment change.Entailment) (*change.Known, error) {
	permit := document.Permit{OtherSize: b.Snapshot.Weight}
	defer permit.Release()
	page, err := c.storedPage(ctx, b, &permit)
	if err != nil {
		return nil, err
	}
	if page == nil {
		return change.NewKnown(nil, nil), nil
	}
	return change.NewKnown(relevantPassages(c.spec.Query, page.Document), entailment), nil
}

// reportOnce leaves a new fact to the first source that has it, and holds a new source to maxFactsOfNewSource.
func reportOnce(sources []*sourceCheck, entailment change.Entailment) {
	var reported []string
	for _, source := range sources {
		if len(source.Changes) == 0 {
			continue
		}
		elsewhere := change.NewKnown(reported, entailment)
		source.SetAsideWhere(change.Wording, func(c change.Change) bool {
			return c.Kind == change.New && elsewhere.Has(c.Text)
		})
		count := 0
		source.SetAsideWhere(change.Irrelevant, func(change.Change) bool {
			count++
			return source.isNew && count > maxFactsOfNewSource
		})
		for _, c := range source.Changes {
			if c.NewQuote != "" {
				reported = append(reported, c.NewQuote)
			}
		}
	}
}

func (s *sourceCheck) isGonePage() bool { return s.Gone && s.IsRequestedURL() }
