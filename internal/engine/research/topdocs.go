package research

import (
	"cmp"
	"slices"
)

// maxHeldBytes bounds what a run keeps of the texts that it reads together. That is
// three or so of the largest, since long texts are compressed.
const maxHeldBytes = 12 << 20

// topDocs holds the documents with the best prescores that fit in maxHeldBytes.
// Which those are does not depend on the order in which they are added.
type topDocs struct {
	held  []heldDoc // best first
	bytes int
	// cutoff is the best that was dropped, without its document. Nothing worse is taken after it.
	cutoff *heldDoc
}

type heldDoc struct {
	doc      *collected
	prescore float64
	position int // breaks ties
}

func bestFirst(a, b heldDoc) int {
	return cmp.Or(cmp.Compare(b.prescore, a.prescore), cmp.Compare(a.position, b.position))
}

func (t *topDocs) add(position int, doc *collected) {
	next := heldDoc{doc: doc, prescore: doc.candidates.Prescore, position: position}
	belowCutoff := t.cutoff != nil && bestFirst(next, *t.cutoff) > 0
	if belowCutoff {
		return
	}
	at, _ := slices.BinarySearchFunc(t.held, next, bestFirst)
	t.held = slices.Insert(t.held, at, next)
	t.bytes += doc.bytes()
	for t.bytes > maxHeldBytes && len(t.held) > 1 {
		t.dropWorst()
	}
}

func (t *topDocs) dropWorst() {
	last := len(t.held) - 1
	worst := t.held[last]
	t.held = slices.Delete(t.held, last, last+1)
	t.bytes -= worst.doc.bytes()
	t.cutoff = &heldDoc{prescore: worst.prescore, position: worst.position}
}

// inOrder returns the documents by their positions.
func (t *topDocs) inOrder() []*collected {
	slices.SortFunc(t.held, func(a, b heldDoc) int { return cmp.Compare(a.position, b.position) })
	docs := make([]*collected, len(t.held))
	for i, held := range t.held {
		docs[i] = held.doc
	}
	return docs
}
