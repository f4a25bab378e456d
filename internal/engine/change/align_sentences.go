package change

import (
	"slices"
	"strings"

	"krawl/internal/text/document"
)

// maxJoined bounds how many sentences before a fact, and how many after it, can be joined to it.
const maxJoined = 8

// joinNeighbours handles a partner that is several sentences run together. It returns f joined with
// the unpaired neighbours whose words that partner has, and gives those neighbours the partner too.
func joinNeighbours(f *fact, facts []*fact) *fact {
	parts := []*fact{f}
	for _, next := range facts[f.index+1 : min(len(facts), f.index+1+maxJoined)] {
		if !next.completes(parts, f.partner) {
			break
		}
		next.partner = f.partner
		parts = append(parts, next)
	}
	for _, previous := range slices.Backward(facts[max(0, f.index-maxJoined):f.index]) {
		if !previous.completes(parts, f.partner) {
			break
		}
		previous.partner = f.partner
		parts = slices.Insert(parts, 0, previous)
	}
	return joinFacts(parts)
}

// joinFacts makes one fact of several in a row.
func joinFacts(parts []*fact) *fact {
	f := parts[0]
	if len(parts) == 1 {
		return f
	}
	joined := &fact{kind: f.kind, section: f.section, cardTitle: f.cardTitle, region: f.region, joinedFrom: parts}
	var text strings.Builder
	for _, part := range parts {
		offset := int32(text.Len())
		for _, t := range part.tokens {
			t.start += offset
			t.end += offset
			joined.tokens = append(joined.tokens, t)
		}
		text.WriteString(part.text + " ")
		joined.symbolsHash ^= part.symbolsHash
	}
	joined.text = strings.TrimSpace(text.String())
	return joined
}

// completes reports whether f is unpaired, and whole has at least half of the stems that f adds to parts.
func (f *fact) completes(parts []*fact, whole *fact) bool {
	if f.partner != nil || f.kind == document.Row || f.region != parts[0].region {
		return false
	}
	var added, found int
	for _, stemHash := range f.stems() {
		if slices.ContainsFunc(parts, func(part *fact) bool { return part.hasStem(stemHash) }) {
			continue
		}
		added++
		if whole.hasStem(stemHash) {
			found++
		}
	}
	return found > 0 && found*2 >= added
}
