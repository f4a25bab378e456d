package change

import (
	"cmp"
	"slices"
	"time"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/pattern"
)

// Entailment returns the probability that an English hypothesis follows from a premise, or 0 if it cannot tell.
type Entailment func(premise, hypothesis string) float64

// Options say what counts as a change. The zero value knows no rewording, and no date.
type Options struct {
	Entailment Entailment
	// Then and Now are when the two documents were read.
	Then, Now time.Time
	// Query is what the user asked. A counter that it names is no noise.
	Query string
	// Exact tells every difference that the user does not ignore.
	Exact          bool
	Ignore, Always pattern.List
	// Matters, if set, picks the changes that are watched. The others are [Irrelevant].
	Matters func(Change) bool
	// MaxBytes, if set, bounds the [Size] of the changes.
	MaxBytes int
}

// comparison is the state of one call of Compare.
type comparison struct {
	options      Options
	older, newer *document.Document
	language     lang.Language
	title        string
	links        linkSets
	wording      wordingJudge
	result       Result
}

// Compare returns what differs from one document to the other. Either may be nil, for a page with no facts.
func Compare(older, newer *document.Document, options Options) Result {
	older = cmp.Or(older, &document.Document{})
	newer = cmp.Or(newer, &document.Document{})
	sample := max(older.Text, newer.Text) // the same whichever is older
	c := &comparison{
		options:  options,
		older:    older,
		newer:    newer,
		language: lang.Detect(sample),
		title:    subjectOfPage(newer, older),
	}
	if !options.Exact && lang.IsEnglish(sample) {
		c.wording.entailment = options.Entailment
	}
	switch {
	case older.Feed || newer.Feed:
		c.compareFeeds()
	case isLarge(older.Blocks) || isLarge(newer.Blocks):
		c.compareLarge()
	default:
		c.add(c.compareBlocks(older.Blocks, newer.Blocks))
	}
	if options.Exact && len(c.result.Changes)+c.result.SetAsideCount == 0 {
		c.add(reordering(older.Blocks, newer.Blocks))
	}
	slices.SortStableFunc(c.result.Changes, func(a, b Change) int { return cmp.Compare(a.Kind, b.Kind) })
	return c.result
}

// reordering returns the first place at which two documents with the same lines differ.
func reordering(older, newer []document.Block) []Change {
	for i := range min(len(older), len(newer)) {
		if a, b := older[i].Text, newer[i].Text; a != b {
			return []Change{{Kind: Changed, Text: b, Field: "Order", Old: a, New: b, OldQuote: a, NewQuote: b}}
		}
	}
	return nil
}

func (c *comparison) newParser() *parser {
	p := newParser(c.language)
	p.keepsNoise = c.options.Exact
	p.asked = lang.Terms(c.options.Query, c.language)
	return p
}

// compareBlocks runs the pipeline up to the sorting.
func (c *comparison) compareBlocks(older, newer []document.Block) []Change {
	p := c.newParser()
	p.ranked = isRanking(older) || isRanking(newer)
	before, noiseBefore := p.facts(older)
	after, noiseAfter := p.facts(newer)
	if !p.keepsNoise {
		before, after = moveStamps(before, after, &noiseBefore, &noiseAfter)
	}
	before, after = withoutHiddenSides(before, after)

	// Aligning in an order that the texts decide breaks every tie the same way in both directions.
	a, b := before, after
	if c.older.Text > c.newer.Text {
		a, b = b, a
	}
	p.assignRowKeys(a, b)
	align(a, b)
	unpairReplacedEntries(a, b)

	var differences []Change
	var doubts []doubt
	for _, f := range after {
		// A sentence that was joined to its neighbour has a partner, which is not paired with it in turn.
		if f.partner == nil || f.partner.partner != f {
			continue
		}
		older := f.partner
		differences = append(differences, c.compareLinks(older, f)...)
		switch {
		case older.text == f.text:
		case older.kind == document.Row && f.kind == document.Row:
			differences = append(differences, c.compareRows(p, older, f)...)
		case f.isUnchanged():
			differences = append(differences, c.wholeChange(older, f, cmp.Or(f.noise, older.noise, Wording)))
		default:
			older, newer := joinNeighbours(older, before), joinNeighbours(f, after)
			found, isInDoubt := c.compareSentences(older, newer)
			if isInDoubt {
				doubts = append(doubts, doubt{older: older, newer: newer, index: len(differences)})
			}
			differences = append(differences, found...)
		}
	}
	noise := c.compareNoise(noiseBefore, noiseAfter, before, after)
	differences = c.settleWording(differences, doubts, before, after)
	differences = c.appendUnpaired(differences, New, after)
	differences = c.appendUnpaired(differences, Removed, before)
	return append(withoutEchoes(differences), noise...)
}

