package lookout

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/change"
	"krawl/internal/engine/research"
	"krawl/internal/platform/secret"
	"krawl/internal/text/document"
)

// maxMissing is how many followed pages that are not there are still looked for.
const maxMissing = 100

// followState is what a run leaves of its read.follow. Its JSON is a stored format.
type followState struct {
	Follow string `json:"follow,omitempty"`
	// Roots are the urls that have been followed, so that a page which they newly lead to is new.
	Roots []string `json:"roots,omitempty"`
	// Overflow says that there were more pages than max_pages.
	Overflow bool `json:"overflow,omitempty"`
}

// isMissing reports whether a followed page is not there to be read.
func (b *baseline) isMissing() bool {
	return b.Via != "" && (b.Gone || b.Snapshot == nil && b.IsAbsent)
}

// followedPages lists the pages of a site that earlier runs found. Those of a list are found afresh.
func (c *check) followedPages() (followed, missing []research.SourceRef) {
	if c.last.Follow != c.spec.Reading().Follow {
		return nil, nil
	}
	for _, key := range slices.Sorted(maps.Keys(c.baselines.byKey)) {
		b := c.baselines.byKey[key]
		if b.Page > 0 || !slices.Contains(c.spec.URLs, b.Via) || b.isMissing() && len(missing) == maxMissing {
			continue
		}
		followed = append(followed, b.SourceRef)
		if b.isMissing() {
			missing = append(missing, b.SourceRef)
		}
	}
	return followed, missing
}

// hasRoomAgain reports whether pages that were left out may now fit, so that the links of all must be read again.
func (c *check) hasRoomAgain(present int) bool {
	read := c.spec.Reading()
	return read.Follow == research.FollowLinks && c.last.Overflow && len(c.spec.URLs)+present < read.PageLimit()
}

// hasSeenAllOf reports whether the last run saw every page that one of the urls led to.
func (c *check) hasSeenAllOf(root string) bool {
	return c.last.Follow == c.spec.Reading().Follow && slices.Contains(c.last.Roots, root) && !c.last.Overflow
}

func (c *check) nextFollowState(following research.Following) followState {
	next := followState{Follow: c.spec.Reading().Follow, Overflow: following.Overflow}
	if next.Follow == "" {
		return next
	}
	// The links of an unchanged page were not looked at.
	if next.Follow == research.FollowLinks && c.readsLazily() {
		next.Overflow = next.Overflow || c.last.Overflow
	}
	for _, root := range c.spec.URLs {
		hasFailed := func(s *sourceCheck) bool { return s.URL == root && s.failed && s.Snapshot == nil && !s.IsAbsent }
		wasFollowed := next.Follow == c.last.Follow && slices.Contains(c.last.Roots, root)
		if wasFollowed || following.Failed[root] == nil && !slices.ContainsFunc(c.sources, hasFailed) {
			next.Roots = append(next.Roots, root)
		}
	}
	return next
}

func (c *check) followWarnings(following research.Following) (warnings []string) {
	for _, root := range slices.Sorted(maps.Keys(following.Failed)) {
		cause := secret.MaskText(following.Failed[root].Error())
		warnings = append(warnings, fmt.Sprintf("New pages of %s are not being found: %s.", secret.Mask(root), cause))
	}
	if c.nextFollowState(following).Overflow {
		warnings = append(warnings, fmt.Sprintf("There are more pages than the %d of max_pages, "+
			"and the others are not watched.", c.spec.Reading().PageLimit()))
	}
	return warnings
}

// appear returns the changes of a page that a site or a list did not have before.
func (s *sourceChecker) appear(ctx context.Context, page *fetch.Page, facts []string) change.Result {
	result := s.diff(ctx, &fetch.Page{}, page, facts)
	result.SetAsideWhere(change.Navigation, change.Change.IsOutsideText)
	if s.source.Page == 0 && len(result.Changes) > 0 {
		result.Changes = slices.Insert(result.Changes, 0, change.PageNew(page.Document))
	}
	return result
}

