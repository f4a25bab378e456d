package lookout

import (
	"slices"
	"strings"

	"krawl/internal/engine/report"
	"krawl/internal/text/document"
)

// locateQuotes notes where the changes that a report may list stand in a page, since the
// page is gone by the time that the report is written. before is nil if there was none.
func (s *sourceCheck) locateQuotes(before, now *document.Document) {
	if s.now.source == nil {
		return
	}
	if before == nil {
		before = &document.Document{}
	}
	inBefore := document.NewLocator(before)
	inNow := document.NewLocator(now)
	s.now.places = map[string]*document.Place{}
	for _, c := range s.Changes[:min(len(s.Changes), report.MaxChangeEntries)] {
		if places := inNow.Places(c.NewQuote); len(places) > 0 {
			s.now.places[c.NewQuote] = detached(newPlace(places, inBefore.Places(c.NewQuote)))
		}
	}
}

// newPlace chooses among the places of a quote the first under headings where it did not stand before.
func newPlace(now, before []document.Place) document.Place {
	for _, place := range now {
		isSameSection := func(old document.Place) bool { return slices.Equal(old.Section, place.Section) }
		if !slices.ContainsFunc(before, isSameSection) {
			return place
		}
	}
	return now[0]
}

// detached returns a copy of a place that does not keep its page in memory.
func detached(place document.Place) *document.Place {
	headings := make([]string, len(place.Section))
	for i, heading := range place.Section {
		headings[i] = strings.Clone(heading)
	}
	return &document.Place{Start: place.Start, Section: headings}
}
