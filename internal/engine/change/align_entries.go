package change

import (
	"slices"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// unpairReplacedEntries unpairs the entries of a listing that only look alike, such as
// a job that closed and one that opened, and then what differs under them. They are
// reported as one removed and one new fact, and not as a changed value.
func unpairReplacedEntries(a, b []*fact) {
	if !slices.ContainsFunc(a, (*fact).isEdited) {
		return
	}
	positionsA := listPositions(a)
	positionsB := listPositions(b)
	replaced := map[*fact]bool{}
	for _, f := range a {
		g := f.partner
		if !f.isEdited() || g.kind != f.kind || !f.isEntry() || !g.isEntry() {
			continue
		}
		if positionsA[f.index].unchangedTotal == 0 { // nothing shows that it is in a listing
			continue
		}
		moved := positionsA[f.index].unchangedBefore != positionsB[g.index].unchangedBefore
		edits := findEdits(f.tokens, g.tokens)
		renames := func(e edit) bool { return f.isEntryName(e.a, moved) && g.isEntryName(e.b, moved) }
		if slices.ContainsFunc(edits, renames) {
			unpair(f)
			replaced[f] = true
			replaced[g] = true
		}
	}

	sectionsA := replacedSections(a, replaced)
	sectionsB := replacedSections(b, replaced)
	for _, f := range a {
		if f.isEdited() && sectionsA[f.section.pathHash] && sectionsB[f.partner.section.pathHash] {
			unpair(f)
		}
	}
}

// isEntry reports whether a fact could name an entry of a listing.
func (f *fact) isEntry() bool {
	isTitleItem := f.kind == document.Item && f.isWholeBlock && !f.endsWithStop()
	return isShortLine(f.tokens) && (f.kind == document.Heading || isTitleItem)
}

// listPosition counts the unchanged facts that have a fact's kind and section.
type listPosition struct{ unchangedBefore, unchangedTotal int }

func listPositions(facts []*fact) []listPosition {
	listOf := func(f *fact) uint64 { return mix(f.section.pathHash, uint64(f.kind)) }
	positions := make([]listPosition, len(facts))
	counts := map[uint64]int{}
	for i, f := range facts {
		positions[i].unchangedBefore = counts[listOf(f)]
		if f.isUnchanged() {
			counts[listOf(f)]++
		}
	}
	for i, f := range facts {
		positions[i].unchangedTotal = counts[listOf(f)]
	}
	return positions
}

// isEntryName reports whether some tokens are part of what an entry is called. If the entry
// kept its position in the list, only a title of several capitalised words counts as that.
func (f *fact) isEntryName(edited span, moved bool) bool {
	if edited.isEmpty() {
		return false
	}
	if length := f.titleLength(); length > 1 && edited.start < length {
		return true
	}
	followsLabel := slices.ContainsFunc(f.tokens[:edited.start+1], func(t token) bool { return t.mark == ':' })
	if !moved || followsLabel {
		return false
	}
	t := f.tokens[edited.start]
	isProminent := edited.start <= 1 || f.kind == document.Heading
	return !t.isDecisive() || t.isVersionOrDate() && isProminent
}

// titleLength counts the capitalised words that a fact starts with, up to any punctuation.
func (f *fact) titleLength() int {
	for i, t := range f.tokens {
		if !t.Capital || t.isDecisive() || i > 0 && t.mark != 0 {
			return i
		}
	}
	return len(f.tokens)
}

func (t token) isVersionOrDate() bool {
	isVersion := !t.hasRole() && (strings.Contains(t.Word, ".") || !t.Number)
	return t.isValue() && (isVersion || t.Role.Has(lang.MonthRole))
}

// replacedSections returns the pathHash of each section whose heading was replaced, or
// names a version or a date that the other document lacks, and of the sections inside those.
func replacedSections(facts []*fact, replaced map[*fact]bool) map[uint64]bool {
	sections := map[uint64]bool{}
	for _, f := range facts {
		if f.kind != document.Heading {
			continue
		}
		isOtherRelease := f.partner == nil && f.shapeRepeated && slices.ContainsFunc(f.tokens, token.isVersionOrDate)
		if replaced[f] || sections[f.section.pathHash] || isOtherRelease {
			sections[f.subsectionHash()] = true
		}
	}
	return sections
}
