package lookout

import (
	"fmt"
	"strings"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/webhook"
)

// verdict is what a run has to report.
type verdict struct {
	changes []change.Change
	cited   []report.Change // the same, with their evidence
	omitted int             // how many more there were than fit in maxChangeBytes
	muted   []change.Change

	// The URLs of sources, masked.
	unchecked []string
	gone      []string
	recovered []string

	outageBegan bool // a source has now failed for outageRuns
	searchNews  []string
}

// judge gives the verdict on a run's sources. It advances their flap states, and marks the outages that it reports.
func judge(sources []*sourceCheck, searchNews []string) *verdict {
	v := &verdict{searchNews: searchNews, unchecked: []string{}}
	for _, source := range sources {
		if source.failed {
			v.addFailed(source)
		} else {
			v.addChecked(source)
		}
	}
	return v
}

func (v *verdict) addFailed(source *sourceCheck) {
	if source.isWatched() {
		v.unchecked = append(v.unchecked, secret.Mask(source.URL).String())
	}
	if source.noteLongOutage() {
		v.outageBegan = true
	}
}

func (v *verdict) addChecked(source *sourceCheck) {
	url := secret.Mask(source.URL)
	reported, muted := source.muteFlapping(source.changes)
	switch {
	case source.Gone && (source.OutageNotified || len(reported) > 0):
		v.gone = append(v.gone, url.String())
	case source.OutageNotified:
		v.recovered = append(v.recovered, url.String())
	}
	// Reporting a source as gone is the notice of its outage.
	source.OutageNotified = source.Gone

	for i := range reported {
		reported[i].URL = url
	}
	v.changes = append(v.changes, reported...)
	v.cited = append(v.cited, source.cite(reported)...)
	v.muted = append(v.muted, muted...)
	v.omitted += source.omitted
}

// cite gives changes their evidence. One that was muted may be older than the two versions
// of the source, so a quote is cited only where it is known to occur.
func (s *sourceCheck) cite(changes []change.Change) []report.Change {
	for _, c := range s.changes {
		s.now.quotes[c.NewQuote] = true
		s.before.quotes[c.OldQuote] = true
	}
	cited := make([]report.Change, len(changes))
	for i, c := range changes {
		cited[i] = report.Change{
			Label:  c.Kind.Label(),
			Text:   c.Brief(),
			Before: s.before.quote(c.OldQuote),
			Now:    s.now.quote(c.NewQuote),
		}
	}
	return cited
}

func (v version) quote(text string) *report.Quote {
	if v.source == nil || text == "" || !v.quotes[text] {
		return nil
	}
	return &report.Quote{Source: v.source, Text: text, Place: v.places[text]}
}

// diff returns the verdict as a run's result and event have it.
func (v *verdict) diff(isFirstRun bool) webhook.Diff {
	diff := change.Diff(v.changes)
	diff.UncheckedSources = v.unchecked
	diff.Truncated = v.omitted > 0
	if isFirstRun && !diff.HasChanges {
		diff.Summary = "First look: later runs are compared with this one"
	}
	diff.Summary = v.summary(diff.Summary)
	return diff
}

// summary adds the state of the sources to a summary of the changes.
func (v *verdict) summary(ofChanges string) string {
	var parts []string
	if v.omitted > 0 {
		// It comes first, since a chat message has only the start of a summary.
		total := len(v.changes) + v.omitted
		parts = append(parts, fmt.Sprintf("Too many changes to list: %d of %d are left out", v.omitted, total))
	}
	if len(v.gone) == 1 {
		parts = append(parts, nameSources(v.gone)+" is gone")
	} else if len(v.gone) > 1 {
		parts = append(parts, nameSources(v.gone)+" are gone")
	}
	parts = append(parts, ofChanges)
	if len(v.recovered) > 0 {
		parts = append(parts, nameSources(v.recovered)+" can be read again")
	}
	if len(v.unchecked) > 0 {
		parts = append(parts, textutil.Count(len(v.unchecked), "source")+" could not be checked")
	}
	parts = append(parts, v.searchNews...)
	return strings.Join(parts, "; ")
}

// nameSources names one source by its URL, and several by their number.
func nameSources(urls []string) string {
	if len(urls) == 1 {
		return textutil.Short(urls[0], 120)
	}
	return textutil.Count(len(urls), "source")
}

// section returns the verdict as a run's report opens with it.
func (v *verdict) section(summary string) *report.ChangeSection {
	section := &report.ChangeSection{Summary: summary, Changes: v.cited}
	if len(v.muted) > 0 {
		section.Notes = append(section.Notes, mutedNote(v.muted))
	}
	if v.omitted > 0 {
		section.Notes = append(section.Notes, "Each page that changed is among the sources, whole, as it was and as it is.")
	}
	return section
}

// maxMutedNamed is how many muted values a report names.
const maxMutedNamed = 5

func mutedNote(muted []change.Change) string {
	var names []string
	for _, c := range muted[:min(len(muted), maxMutedNamed)] {
		if c.Kind == change.Changed {
			names = append(names, fmt.Sprintf("%s (now %s)", c.Field, c.New))
		} else {
			names = append(names, "“"+c.Text+"”")
		}
	}
	if more := len(muted) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return "Flapping, so muted until it holds for three runs or takes a new value: " + strings.Join(names, "; ") + "."
}
