package change

import (
	"slices"
	"strings"

	"krawl/internal/document"
)

// fact is a sentence, a heading, a row or a line of code, with where it stands.
type fact struct {
	text   string
	tokens []token
	kind   document.Kind
	cells  []document.Cell
	order  int
	place  place
	// card is the line that names the thing which a bare value such as "$20" belongs to.
	card *fact

	print uint64 // what it says, less typography and noise
	shape uint64 // the same, less its values
	row   rowKey
	whole bool // it is all of its block
	twin  bool // another fact in its place has its shape

	partner *fact    // its counterpart in the other document
	parts   []*fact  // the sentences that it was joined from, if it was
	senses  []uint64 // sorted; see bag
}

// place is the headings above a fact.
type place struct {
	path, nearest uint64
	heading       string
}

// spot is a fact's place, narrowed to its card.
func (f *fact) spot() uint64 {
	if f.card == nil {
		return f.place.path
	}
	return mix(f.place.path, f.card.print)
}

// facts takes blocks apart. A fact that is repeated in one spot is kept once.
func (l *lexicon) facts(blocks []document.Block) []*fact {
	var (
		all     = make([]*fact, 0, len(blocks))
		section []string
		here    place
	)
	for _, block := range blocks {
		if !slices.Equal(section, block.Section) {
			section, here = block.Section, l.placeOf(block.Section)
		}
		pieces := []string{block.Text}
		switch block.Kind {
		case document.Row, document.Heading:
		case document.Code:
			pieces = strings.Split(block.Text, "\n")
		default:
			pieces = document.Sentences(block.Text)
		}
		for _, piece := range pieces {
			f := l.fact(strings.TrimSpace(piece), block.Kind)
			f.cells, f.place, f.whole = block.Cells, here, len(pieces) == 1
			if len(f.tokens) > 0 && (block.Kind != document.Paragraph || !isControl(f.tokens)) {
				all = append(all, f)
			}
		}
	}
	findCards(all)
	seen := make(map[uint64]bool, len(all))
	all = slices.DeleteFunc(all, func(f *fact) bool {
		key := mix(f.spot(), f.print)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	for i, f := range all {
		f.order = i
	}
	return all
}

func (l *lexicon) placeOf(section []string) (p place) {
	for _, heading := range section {
		print, ok := l.headings[heading]
		if !ok {
			print = l.fact(heading, document.Heading).print
			l.headings[heading] = print
		}
		if print != 0 {
			p = place{mix(p.path, print), print, heading}
		}
	}
	return p
}

func (l *lexicon) fact(text string, kind document.Kind) *fact {
	f := &fact{text: text, kind: kind}
	f.tokens = l.scan(text)
	if len(f.tokens) > 1 && kind != document.Row && kind != document.Code && isNumbering(text, f.tokens, kind) {
		f.tokens = f.tokens[1:]
	}
	for i, t := range f.tokens {
		if t.class >= state {
			f.print = mix(f.print, t.sense)
		} else {
			f.print = mix(f.print, t.form)
		}
		if t.class >= state && !isLabel(f.tokens, i) {
			f.shape = mix(f.shape, 0)
		} else {
			f.shape = mix(f.shape, t.sense)
		}
	}
	if kind == document.Code { // its punctuation is not typography
		for _, r := range text {
			if strings.ContainsRune("=<>!+-*/|", r) {
				f.print = mix(f.print, uint64(r))
			}
		}
	}
	return f
}

// isNumbering matches the "3." or "3)" that opens a line, which moves when a line is put above it.
func isNumbering(text string, tokens []token, kind document.Kind) bool {
	t := tokens[0]
	rest := text[t.end:]
	return isDay(t) && isDigit(text[t.start]) && t.start <= 1 &&
		(strings.HasPrefix(rest, ") ") || strings.HasPrefix(rest, ". ") && kind == document.Heading)
}

// isLabel matches a number that is part of a name, as in "Pier 7".
func isLabel(tokens []token, i int) bool {
	t, before := tokens[i], at(tokens, i-1)
	return t.number && t.role == 0 && t.mark == 0 && before.capital && before.class != filler && i+1 < len(tokens)
}

// bare reports whether a fact is little more than a value, and so means nothing without its place.
func (f *fact) bare() bool {
	words, values := 0, 0
	for i, t := range f.tokens {
		switch {
		case t.class >= state && !isLabel(f.tokens, i):
			values++
		case t.class != filler:
			words++
		}
	}
	return values > 0 && words <= 4 && f.kind != document.Heading
}

// cardReach is how many lines may stand between a card's title and its value.
const cardReach = 6

// findCards gives a title to each bare value that has a twin under the same heading.
func findCards(facts []*fact) {
	shapes, prints := make(map[uint64]int, len(facts)), make(map[uint64]int, len(facts))
	for _, f := range facts {
		shapes[mix(f.place.path, f.shape)]++
		prints[mix(f.place.path, f.print)]++
	}
	for _, f := range facts {
		f.twin = shapes[mix(f.place.path, f.shape)] > 1
	}
	needsTitle := func(f *fact) bool {
		return f.twin && f.kind != document.Row && f.kind != document.Code && f.bare() && !f.namesItself()
	}
	isTitle := func(f *fact) bool {
		return f.whole && f.kind == document.Paragraph && len(f.tokens) <= shortLine && !strings.HasSuffix(f.text, ".") &&
			prints[mix(f.place.path, f.print)] == 1 && (!f.bare() || f.namesItself())
	}
	for len(facts) > 0 {
		n := 1
		for n < len(facts) && facts[n].place.path == facts[0].place.path && facts[n].kind != document.Heading {
			n++
		}
		run := slices.Clone(facts[:n])
		if facts = facts[n:]; needsTitle(run[0]) && isTitle(run[n-1]) { // the prices stand above their titles
			slices.Reverse(run)
		}
		title := -1
		for i, f := range run {
			if isTitle(f) {
				title = i
			} else if title >= 0 && i-title <= cardReach && needsTitle(f) {
				f.card = run[title]
			}
		}
	}
}

// namesItself reports whether a line holds a name, as "Pixel 9" does and "From $20" does not.
func (f *fact) namesItself() bool {
	for i, t := range f.tokens {
		if next := at(f.tokens, i+1); t.class == name && t.role == 0 || t.class == plain && t.capital && next.number && next.role == 0 && next.mark == 0 {
			return true
		}
	}
	return false
}

// bag returns the distinct senses of a fact, sorted, less its fillers.
func (f *fact) bag() []uint64 {
	if f.senses == nil {
		f.senses = make([]uint64, 0, len(f.tokens))
		for _, t := range f.tokens {
			if t.class != filler {
				f.senses = append(f.senses, t.sense)
			}
		}
		slices.Sort(f.senses)
		f.senses = slices.Compact(f.senses)
	}
	return f.senses
}

func (f *fact) holds(sense uint64) bool {
	_, found := slices.BinarySearch(f.bag(), sense)
	return found
}

// span returns the text from one token up to another.
func (f *fact) span(from, to int) string {
	if from >= to {
		return ""
	}
	return f.text[f.tokens[from].start:f.tokens[to-1].end]
}

// quote returns the sentence that holds a token, as its document has it.
func (f *fact) quote(i int) string {
	for _, part := range f.parts {
		if i -= len(part.tokens); i < 0 {
			return part.text
		}
	}
	if f.parts != nil {
		return f.parts[len(f.parts)-1].text
	}
	return f.text
}