// checkDeparted adds the pages that a sitemap no longer has, and those past the end of a list that has become shorter.
func (c *check) checkDeparted(ctx context.Context, following research.Following) error {
	departed := following.Unlisted
	for _, b := range c.baselines.byKey {
		isBefore := func(s *sourceCheck) bool { return s.Root() == b.Via && (s.Page >= b.Page || s.failed) }
		isList := c.spec.Reading().Follow == research.FollowNext && slices.Contains(c.spec.URLs, b.Via)
		if isList && b.Page > 0 && !following.Overflow && !slices.ContainsFunc(c.sources, isBefore) {
			departed = append(departed, b.SourceRef)
		}
	}
	for _, ref := range departed {
		if err := c.depart(ctx, ref); err != nil {
			return err
		}
	}
	sortSources(c.sources, c.spec.URLs)
	return nil
}

func (c *check) depart(ctx context.Context, ref research.SourceRef) error {
	s := &sourceChecker{check: c, source: c.newSourceCheck(ref), permit: &document.Permit{}}
	defer s.permit.Release()
	source := s.source
	if source.Snapshot == nil || source.Gone {
		return nil
	}
	s.permit.OtherSize = source.Snapshot.Weight
	before, err := s.storedPage(ctx)
	if before == nil {
		return err
	}
	if ref.Page == 0 {
		source.Changes = []change.Change{change.PageGone(before.Document)}
		source.Gone = true
	} else {
		source.Result = s.diff(ctx, before, &fetch.Page{}, nil)
		source.SetAsideWhere(change.Navigation, change.Change.IsOutsideText)
	}
	s.citeVersions(before, nil)
	source.dropped = true
	source.changeBytes = change.Size(source.Changes)
	c.addSource(source)
	return s.spool(ctx)
}

// lists returns the pages of each list that read.follow walks, in order.
func (c *check) lists() (lists [][]*sourceCheck) {
	if c.spec.Reading().Follow != research.FollowNext {
		return nil
	}
	for _, root := range c.spec.URLs {
		isOther := func(s *sourceCheck) bool { return s.Root() != root }
		if pages := slices.DeleteFunc(slices.Clone(c.sources), isOther); len(pages) > 0 {
			lists = append(lists, pages)
		}
	}
	return lists
}

// holdBrokenLists leaves a list as it was while one of its pages is briefly down,
// since what moved to that page could not be told from what was removed.
func (c *check) holdBrokenLists() {
	isBrieflyDown := func(s *sourceCheck) bool { return s.failed && s.Snapshot != nil && s.FailedRuns < outageRuns }
	for _, pages := range c.lists() {
		if !slices.ContainsFunc(pages, isBrieflyDown) {
			continue
		}
		for _, page := range pages {
			if !page.failed && page.isWatched() {
				page.isHeld = true
				page.Result = change.Result{}
			}
		}
	}
}

// settleLists is for what is left of the lists' changes once their moves have been dropped.
func (c *check) settleLists(ctx context.Context, following research.Following) error {
	for _, pages := range c.lists() {
		if following.Overflow && len(pages) > 1 {
			setAsideShifted(pages)
		}
		if err := c.dropFrameOfList(ctx, pages); err != nil {
			return err
		}
	}
	return nil
}

// setAsideShifted sets aside what the earlier pages' changes pushed past the last watched page, or pulled into it.
func setAsideShifted(pages []*sourceCheck) {
	hasKind := map[change.Kind]bool{}
	for _, page := range pages[:len(pages)-1] {
		for _, c := range page.Changes {
			hasKind[c.Kind] = true
		}
	}
	pages[len(pages)-1].SetAsideWhere(change.Irrelevant, func(c change.Change) bool {
		return c.Kind == change.Removed && hasKind[change.New] || c.Kind == change.New && hasKind[change.Removed]
	})
}

// dropFrameOfList leaves out, of a page that came or went, the lines that the list's first page has too.
func (c *check) dropFrameOfList(ctx context.Context, pages []*sourceCheck) error {
	cameOrWent := func(s *sourceCheck) bool { return len(s.Changes) > 0 && (s.dropped || !s.hadBaseline) }
	if !slices.ContainsFunc(pages[1:], cameOrWent) {
		return nil
	}
	first := c.baselines.byKey[pages[0].key()]
	permit := document.Permit{OtherSize: cmp.Or(first.Snapshot, &snapshot{}).Weight}
	defer permit.Release()
	stored, err := c.storedPage(ctx, &first, &permit)
	if stored == nil {
		return err
	}
	for _, page := range pages[1:] {
		if cameOrWent(page) {
			page.Changes = slices.DeleteFunc(page.Changes, func(c change.Change) bool {
				return !c.IsPriceOrState() && strings.Contains(stored.Document.Text, c.Text)
			})
		}
	}
	return nil
}
