package change

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// facts returns the facts of some blocks in order, and apart from them the lines that are nothing but noise.
func (p *parser) facts(blocks []document.Block) (facts, noise []*fact) {
	headingCounts := map[string]int{}
	for _, block := range blocks {
		if block.Kind == document.Heading {
			headingCounts[block.Text]++
		}
	}
	facts = make([]*fact, 0, len(blocks))
	var (
		headings []string
		current  section
		previous *fact // the line before, even if it is only noise
	)
	for _, block := range blocks {
		if !slices.Equal(headings, block.Section) {
			headings = block.Section
			current = p.sectionOf(headings)
			// "Price" says little if every product has that heading.
			if n := len(headings); n > 1 && headingCounts[current.heading] > 1 {
				current.heading = joinLabels(headings[n-2], current.heading)
			}
		}
		lines := linesOf(block)
		for _, line := range lines {
			f := p.factAfter(previous, strings.TrimSpace(line), block.Kind, current)
			f.setBlock(block, len(lines) == 1)
			previous = f
			if items := p.splitPriceList(f); items != nil {
				facts = append(facts, items...)
			} else if f.noise != "" && len(f.tokens) == 0 {
				noise = append(noise, f)
			} else if f.text != "" {
				facts = append(facts, f)
			}
		}
	}
	findCards(facts)
	return renumbered(facts), noise
}

// setBlock gives a fact the labels of its block.
func (f *fact) setBlock(block document.Block, isWhole bool) {
	f.cells = block.Cells()
	f.isWholeBlock = isWhole
	f.region = block.Region
	f.hidden = block.Hidden
	f.headings = block.Section
	f.links = block.Links
	if !isWhole && len(f.links) > 0 {
		isElsewhere := func(link document.Link) bool { return !strings.Contains(f.text, link.Text) }
		f.links = slices.DeleteFunc(slices.Clone(f.links[:min(len(f.links), maxSharedLinks)]), isElsewhere)
	}
	// What an advert or the metadata says is never a version of what the page does.
	if f.region >= document.Advert {
		f.contentHash = mix(f.contentHash, uint64(f.region))
		f.shapeHash = mix(f.shapeHash, uint64(f.region))
	}
	if isRandom(f.text) && (f.hidden || uuid.Validate(f.text) == nil) {
		f.noise = Identifier
		f.tokens = nil
	}
}

// maxSharedLinks bounds the links of a paragraph that are shared out among its sentences.
const maxSharedLinks = 100

// maxFlips is how many lines a page may show or hide for that to be news. More are a change of its layout.
const maxFlips = 6

// withoutHiddenSides drops the hidden copy of each line that one document hides and the other shows.
// So a badge that is shown in place of another is compared with that.
func withoutHiddenSides(a, b []*fact) (keptA, keptB []*fact) {
	isHidden := func(f *fact) bool { return f.hidden }
	if !slices.ContainsFunc(a, isHidden) && !slices.ContainsFunc(b, isHidden) {
		return a, b
	}
	type counts struct{ hidden, shown int } // in b, less those in a
	surplus := map[uint64]counts{}
	for side, facts := range [][]*fact{a, b} {
		for _, f := range facts {
			key := mix(f.section.pathHash, f.contentHash)
			count := surplus[key]
			if f.hidden {
				count.hidden += 2*side - 1
			} else {
				count.shown += 2*side - 1
			}
			surplus[key] = count
		}
	}
	maps.DeleteFunc(surplus, func(_ uint64, count counts) bool { return count.hidden*count.shown >= 0 })
	if len(surplus) > maxFlips {
		return a, b
	}
	isFlipped := func(f *fact) bool { return f.hidden && surplus[mix(f.section.pathHash, f.contentHash)].hidden != 0 }
	return renumbered(slices.DeleteFunc(a, isFlipped)), renumbered(slices.DeleteFunc(b, isFlipped))
}

// leadingStamp matches the first part of "Last updated 3 May • Created 1 May".
var leadingStamp = regexp.MustCompile(`^Last \w+[^•·|]{6,30}[•·|]`)

// linesOf cuts a block into the texts that may each be a fact.
func linesOf(block document.Block) []string {
	switch block.Kind {
	case document.Row, document.Heading, document.Control:
		return []string{block.Text}
	case document.Code:
		return strings.Split(block.Text, "\n")
	}
	if stamp := leadingStamp.FindString(block.Text); stamp != "" {
		return []string{strings.TrimRight(stamp, "•·| "), block.Text[len(stamp):]}
	}
	return joinRightsNotice(block.Text, lang.Sentences(block.Text))
}

func renumbered(facts []*fact) []*fact {
	for i, f := range facts {
		f.index = i
	}
	return facts
}

// emptyHash is the contentHash of a line with no tokens.
var emptyHash = mix(0, 0)

