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
	Same                      // the second says nothing that the first does not
	Contradictory
)

// minContradiction is the probability from which two sentences contradict each other, in both directions.
const minContradiction = 0.9

// Compare reports whether b, an answer to a question, only repeats a, or contradicts it about one subject. They are
// compared sentence by sentence, and the model reads only sentences that differ and share most of their words.
func (c *Checker) Compare(ctx context.Context, question string, a, b Quote) Relation {
	language := lang.Detect(a.Text)
	pairs, areAllPaired := pairSentences(a, b, language)
	if len(pairs) == 0 || !haveOneTopic(question, a, b, language) {
		return Unrelated
	}
	differing := slices.DeleteFunc(pairs, func(p pair) bool { return p.isCopy })
	var related []pair
	for _, p := range differing {
		if haveOneSubject(p.ours, p.theirs) {
			related = append(related, p)
		}
	}
	for _, p := range related {
		if differInOneValue(p.ours.Text, p.theirs.Text, language) {
			return Contradictory
		}
	}

	mayRepeat := areAllPaired && len(related) == len(differing) && referToOneThing(a, b)
	for _, p := range related {
		if mayRepeat && c.agree(ctx, p.ours.Quote, p.theirs.Quote) {
			continue
		}
		mayRepeat = false
		if c.contradict(ctx, p.ours.Text, p.theirs.Text) {
			return Contradictory
		}
	}
	if mayRepeat {
		return Same
	}
	return Unrelated
}

// agree reports whether each of two sentences follows from the other.
func (c *Checker) agree(ctx context.Context, a, b Quote) bool {
	return c.Supports(ctx, []Quote{a}, b.Text) && c.Supports(ctx, []Quote{b}, a.Text)
}

// contradict has the model read two sentences without their titles and headings,
// since it takes any difference between those for a contradiction.
func (c *Checker) contradict(ctx context.Context, a, b string) bool {
	return c.CanJudge(ctx, a+"\n"+b) &&
		c.judge(ctx, a, b).Contradiction >= minContradiction &&
		c.judge(ctx, b, a).Contradiction >= minContradiction
}

// differInOneValue reports whether two sentences are the same words but for one value of one kind.
func differInOneValue(a, b string, language lang.Language) bool {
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
