package lookout

import (
	"cmp"
	"slices"

	"krawl/internal/engine/change"
)

// maxChangeBytes bounds the changes that a run keeps, of all its sources together.
// It holds some 25,000 changes of a line each.
const maxChangeBytes = 12 << 20

// limitChanges holds the changes of some sources to maxBytes. Each source gets an
// equal share, and what one does not need goes to the others.
func limitChanges(sources []*sourceCheck, maxBytes int) {
	smallestFirst := func(a, b *sourceCheck) int { return cmp.Compare(a.changeBytes, b.changeBytes) }
	left := maxBytes
	for i, source := range slices.SortedFunc(slices.Values(sources), smallestFirst) {
		share := left / (len(sources) - i)
		if source.changeBytes > share {
			kept := change.Limit(source.Changes, share)
			source.Omitted += len(source.Changes) - len(kept)
			source.Changes = kept
			source.changeBytes = change.Size(kept)
		}
		left -= source.changeBytes
	}
}
