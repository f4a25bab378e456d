package research

import (
	"context"
	"slices"

	"krawl/internal/engine/verify"
)

const (
	// maxComparedTokens bounds what the entailment model reads to compare a report's claims.
	maxComparedTokens = 500
	// compareTimeShare is the share of a run's remaining time that comparing may take, a wait for the model included.
	compareTimeShare = 0.5
)

// reconcile compares drafts from different sources, the best-ranked first. It merges
// those that say the same, and marks those that contradict each other.
func (c *Collection) reconcile(ctx context.Context, drafts []draft) []draft {
	ctx, cancel := withTimeShare(ctx, compareTimeShare)
	defer cancel()
	checker := verify.NewChecker(c.engine.Models, maxComparedTokens)
	defer c.noteFailureOf(checker)

	var kept []draft
	for _, d := range drafts {
		at, relation := c.findRelated(ctx, checker, kept, d)
		switch relation {
		case verify.Same:
			kept[at].addEvidence(d.evidence...)
			continue
		case verify.Contradictory:
			if kept[at].dispute == 0 {
				kept[at].dispute = at + 1
			}
			d.dispute = kept[at].dispute
		}
		kept = append(kept, d)
	}
	return kept
}

// findRelated returns the first of some drafts that d repeats, or else the first that it contradicts.
func (c *Collection) findRelated(
	ctx context.Context, checker *verify.Checker, drafts []draft, d draft,
) (int, verify.Relation) {
	at := -1
	found := verify.Unrelated
	for i, other := range drafts {
		if slices.ContainsFunc(d.evidence, func(e evidence) bool { return other.cites(e.finding.doc) }) {
			continue
		}
		relation := checker.Compare(ctx, c.req.Query, other.statement(), d.statement())
		if relation == verify.Same {
			return i, relation
		}
		if found == verify.Unrelated {
			at = i
			found = relation
		}
	}
	return at, found
}

// disagreements returns groups of drafts, as indexes, in which each contradicts another.
func disagreements(drafts []draft) [][]int {
	groups := make([][]int, len(drafts)+1)
	for i, d := range drafts {
		groups[d.dispute] = append(groups[d.dispute], i)
	}
	return slices.DeleteFunc(groups[1:], func(group []int) bool { return len(group) == 0 })
}

// noteFailureOf adds to the run's failures that a checker had to do without its model, if it had.
func (c *Collection) noteFailureOf(checker *verify.Checker) {
	if err := checker.Err(); err != nil {
		c.progress.fail(toolModels, "", err)
	}
}
