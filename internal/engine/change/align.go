package change

import (
	"slices"

	"krawl/internal/text/document"
)

// alignment pairs the facts of two documents. Either may be the older.
type alignment struct{ a, b alignmentSide }

type alignmentSide struct {
	facts    []*fact
	unpaired []*fact
	// locations has the pathHash and the locationKey of every fact.
	locations map[uint64]bool
}

// align sets the partner of each fact that has one. It goes from the surest evidence to the weakest.
func align(a, b []*fact) {
	al := alignment{
		a: alignmentSide{facts: a, unpaired: slices.Clone(a)},
		b: alignmentSide{facts: b, unpaired: slices.Clone(b)},
	}
	// Of lines that read alike, each goes with the one that has its neighbour, so that the right one is left over.
	exactly := func(f *fact) uint64 { return mix(f.locationKey(), f.exactHash()) }
	al.pairByKey(exactly, onlyIfUnique)
	al.pairAfterNeighbours()
	al.pairByKey(exactly, inOrder)
	al.pairByKey(func(f *fact) uint64 { return mix(f.locationKey(), f.contentHash) }, inOrder)
	if al.isDone() {
		return
	}
	al.a.indexLocations()
	al.b.indexLocations()

	// Another value is looked for nearby before the same text is looked for farther
	// away, so that two values that swap are not taken for two lines that moved.
	for _, scope := range []func(*fact) uint64{
		(*fact).locationKey,
		func(f *fact) uint64 { return f.section.pathHash },
		func(f *fact) uint64 { return f.section.headingHash },
		func(*fact) uint64 { return 0 }, // anywhere
	} {
		al.pairByKey(func(f *fact) uint64 { return mix(scope(f), f.contentHash) }, inOrder)
		al.pairByKey(func(f *fact) uint64 { return mix(scope(f), f.identityHash()) }, onlyIfUnique)
	}
	al.pairBySimilarity()
	al.pairByPosition()
}

// pairAfterNeighbours pairs the facts that are the same, and follow a pair.
func (al *alignment) pairAfterNeighbours() {
	for _, f := range al.a.unpaired {
		g := al.atSamePosition(f)
		if g != nil && g.partner == nil && f.exactHash() == g.exactHash() && f.locationKey() == g.locationKey() {
			pair(f, g)
		}
	}
	al.forgetPaired()
}

// identityHash is what stays the same in a fact when its values change.
func (f *fact) identityHash() uint64 {
	if f.kind == document.Row {
		return f.rowKey.hash
	}
	return f.shapeHash
}

func (s *alignmentSide) indexLocations() {
	s.locations = map[uint64]bool{}
	for _, f := range s.facts {
		s.locations[f.section.pathHash] = true
		s.locations[f.locationKey()] = true
	}
}

func (al *alignment) isDone() bool { return len(al.a.unpaired) == 0 || len(al.b.unpaired) == 0 }

func pair(a, b *fact) {
	a.partner = b
	b.partner = a
}

func unpair(f *fact) {
	f.partner.partner = nil
	f.partner = nil
}

// forgetPaired removes the facts that now have a partner from the lists of unpaired ones.
func (al *alignment) forgetPaired() {
	isPaired := func(f *fact) bool { return f.partner != nil }
	al.a.unpaired = slices.DeleteFunc(al.a.unpaired, isPaired)
	al.b.unpaired = slices.DeleteFunc(al.b.unpaired, isPaired)
}

// duplicatePolicy says what to do with several facts of one document that share a key.
type duplicatePolicy bool

const (
	inOrder      duplicatePolicy = false // pair the first with the first, and so on
	onlyIfUnique duplicatePolicy = true  // pair none of them
)

