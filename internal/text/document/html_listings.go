package document

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/text/lang"

	"golang.org/x/net/html"
)

const (
	// maxEntry is the most bytes in a line of a listing, or in the name on a card.
	maxEntry = 120
	// maxPrice is the most bytes in a price that is a block of its own, such as "$20 a month".
	maxPrice = 24
	// maxCardBlocks is the most blocks in a card, and maxAboveName the most above its name.
	maxCardBlocks = 12
	maxAboveName  = 3
	// minPlainEntries is how many lines make a list if some have no number. Fewer
	// may be a name and its details.
	minPlainEntries = 4
)

// priceTag matches text that is only a price, or a price for a period: "$20", "20 €/month".
var priceTag = regexp.MustCompile(`^\s*(\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc}|\p{Sc})\s*($|/|per |a )`)

func isPriceText(n *html.Node) bool { return n.Type == html.TextNode && priceTag.MatchString(n.Data) }

// splitEntries cuts text at the offsets of its <br> tags, if they separate the entries of a list.
// It returns nil if they only wrap a sentence, or put a value under its label.
func splitEntries(text string, breaks []int) []string {
	if len(breaks) == 0 {
		return nil
	}
	var entries []string
	allHaveNumbers := true
	start := 0
	for _, end := range append(slices.Clip(breaks), len(text)) {
		entry := oneLine(text[start:end])
		start = end
		if entry == "" {
			continue
		}
		isLabel := strings.HasSuffix(entry, ":")
		if !canBeEntry(entry) || (isLabel && len(entries) > 0) {
			return nil
		}
		if !isLabel && !strings.ContainsFunc(entry, unicode.IsDigit) {
			allHaveNumbers = false
		}
		entries = append(entries, entry)
	}
	isLabelAndValue := len(entries) == 2 && strings.HasSuffix(entries[0], ":")
	if isLabelAndValue || (len(entries) < minPlainEntries && !allHaveNumbers) {
		return nil
	}
	return entries
}

// canBeEntry reports whether a line is short, and is neither part of a sentence nor a bare value.
func canBeEntry(line string) bool {
	first := lang.FirstRune(line)
	isPartOfSentence := unicode.IsLower(first) || strings.HasSuffix(line, ",")
	isValue := lang.IsCurrencySign(first) || !strings.ContainsFunc(line, unicode.IsLetter)
	return len(line) <= maxEntry && !isPartOfSentence && !isValue
}

// card is an entry of a listing. Its fields are indexes of blocks.
type card struct{ start, name int }

// cardRun gathers the cards among the children of one element.
type cardRun struct {
	cards   []card
	end     int     // of the last card's blocks
	outline outline // before the first card
}

// note takes the blocks from start on for a card, if they make one.
func (r *cardRun) note(blocks []Block, start int) {
	own := blocks[start:]
	if len(own) < 2 || len(own) > maxCardBlocks {
		return
	}
	name := cardNameIndex(own)
	if name < 0 || name > maxAboveName || len(own[name].Text) > maxEntry {
		return
	}
	if isHeading(own[name]) || isPriceBlock(own[0]) {
		r.cards = append(r.cards, card{start: start, name: start + name})
		r.end = len(blocks)
	}
}

// finish keeps what each card says under its own name, and what follows the last out of it.
func (r *cardRun) finish(b *builder) {
	if len(r.cards) < 2 {
		return
	}
	for _, c := range r.cards {
		c.moveNameFirst(b.blocks)
	}
	if r.end == len(b.blocks) && slices.Equal(b.blocks[r.cards[0].start].Section, r.outline.headings) {
		b.outline.headings = r.outline.headings
		b.outline.levels = r.outline.levels
	}
}

// cardNameIndex returns the index of the first heading, or -1. With no heading,
// only a line that follows a bare price can be taken for a name.
func cardNameIndex(blocks []Block) int {
	if heading := slices.IndexFunc(blocks, isHeading); heading >= 0 {
		return heading
	}
	isBare := !strings.ContainsFunc(blocks[0].Text, unicode.IsUpper)
	if !isBare || unicode.IsLower(lang.FirstRune(blocks[1].Text)) || isPriceBlock(blocks[1]) {
		return -1
	}
	return 1
}

func isPriceBlock(block Block) bool {
	return block.Kind != Heading && len(block.Text) <= maxPrice && priceTag.MatchString(block.Text)
}

// moveNameFirst moves a card's name to its top, so that its price is not taken for that of the card before.
func (c card) moveNameFirst(blocks []Block) {
	name := blocks[c.name]
	for i := c.name; i > c.start; i-- {
		blocks[i] = blocks[i-1]
		if name.Kind == Heading {
			blocks[i].Section = append(slices.Clip(name.Section), name.Text)
		}
	}
	blocks[c.start] = name
}
