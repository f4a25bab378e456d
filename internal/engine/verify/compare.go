package verify

import (
	"context"
	"slices"

	"krawl/internal/text/lang"
)

// Relation is how the statements of two sources stand to each other.
type Relation uint8

// The relations.
const (
	Unrelated Relation = iota // or not judged
	Same
	Contradictory
)

const (
	// minOverlap is the share of their terms that two texts must have in common to be worth judging.
	minOverlap       = 0.5
	minContradiction = 0.9
)

// Compare reports whether two quotes say the same, or contradict each other about one subject.
// It needs the model only for quotes that share many words.
func (c *Checker) Compare(ctx context.Context, a, b Quote) Relation {
	if overlap(a.Text, b.Text) < minOverlap {
		return Unrelated
	}
	if keepsWords(a.Text, b.Text) && keepsWords(b.Text, a.Text) {
		return Same
	}
	if !hasNamesOf(a.withContext(), b.Text) && !hasNamesOf(b.withContext(), a.Text) {
		return Unrelated
	}
	if !c.CanJudge(ctx, a.Text+"\n"+b.Text) {
		if differsInOneValue(a.Text, b.Text) {
			return Contradictory
		}
		return Unrelated
	}
	forward := c.judge(ctx, a.withContext(), b.withContext())
	if forward.Contradiction >= minContradiction {
		if c.judge(ctx, b.withContext(), a.withContext()).Contradiction >= minContradiction {
			return Contradictory
		}
		return Unrelated
	}
	if c.Supports(ctx, []Quote{a}, b.Text) && c.Supports(ctx, []Quote{b}, a.Text) {
		return Same
	}
	return Unrelated
}

// overlap is the share of two texts' terms that both have.
func overlap(a, b string) float64 {
	language := lang.Detect(a)
	ours := slices.Compact(slices.Sorted(slices.Values(lang.Terms(a, language))))
	theirs := slices.Compact(slices.Sorted(slices.Values(lang.Terms(b, language))))
	shared := 0
	for _, term := range ours {
		if slices.Contains(theirs, term) {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(ours)+len(theirs), 1))
}

// differsInOneValue reports whether two texts are the same words but for one value of one kind.
func differsInOneValue(a, b string) bool {
	language := lang.Detect(a)
	ours := slices.Concat(sentencesOf(a, language)...)
	theirs := slices.Concat(sentencesOf(b, language)...)
	if len(ours) != len(theirs) {
		return false
	}
	differences := 0
	for i, w := range ours {
		other := theirs[i]
		if w.gives(other) || other.gives(w) {
			continue
		}
		if w.Kind == lang.NoValue || w.Kind != other.Kind || w.Unit != other.Unit {
			return false
		}
		differences++
	}
	return differences == 1
}