// pairByKey pairs the unpaired facts that share a key.
func (al *alignment) pairByKey(key func(*fact) uint64, duplicates duplicatePolicy) {
	if al.isDone() {
		return
	}
	// The facts of b that share a key form a linked list, which saves a slice for
	// each key. Links are indexes plus one, so that 0 ends a list.
	type bucket struct{ head, countA, countB int32 }
	buckets := make(map[uint64]bucket, len(al.b.unpaired))
	next := make([]int32, len(al.b.unpaired))
	for i, f := range slices.Backward(al.b.unpaired) {
		k := key(f)
		found := buckets[k]
		next[i] = found.head
		buckets[k] = bucket{head: int32(i + 1), countB: found.countB + 1}
	}
	if duplicates == onlyIfUnique {
		for _, f := range al.a.unpaired {
			k := key(f)
			if found, ok := buckets[k]; ok {
				found.countA++
				buckets[k] = found
			}
		}
	}
	for _, f := range al.a.unpaired {
		k := key(f)
		found := buckets[k]
		isUnique := found.countA == 1 && found.countB == 1
		if found.head == 0 || duplicates == onlyIfUnique && !isUnique {
			continue
		}
		if candidate := al.b.unpaired[found.head-1]; al.mayPair(f, candidate) {
			pair(f, candidate)
			found.head = next[found.head-1]
			buckets[k] = found
		}
	}
	al.forgetPaired()
}

// mayPair refuses rows with different keys. It also refuses to follow a line that needs its
// context, such as a plan's price or feature, to another location that both documents have.
func (al *alignment) mayPair(a, b *fact) bool {
	if a.rowKey.conflictsWith(b.rowKey) {
		return false
	}
	if a.region != b.region && max(a.region, b.region) >= document.Navigation && a.contentHash != b.contentHash {
		return false
	}
	if a.locationKey() == b.locationKey() || !a.needsContext() || !b.needsContext() {
		return true
	}
	sameText := a.contentHash == b.contentHash
	if a.section.pathHash == b.section.pathHash {
		if a.cardTitle == nil || b.cardTitle == nil {
			return true
		}
		bothCardsShared := al.b.locations[a.locationKey()] && al.a.locations[b.locationKey()]
		return sameText && !bothCardsShared
	}
	aSectionShared := al.b.locations[a.section.pathHash]
	bSectionShared := al.a.locations[b.section.pathHash]
	switch {
	case aSectionShared && bSectionShared:
		return false
	case sameText, aSectionShared != bSectionShared:
		return true
	}
	// One section went and another came. A bare value is followed only if its nearest heading stayed.
	return a.section.headingHash == b.section.headingHash || !a.isMostlyValue()
}

// pairByPosition pairs facts that follow the same neighbour on both sides.
func (al *alignment) pairByPosition() {
	for _, f := range al.a.unpaired {
		g := al.atSamePosition(f)
		if g == nil || g.partner != nil {
			continue
		}
		isSameSort := g.kind == f.kind || g.kind == document.Control || f.kind == document.Control
		if !isSameSort || g.locationKey() != f.locationKey() || !al.mayPair(f, g) {
			continue
		}
		isOnlyGap := al.a.isFollowedByPaired(f) && al.b.isFollowedByPaired(g)
		if f.shapeHash == g.shapeHash || isOnlyGap && couldReplace(f, g) {
			pair(f, g)
		}
	}
}

// atSamePosition returns the fact of b that follows the partner of the fact before f, or nil.
func (al *alignment) atSamePosition(f *fact) *fact {
	index := 0
	if f.index > 0 {
		previous := al.a.facts[f.index-1]
		if previous.partner == nil {
			return nil
		}
		index = previous.partner.index + 1
	}
	if index >= len(al.b.facts) {
		return nil
	}
	return al.b.facts[index]
}

// isFollowedByPaired reports whether f is the last fact, or the next has a partner.
func (s *alignmentSide) isFollowedByPaired(f *fact) bool {
	return f.index+1 == len(s.facts) || s.facts[f.index+1].partner != nil
}

// couldReplace reports whether two facts of one kind are alike at all, or are each a label of a few words.
func couldReplace(f, g *fact) bool {
	isLabel := func(f *fact) bool {
		return f.kind == document.Control || f.kind == document.Paragraph && f.isWholeBlock && len(f.tokens) <= 3
	}
	if isLabel(f) && isLabel(g) {
		return true
	}
	return f.kind != document.Item && similarity(f, g) >= minSimilarityInPlace
}
