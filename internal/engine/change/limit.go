package change

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// changeOverhead is about what a change takes besides its texts.
	changeOverhead = 200
	// maxTextBytes bounds each text of a change, since one line can be a whole page.
	maxTextBytes = 8 << 10
)

func (c Change) size() int {
	return changeOverhead + len(c.Text) + len(c.Subject) + len(c.Field) + len(c.Old) + len(c.New) +
		len(c.OldQuote) + len(c.NewQuote)
}

// Size is about how many bytes some changes take, in memory and as JSON.
func Size(changes []Change) int {
	size := 0
	for _, c := range changes {
		size += c.size()
	}
	return size
}

// Limit returns as many changes as fit in a Size of maxBytes, and at least one, in
// their order. Prices, other values, new facts and removed facts take turns, so that
// a flood of one category does not hide the others.
func Limit(changes []Change, maxBytes int) []Change {
	if Size(changes) <= maxBytes {
		return changes
	}
	type category struct {
		kind    Kind
		isPrice bool
	}
	counts := map[category]int{}
	turns := make([]int, len(changes)) // each change's position within its category
	order := make([]int, len(changes))
	for i, c := range changes {
		cat := category{c.Kind, c.Kind == Changed && c.weight == priceWeight}
		order[i] = i
		turns[i] = counts[cat]
		counts[cat]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return turns[a] - turns[b] })

	n := 1
	size := changes[order[0]].size()
	for n < len(order) && size+changes[order[n]].size() <= maxBytes {
		size += changes[order[n]].size()
		n++
	}
	slices.Sort(order[:n])
	kept := make([]Change, n)
	for i := range kept {
		kept[i] = changes[order[i]]
	}
	return kept
}

// Detached returns c with copies of its texts, none longer than 8 KiB, so that it
// does not keep its documents in memory. Its quotes are still verbatim.
func (c Change) Detached() Change {
	text := c.Text
	isOld := text == c.OldQuote
	isNew := text == c.NewQuote
	c.OldQuote = excerpt(c.OldQuote, c.Old)
	c.NewQuote = excerpt(c.NewQuote, c.New)
	switch {
	case isNew:
		c.Text = c.NewQuote
	case isOld:
		c.Text = c.OldQuote
	default:
		c.Text = excerpt(text, "")
	}
	c.Field = excerpt(c.Field, "")
	c.Old = excerpt(c.Old, "")
	c.New = excerpt(c.New, "")
	c.Subject = excerpt(c.Subject, "")
	c.brief = excerpt(c.brief, "")
	c.cellLines = nil
	c.headings = nil
	return c
}

// excerpt copies a text or, if it is too long, the part of it around a value.
func excerpt(text, value string) string {
	if len(text) <= maxTextBytes {
		return strings.Clone(text)
	}
	start := max(strings.Index(text, value)-maxTextBytes/2, 0)
	end := min(start+maxTextBytes, len(text))
	for !utf8.RuneStart(text[start]) {
		start++
	}
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.Clone(text[start:end])
}
