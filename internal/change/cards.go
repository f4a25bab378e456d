package change

import (
	"slices"
	"strings"

	"krawl/internal/document"
)

// bare reports whether a fact is little more than a value, and so means nothing without its place.
func (f *fact) bare() bool { return f.valueWith(4) }

// valueWith reports whether a fact has a value and at most so many other words.
func (f *fact) valueWith(most int) bool {
	words, values := 0, 0
	for i, t := range f.tokens {
		switch {
		case t.class >= state && !isLabel(f.tokens, i):
			values++
		case t.class != filler:
			words++
		}
	}
	return values > 0 && words <= most && f.kind != document.Heading
}

// cardReach is how many lines may stand between a card's title and its value.
const cardReach = 6

// findCards gives a title to each bare value that has a twin under the same heading.
func findCards(facts []*fact) {
	shapes, digests := make(map[uint64]int, len(facts)), make(map[uint64]int, len(facts))
	for _, f := range facts {
		shapes[mix(f.place.path, f.shape)]++
		digests[mix(f.place.path, f.digest)]++
	}
	for _, f := range facts {
		f.twin = shapes[mix(f.place.path, f.shape)] > 1
	}
	needsTitle := func(f *fact) bool {
		return f.twin && f.card == nil && f.kind != document.Row && f.kind != document.Code && !f.namesItself() &&
			f.whole && (f.valueWith(1) || f.bare() && !f.stopped())
	}
	isTitle := func(f *fact) bool {
		return f.whole && (f.kind == document.Paragraph || f.kind == document.Item) && len(f.tokens) <= shortLine && !f.stopped() &&
			digests[mix(f.place.path, f.digest)] == 1 && (!f.bare() || f.namesItself())
	}
	for len(facts) > 0 {
		n := 1
		for n < len(facts) && facts[n].place.path == facts[0].place.path && facts[n].kind != document.Heading {
			n++
		}
		run := slices.Clone(facts[:n])
		facts = facts[n:]
		first, last := slices.IndexFunc(run, needsTitle), n-1
		for last > 0 && !needsTitle(run[last]) {
			last--
		}
		if first == 0 && isTitle(run[n-1]) ||
			first > 0 && last+1 < n && !slices.ContainsFunc(run[:first], isTitle) && isTitle(run[first+1]) && isTitle(run[last+1]) {
			// The prices stand above their titles.
			slices.Reverse(run)
		}
		title := -1
		for i, f := range run {
			if isTitle(f) {
				title = i
			} else if title >= 0 && i-title <= cardReach && needsTitle(f) && (run[title].kind != document.Item || f.kind == document.Item && f.valueWith(1)) {
				f.card = run[title]
			}
		}
	}
}

// answers reports whether a fact is a yes, a no or a few words, after a question that gives it its sense.
func answers(f, above *fact) bool {
	return above != nil && above.kind != document.Heading && above.place == f.place && strings.HasSuffix(above.text, "?") && f.kind == document.Paragraph &&
		len(f.tokens) > 0 && (f.tokens[0].word == "yes" || f.tokens[0].word == "no" || len(f.tokens) <= 3 && above.whole && f.stopped())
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