// compareSentences describes the edits between two facts. If only the model can say
// that they are more than wording, it returns one change, and that it is in doubt.
func (c *comparison) compareSentences(older, newer *fact) (changes []Change, isInDoubt bool) {
	edits := findEdits(older.tokens, newer.tokens)
	if reason := cmp.Or(c.dateNoise(older, newer, edits), spellingOrOrder(older, newer, edits)); reason != "" {
		return []Change{c.wholeChange(older, newer, reason)}, false
	}
	decisive := decisiveEdits(older, newer, edits)
	if !slices.ContainsFunc(decisive, func(e edit) bool { return hasValue(e.b.of(newer.tokens)) }) &&
		c.isPromotion(older) && c.isPromotion(newer) && len(newer.links) > 0 {
		return []Change{c.wholeChange(older, newer, Advert)}, false
	}
	if len(decisive) == 0 {
		return []Change{c.wholeChange(older, newer, "")}, true
	}
	return c.describe(older, newer, decisive, edits), false
}

// compareNoise pairs the lines that are nothing but noise, and that only one document has.
// An age such as "today" may also be paired with the date that it became, among the facts.
func (c *comparison) compareNoise(noiseBefore, noiseAfter, before, after []*fact) (differences []Change) {
	lines := alignment{a: alignmentSide{unpaired: noiseBefore}, b: alignmentSide{unpaired: noiseAfter}}
	lines.pairByKey(func(f *fact) uint64 { return mix(f.section.pathHash, hash(f.text)) }, inOrder)
	lines.pairByKey(func(f *fact) uint64 { return hash(f.text) }, inOrder)
	noiseBefore, noiseAfter = slices.Clone(lines.a.unpaired), slices.Clone(lines.b.unpaired)
	byKind := func(f *fact) uint64 { return mix(f.section.pathHash, hash(string(cmp.Or(f.noise, Clock)))) }
	lines.pairByKey(byKind, inOrder)
	for _, sides := range [][2][]*fact{{lines.a.unpaired, after}, {lines.b.unpaired, before}} {
		isNoDate := func(f *fact) bool { return f.partner != nil || !f.isBareDate() }
		dates := alignment{a: alignmentSide{unpaired: slices.Clone(sides[0])}}
		if len(sides[0]) > 0 {
			dates.b.unpaired = slices.DeleteFunc(slices.Clone(sides[1]), isNoDate)
		}
		dates.pairByKey(byKind, inOrder)
	}
	for _, f := range noiseAfter {
		if f.partner != nil {
			differences = append(differences, c.wholeChange(f.partner, f, f.noise))
		}
	}
	for _, f := range noiseBefore {
		if f.partner != nil && f.partner.noise == "" {
			differences = append(differences, c.wholeChange(f, f.partner, f.noise))
		}
	}
	differences = c.appendUnpaired(differences, New, noiseAfter)
	return c.appendUnpaired(differences, Removed, noiseBefore)
}

// isBareDate matches a line that is only a date, in any language.
func (f *fact) isBareDate() bool {
	isDay := func(t token) bool {
		return t.isDateOrTime() || t.isPlainNumber() && len(t.Word) <= 2 && len(f.tokens) > 1
	}
	return len(f.tokens) <= 4 && f.noise == "" && f.kind != document.Row && slices.ContainsFunc(f.tokens, isDay) &&
		!slices.ContainsFunc(f.tokens, token.isState) && !slices.ContainsFunc(f.tokens, token.isPrice)
}

// withoutEchoes sets aside a change of a page's metadata that only repeats one of its text.
func withoutEchoes(differences []Change) []Change {
	shown := map[string]bool{}
	for _, d := range differences {
		if !d.isMetadata && d.reason == "" {
			shown[d.echoKey()] = true
		}
	}
	for i, d := range differences {
		if d.isMetadata && d.Kind == Changed && shown[d.echoKey()] {
			differences[i].reason = Wording
		}
	}
	return differences
}
