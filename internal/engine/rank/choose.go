package rank

import "slices"

const (
	// maxFindings keeps a report short. Planned queries may add to it.
	maxFindings = 6
	// maxPassages is the same for an LLM, which can pass over what does not answer. It also gets twice the margin.
	maxPassages = 12
	// maxPerPlanned is how many passages each planned query adds.
	maxPerPlanned = 3
)

// choice is an entry that is to be reported, and the list that put it forward.
type choice struct {
	*entry
	list *list
}

func chooseFindings(lists []*list) []choice {
	return choose(lists, maxFindings, 1)
}

func choosePassages(lists []*list) []choice {
	return choose(lists, maxPassages, 2)
}

// choose takes the best passage of each list, then the second of each, and so on.
func choose(lists []*list, limit int, margins float64) []choice {
	var near [][]*entry
	for _, l := range lists {
		entries := l.nearBest(margins)
		if l.isPlanned {
			entries = firstN(entries, maxPerPlanned)
			limit += min(len(entries), 1)
		}
		near = append(near, entries)
	}
	var chosen []choice
	for position := range limit {
		for i, entries := range near {
			if position >= len(entries) {
				continue
			}
			e := entries[position]
			if !slices.ContainsFunc(chosen, func(c choice) bool { return c.candidate == e.candidate }) {
				chosen = append(chosen, choice{entry: e, list: lists[i]})
			}
		}
	}
	return firstN(chosen, limit)
}

// nearBest returns the entries within some margins of the best, or none if even the best is not close to the query.
func (l *list) nearBest(margins float64) []*entry {
	if len(l.entries) == 0 || !l.isClose() {
		return nil
	}
	best := l.entries[0]
	return slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool {
		return e.total < best.alone-margins*best.scale.margin && !l.isNextStep(e)
	})
}
