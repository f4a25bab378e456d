package change

import (
	"slices"

	"krawl/internal/text/document"
)

const (
	// minEntailment is the probability from which one sentence follows from another.
	minEntailment = 0.5
	// minEntailmentOfSwap is for a short sentence in which one phrase took the place of another.
	// The model takes related words, such as "resigned" and "was dismissed", for synonyms.
	minEntailmentOfSwap = 0.99
	// minSentenceTokens is the length of the shortest line that can be put in other words.
	minSentenceTokens = 4
	// From longSentenceBytes on, the model does not notice that an "only" or an "unless" governs another clause.
	longSentenceBytes = 250
	// maxGap is the most sentences in a row that are taken for a rewording of those that they replace.
	maxGap = 12
	// The model reads so many bytes in one comparison, or far fewer once there is a change to tell anyway.
	maxJudgedBytes        = 12_000
	maxJudgedBytesIfAlert = 1_600
)

// wordingJudge asks the model whether sentences say the same, within a budget.
type wordingJudge struct {
	entailment  Entailment
	judgedBytes int
	hasAlert    bool
}

// areSame reports whether each of two sentences follows from the other. In doubt they are not.
func (j *wordingJudge) areSame(a, b *fact) bool {
	budget := maxJudgedBytes
	if j.hasAlert {
		budget = maxJudgedBytesIfAlert
	}
	size := len(a.text) + len(b.text)
	if j.entailment == nil || !a.isSentence() || !b.isSentence() || j.judgedBytes+2*size > budget {
		return false
	}
	needed := minEntailment
	edits := findEdits(a.tokens, b.tokens)
	if size > 2*longSentenceBytes && slices.ContainsFunc(edits, func(e edit) bool { return e.movesQualifier(a, b) }) {
		return false
	}
	if len(edits) == 1 && !edits[0].isInsertion() && isShortLine(a.tokens) {
		needed = minEntailmentOfSwap
	}
	// The longer follows from the shorter less often, so that way is tried first.
	if len(a.text) > len(b.text) {
		a, b = b, a
	}
	j.judgedBytes += size
	if j.entailment(a.text, b.text) < needed {
		return false
	}
	j.judgedBytes += size
	return j.entailment(b.text, a.text) >= needed
}

func (e edit) movesQualifier(a, b *fact) bool {
	return slices.ContainsFunc(a.tokens[e.a.start:e.a.end], token.isQualifier) ||
		slices.ContainsFunc(b.tokens[e.b.start:e.b.end], token.isQualifier)
}

// isSentence reports whether a fact is prose, and no label, name or control, in which every word counts.
func (f *fact) isSentence() bool {
	isProse := f.kind == document.Paragraph || f.kind == document.Item || f.kind == document.Entry
	hasGrammar := f.endsWithStop() || slices.ContainsFunc(f.tokens, token.isFiller)
	return isProse && len(f.tokens) >= minSentenceTokens && hasGrammar
}

// doubt is a pair of facts that may differ in wording alone.
type doubt struct {
	older, newer *fact
	index        int // of its change among the differences
}

// settleWording gives a reason to the changes in doubt that are only wording. It then tries the
// facts with no partner, since a sentence in wholly other words has none, and adds those that it pairs.
func (c *comparison) settleWording(differences []Change, doubts []doubt, before, after []*fact) []Change {
	if c.wording.entailment == nil {
		return differences
	}
	told := 0
	for _, d := range differences {
		if d.reason == "" {
			told++
		}
	}
	c.wording.hasAlert = c.wording.hasAlert || told > len(doubts)
	for _, d := range doubts {
		change := &differences[d.index]
		switch {
		case change.reason != "":
		case c.wording.areSame(d.older, d.newer):
			change.reason = Wording
		default:
			c.wording.hasAlert = true
		}
	}
	for _, p := range pairsInGaps(before, after) {
		older, newer := joinFacts(p.older), joinFacts(p.newer)
		if older.regionReason() != "" || len(decisiveEdits(older, newer, findEdits(older.tokens, newer.tokens))) > 0 {
			continue
		}
		if !c.wording.areSame(older, newer) {
			c.wording.hasAlert = true
			continue
		}
		for _, f := range slices.Concat(p.older, p.newer) {
			f.partner = f
		}
		differences = append(differences, c.wholeChange(older, newer, Wording))
	}
	return differences
}

// replacement is some facts, and those that stand in their place.
type replacement struct{ older, newer []*fact }

// pairsInGaps pairs the facts with no partner that follow the same neighbour in both documents:
// one by one if they are as many, and otherwise all together if they are few.
func pairsInGaps(before, after []*fact) (pairs []replacement) {
	const maxJoinedInGap = 3
	for i := 0; i < len(before); i++ {
		older := unpairedRun(before, i)
		if len(older) == 0 {
			continue
		}
		start := 0
		if i > 0 {
			start = before[i-1].partner.index + 1
		}
		i += len(older)
		newer := unpairedRun(after, start)
		switch {
		case len(older) == len(newer) && len(older) <= maxGap:
			for n := range older {
				pairs = append(pairs, replacement{older[n : n+1], newer[n : n+1]})
			}
		case len(newer) > 0 && max(len(older), len(newer)) <= maxJoinedInGap:
			pairs = append(pairs, replacement{older, newer})
		}
	}
	return pairs
}

func unpairedRun(facts []*fact, start int) []*fact {
	end := start
	for end < len(facts) && facts[end].partner == nil {
		end++
	}
	return facts[min(start, end):end]
}
