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
	minOverlap = 0.6
	// minContradiction is the probability from which two sentences contradict each other, in both directions.
	minContradiction = 0.9
)

// Compare reports whether two answers to a question say the same, or contradict each other
// about one subject. It needs the model only for texts that share most of their words.
func (c *Checker) Compare(ctx context.Context, question string, a, b Quote) Relation {
	language := lang.Detect(a.Text)
	ours, theirs := closestSentences(a, b, language)
	if ours.Text == "" || !haveOneSubject(question, ours, theirs, language) {
		return Unrelated
	}
	if differInOneValue(ours.Text, theirs.Text, language) {
		return Contradictory
	}
	isClose := overlap(termsOf(a.Text, language), termsOf(b.Text, language)) >= minOverlap
	if isClose && c.Supports(ctx, []Quote{a}, b.Text) && c.Supports(ctx, []Quote{b}, a.Text) {
		return Same
	}
	if c.contradict(ctx, ours.Text, theirs.Text) {
		return Contradictory
	}
	return Unrelated
}

// contradict has the model read two sentences without their titles and headings,
// since it takes any difference between those for a contradiction.
func (c *Checker) contradict(ctx context.Context, a, b string) bool {
	return a != b && c.CanJudge(ctx, a+"\n"+b) &&
		c.judge(ctx, a, b).Contradiction >= minContradiction &&
		c.judge(ctx, b, a).Contradiction >= minContradiction
}

// closestSentences returns the sentence of each quote that are most alike, or zero Quotes if none are close.
// It prefers two that differ to two that are the same.
func closestSentences(a, b Quote, language lang.Language) (ours, theirs Quote) {
	others := lang.Sentences(b.Text)
	otherTerms := make([][]string, len(others))
	for i, other := range others {
		otherTerms[i] = termsOf(other, language)
	}
	best := 0.0
	for _, sentence := range lang.Sentences(a.Text) {
		terms := termsOf(sentence, language)
		for i, other := range others {
			score := overlap(terms, otherTerms[i])
			if sentence == other {
				score = minOverlap
			}
			if score >= minOverlap && score > best {
				best = score
				ours = Quote{Context: a.Context, Text: sentence}
				theirs = Quote{Context: b.Context, Text: other}
			}
		}
	}
	return ours, theirs
}

// overlap is the share of two sets of terms that both have.
func overlap(a, b []string) float64 {
	return float64(2*countShared(a, b)) / float64(max(len(a)+len(b), 1))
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
