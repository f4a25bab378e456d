package change

import "slices"

// edit is a run of tokens in the fact a that is replaced by a run in the fact b. Either may be empty.
type edit struct{ a, b span }

// isInsertion reports whether one side is empty.
func (e edit) isInsertion() bool { return e.a.isEmpty() || e.b.isEmpty() }

// maxPairs bounds every search that tries each token of one fact with each of the other.
const maxPairs = 1 << 16

// findEdits returns what is left between the tokens of a longest common subsequence.
// If the facts are too long for that, all between their common ends is one edit.
func findEdits(a, b []token) []edit {
	prefix := 0
	for prefix < min(len(a), len(b)) && a[prefix].isSameAs(b[prefix]) {
		prefix++
	}
	for prefix < min(len(a), len(b)) && a[len(a)-1].isSameAs(b[len(b)-1]) {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	middle := edit{span{prefix, len(a)}, span{prefix, len(b)}}
	if middle.a.isEmpty() && middle.b.isEmpty() {
		return nil
	}
	if pairs := middle.a.length() * middle.b.length(); pairs <= 1 || pairs > maxPairs {
		return []edit{middle}
	}

	table := newLCSTable(a[prefix:], b[prefix:])
	var edits []edit
	startA, startB := prefix, prefix // of the edit in progress
	endEdit := func(endA, endB int) {
		if endA > startA || endB > startB {
			edits = append(edits, edit{span{startA, endA}, span{startB, endB}})
		}
	}
	for i, j := prefix, prefix; i < len(a) && j < len(b); {
		switch {
		case a[i].isSameAs(b[j]):
			endEdit(i, j)
			i++
			j++
			startA, startB = i, j
		case table.at(i-prefix+1, j-prefix) >= table.at(i-prefix, j-prefix+1):
			i++
		default:
			j++
		}
	}
	endEdit(len(a), len(b))
	return edits
}

// What a token in common adds to a subsequence. Content words are kept in preference to fillers.
const (
	fillerWeight  = 1
	contentWeight = 3
)

// lcsTable has, for each i and j, the weight of the best common subsequence of a[i:] and b[j:].
type lcsTable struct {
	weights []uint16
	width   int
}

func newLCSTable(a, b []token) lcsTable {
	table := lcsTable{weights: make([]uint16, (len(a)+1)*(len(b)+1)), width: len(b) + 1}
	for i, s := range slices.Backward(a) {
		weight := uint16(contentWeight)
		if s.isFiller() {
			weight = fillerWeight
		}
		for j, t := range slices.Backward(b) {
			best := max(table.at(i+1, j), table.at(i, j+1))
			if s.isSameAs(t) {
				best = max(best, table.at(i+1, j+1)+weight)
			}
			table.weights[i*table.width+j] = best
		}
	}
	return table
}

func (t lcsTable) at(i, j int) uint16 { return t.weights[i*t.width+j] }
