package change

import (
	"regexp"
	"strings"

	"krawl/internal/text/document"
)

const maxPriceItemBytes = 80

// priceItemEnd captures the price that ends an item of a list, and matches on to the start of the next.
var priceItemEnd = regexp.MustCompile(`(\p{Sc} ?\d(?:[\d.,]*\d)?\)?|\d ?\p{Sc}\)?)(?:[,;] (?:and )?| and |\.?$)`)

// splitPriceList returns the items of a list of priced things that is written as one
// sentence, such as "In stock: spade ($24), fork ($31)". The words before the colon
// become a fact too, and the items' heading. It returns nil for any other fact.
func (p *parser) splitPriceList(f *fact) (facts []*fact) {
	prices := countListedPrices(f.tokens)
	if prices < 2 || f.kind != document.Paragraph && f.kind != document.Item {
		return nil
	}
	ends := priceItemEnd.FindAllStringSubmatchIndex(f.text, -1)
	if len(ends) != prices || ends[len(ends)-1][1] != len(f.text) {
		return nil
	}

	block := document.Block{Region: f.region, Hidden: f.hidden}
	start := 0 // of the next item
	itemSection := f.section
	colon := strings.Index(f.text[:ends[0][0]], ": ")
	hasIntro := colon > 0 && !strings.Contains(f.text[ends[0][1]:], ": ")
	if hasIntro {
		intro := p.fact(f.text[:colon+1], f.kind)
		if len(intro.tokens) == 0 {
			return nil
		}
		intro.section = f.section
		intro.setBlock(block, true)
		facts = append(facts, intro)
		start = colon + len(": ")
		itemSection = section{pathHash: intro.subsectionHash(), headingHash: intro.contentHash, heading: f.text[:colon]}
	} else if f.endsWithStop() || f.kind == document.Item {
		return nil // its items may share a subject that only the first names
	}

	for _, end := range ends {
		nextStart, priceEnd := end[1], end[3]
		item := p.fact(f.text[start:priceEnd], document.Item)
		if len(item.text) > maxPriceItemBytes || len(item.tokens) < 2 || item.tokens[0].isValue() {
			return nil
		}
		item.section = itemSection
		item.setBlock(block, true)
		facts = append(facts, item)
		start = nextStart
	}
	return facts
}

// countListedPrices counts the prices from the first that is followed by a comma or a semicolon.
func countListedPrices(tokens []token) (n int) {
	for i, t := range tokens {
		if !t.isPrice() {
			continue
		}
		if mark := at(tokens, i+1).mark; n > 0 || mark == ',' || mark == ';' {
			n++
		}
	}
	return n
}