// sectionOf hashes a path of headings. Those that are only noise are left out.
func (p *parser) sectionOf(headings []string) (s section) {
	for _, heading := range headings {
		h, ok := p.headingHashes[heading]
		if !ok {
			h = p.fact(heading, document.Heading).contentHash
			p.headingHashes[heading] = h
		}
		if h != emptyHash {
			s = section{pathHash: mix(s.pathHash, h), headingHash: h, heading: heading}
		}
	}
	return s
}

// factAfter parses a line in the context of its section and of the line before, which may be nil.
func (p *parser) factAfter(previous *fact, text string, kind document.Kind, s section) *fact {
	f := p.fact(text, kind)
	if len(f.tokens) == 0 && p.isScheduledTime(text, previous, s.heading) {
		f = p.parseFact(text, kind, keepBareTimes)
		if previous != nil && previous.kind != document.Heading && previous.isCaption() {
			f.cardTitle = previous
		}
	}
	f.section = s
	if f.answers(previous) {
		f.cardTitle = previous
	}
	return f
}

// fact parses a line with no context.
func (p *parser) fact(text string, kind document.Kind) *fact {
	return p.parseFact(text, kind, dropBareTimes)
}

func (p *parser) parseFact(text string, kind document.Kind, times timePolicy) *fact {
	f := &fact{text: text, kind: kind}
	if kind == document.Row { // its cells are judged one by one
		f.tokens = p.store(p.joinValuesAndPhrases(text, p.words(text)))
	} else {
		f.tokens, f.noise = p.tokenize(text, times)
	}
	canBeNumbered := len(f.tokens) > 1 && kind != document.Row && kind != document.Code
	hasRank := p.ranked && startsWithRank(text)
	if canBeNumbered && (hasRank || f.startsWithItemNumber()) {
		f.tokens = f.tokens[1:]
	}
	for i, t := range f.tokens {
		f.contentHash = mix(f.contentHash, t.identity())
		if isVariable(f.tokens, i) {
			f.shapeHash = mix(f.shapeHash, 0)
		} else {
			f.shapeHash = mix(f.shapeHash, t.stemHash)
		}
	}
	f.symbolsHash = hashSymbols(text, kind)
	f.contentHash = mix(f.contentHash, f.symbolsHash)
	return f
}

// hashSymbols hashes the signs of comparison inside a line of prose, and all the punctuation of a line of code.
func hashSymbols(text string, kind document.Kind) (h uint64) {
	symbols := "=<>!~^+-*/|&#%;()[]{}$@\\"
	if kind != document.Code {
		symbols = "=≠≈±<>"
		text = strings.Trim(text, "<> ") // where they are arrows
	}
	for i, r := range text {
		if !strings.ContainsRune(symbols, r) {
			continue
		}
		word := text[strings.LastIndexByte(text[max(0, i-maxAddress):i], ' ')+1+max(0, i-maxAddress) : i]
		if kind == document.Code || !strings.Contains(word, "://") {
			h = mix(h, uint64(r))
		}
	}
	return h
}

// maxAddress is how far back from a symbol the start of a web address is looked for.
const maxAddress = 500

// startsWithItemNumber matches a leading "3)", or a heading's "3.", which changes when a line is put above it.
func (f *fact) startsWithItemNumber() bool {
	t := f.tokens[0]
	isSmallNumber := len(t.Word) <= 2 && lang.IsDigits(t.Word) && lang.StartsWithDigit(f.text[t.start:])
	if !isSmallNumber || t.start > 1 {
		return false
	}
	rest := f.text[t.end:]
	return strings.HasPrefix(rest, ") ") || strings.HasPrefix(rest, ". ") && f.kind == document.Heading
}

var rankPattern = regexp.MustCompile(`^#\d{1,3}[.:]? \p{Lu}`)

func startsWithRank(text string) bool {
	return strings.HasPrefix(text, "#") && rankPattern.MatchString(text)
}

// isRanking reports whether several lines start with a rank, which then only gives
// their order. Alone, "#1 Best Seller" is a fact.
func isRanking(blocks []document.Block) bool {
	ranks := map[string]bool{}
	for _, block := range blocks {
		if startsWithRank(block.Text) {
			ranks[block.Text[:strings.IndexAny(block.Text, ".: ")]] = true
		}
	}
	return ranks["#1"] && ranks["#2"]
}

// answers reports whether a fact is a yes, a no or a few words after a question, without which it means nothing.
func (f *fact) answers(previous *fact) bool {
	if previous == nil || f.kind != document.Paragraph || len(f.tokens) == 0 {
		return false
	}
	isQuestion := previous.kind != document.Heading && strings.HasSuffix(previous.text, "?")
	if !isQuestion || previous.section != f.section {
		return false
	}
	isShortReply := len(f.tokens) <= 3 && previous.isWholeBlock && f.endsWithStop()
	return isShortReply || f.tokens[0].is("yes", "no")
}
