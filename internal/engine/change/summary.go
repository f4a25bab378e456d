package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"krawl/internal/platform/textutil"
)

// How much a summary spells out, in changes and in characters.
const (
	maxSummaryValues = 4
	maxSummaryFacts  = 3
	subjectChars     = 80
	sentenceChars    = 160
	// enoughChars ends a summary before its next part, so that it fits the screen of a phone.
	enoughChars = 320
)

// summary says in one line what matters most, and counts the rest.
func summary(changes []Change) string {
	byKind := map[Kind][]Change{}
	for _, c := range changes {
		byKind[c.Kind] = append(byKind[c.Kind], c)
	}
	values, added, removed := byKind[Changed], byKind[New], byKind[Removed]
	slices.SortStableFunc(values, func(a, b Change) int { return cmp.Compare(a.weight, b.weight) })

	var parts []string
	shown := 0
	showValues := func(limit weight) {
		for shown < min(len(values), maxSummaryValues) && values[shown].weight <= limit {
			if shown > 0 && len(strings.Join(parts, "")) > enoughChars {
				return
			}
			parts = append(parts, summarizeValue(values[shown]))
			shown++
		}
	}
	showValues(proseWeight)
	if i, j, found := findMove(added, removed); found {
		parts = append(parts, summarizeMove(removed[j], added[i]))
		added = slices.Delete(added, i, i+1)
		removed = slices.Delete(removed, j, j+1)
	}
	if len(added) > 0 {
		parts = append(parts, summarizeFacts(added, "new finding"))
	}
	if len(removed) > 0 {
		parts = append(parts, summarizeFacts(removed, "removed claim"))
	}
	showValues(minorWeight)
	if len(values) > shown {
		parts = append(parts, textutil.Count(len(values)-shown, "more changed value"))
	}
	return cmp.Or(strings.Join(parts, "; "), "No changes")
}

// about is a change's subject, after its site.
func (c Change) about() string {
	return joinLabels(c.Site, textutil.Short(cmp.Or(c.Subject, c.Field), subjectChars))
}

func summarizeValue(c Change) string {
	older := around(cmp.Or(c.Old, "(none)"), c.New)
	newer := around(cmp.Or(c.New, "(none)"), c.Old)
	const maxValueWords = 4
	if max(strings.Count(older, " "), strings.Count(newer, " ")) >= maxValueWords {
		return withLabel(c.about(), "“"+older+"” → “"+newer+"”")
	}
	return withLabel(c.about(), older+" → "+newer)
}

// around returns a text that is short enough, or else its words around the first that the other version lacks.
func around(text, other string) string {
	if utf8.RuneCountInString(text) <= sentenceChars {
		return text
	}
	same := 0
	for same < min(len(text), len(other)) && text[same] == other[same] {
		same++
	}
	start := max(0, min(same-sentenceChars/3, len(text)-sentenceChars))
	if start == 0 {
		return textutil.Short(text, sentenceChars)
	}
	if space := strings.IndexByte(text[start:same], ' '); space >= 0 {
		start += space + 1
	}
	return "…" + textutil.Short(strings.ToValidUTF8(text[start:], ""), sentenceChars)
}

func summarizeMove(from, to Change) string {
	short := func(text string) string { return textutil.Short(text, subjectChars) }
	text := fmt.Sprintf("“%s” moved from %s to %s", short(to.Text), short(from.Field), short(to.Field))
	return withLabel(to.Site, text)
}

// findMove finds the first fact that left one heading of a page for another, by its indexes in the two lists.
func findMove(added, removed []Change) (addedIndex, removedIndex int, found bool) {
	type factOnPage struct{ url, text string }
	removedAt := map[factOnPage]int{}
	for j, c := range removed {
		if c.needsField && !c.introducesNext {
			removedAt[factOnPage{c.URL.String(), c.Text}] = j
		}
	}
	isNewHeading := map[string]bool{}
	for i, c := range added {
		j, wasRemoved := removedAt[factOnPage{c.URL.String(), c.Text}]
		if wasRemoved && c.needsField && !isNewHeading[c.Field] && removed[j].Field != c.Field {
			return i, j, true
		}
		isNewHeading[c.Text] = c.introducesNext
	}
	return 0, 0, false
}

// summarizeFacts counts facts, but not the headings above them. It quotes the
// first few, since a count alone gives nobody anything to act on.
func summarizeFacts(facts []Change, noun string) string {
	type quoted struct {
		text   string
		weight weight
	}
	var all []quoted
	title := "" // of the facts that follow
	for i, c := range facts {
		if c.introducesNext && i+1 < len(facts) {
			title = cmp.Or(title, joinLabels(c.Site, textutil.Short(c.Text, subjectChars)))
			continue
		}
		// Of several facts with one subject, the first is enough.
		text := ""
		if title != "" || len(all) == 0 || facts[i-1].about() != c.about() || !c.needsField {
			text = withLabel(cmp.Or(title, c.about()), textutil.Short(cmp.Or(c.brief, c.Text), sentenceChars))
		}
		all = append(all, quoted{text: text, weight: max(c.weight, proseWeight)})
		title = ""
	}
	slices.SortStableFunc(all, func(a, b quoted) int { return cmp.Compare(a.weight, b.weight) })
	var quotes []string
	for _, q := range all {
		if q.text != "" && len(quotes) < maxSummaryFacts && len(strings.Join(quotes, "")) < sentenceChars {
			quotes = append(quotes, "“"+q.text+"”")
		}
	}
	text := textutil.Count(len(all), noun) + ": " + strings.Join(quotes, ", ")
	if more := len(all) - len(quotes); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
