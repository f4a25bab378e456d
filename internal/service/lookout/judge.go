package lookout

import (
	"fmt"
	"net/url"
	"path"
	"slices"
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

	setAside      []change.SetAside
	setAsideCount int

	// The URLs of sources, masked.
	unchecked []string
	gone      []string
	recovered []string

	restarted []string // read in another way than before

	outageBegan bool     // a source has now failed for outageRuns
	news        []string // of searches, and what sites say of their outages
}

// judge gives the verdict on a run's sources. It marks the outages that it reports.
func judge(sources []*sourceCheck, news []string) *verdict {
	v := &verdict{news: news, unchecked: []string{}, setAside: []change.SetAside{}}
	sites := siteNames(sources)
	for _, source := range sources {
		if source.failed {
			v.addFailed(source)
		} else {
			v.addChecked(source, sites[source.URL])
		}
	}
	return v
}

// siteNames tells a lookout's pages apart, if it has several: by their hosts, or else by their paths too.
func siteNames(sources []*sourceCheck) map[string]string {
	type page struct{ url, host, path string }
	var pages []page
	counts := map[string]int{}
	for _, source := range sources {
		u, err := url.Parse(secret.Mask(source.URL).String())
		if err != nil || source.isFile() || !source.isWatched() || source.Page > 0 {
			continue
		}
		p := page{url: source.URL, host: strings.TrimPrefix(u.Host, "www."), path: path.Clean("/" + u.Path)}
		pages = append(pages, p)
		counts[p.host]++
	}
	names := map[string]string{}
	for _, p := range pages {
		switch {
		case len(pages) == 1:
		case counts[p.host] == 1:
			names[p.url] = p.host
		default:
			names[p.url] = textutil.Short(p.host+strings.TrimSuffix(p.path, "/"), 60)
		}
	}
	return names
}

func (v *verdict) addFailed(source *sourceCheck) {
	url := secret.Mask(source.URL).String()
	if source.isWatched() {
		v.unchecked = append(v.unchecked, url)
	}
	if source.hasNewNotice {
		source.OutageNotified = true
		v.news = append(v.news, nameSources([]string{url})+" says “"+source.Notice+"”")
	}
	if source.noteLongOutage() {
		v.outageBegan = true
	}
}

func (v *verdict) addChecked(source *sourceCheck, site string) {
	url := secret.Mask(source.URL)
	switch {
	case source.Gone && (source.OutageNotified || len(source.Changes) > 0):
		v.gone = append(v.gone, url.String())
	case source.OutageNotified:
		v.recovered = append(v.recovered, url.String())
	}
	if source.isRestarted {
		v.restarted = append(v.restarted, url.String())
	}
	if source.isHeld {
		v.unchecked = append(v.unchecked, url.String())
	}
	// Reporting a source as gone is the notice of its outage.
	source.OutageNotified = source.Gone

	for _, c := range source.Changes {
		c.URL = url
		c.Site = site
		v.changes = append(v.changes, c)
		v.cited = append(v.cited, report.Change{
			Label:  c.Kind.Label(),
			Text:   c.Brief(),
			Before: source.before.quote(c.OldQuote),
			Now:    source.now.quote(c.NewQuote),
		})
	}
	for _, entry := range source.SetAside[:min(len(source.SetAside), change.MaxSetAside-len(v.setAside))] {
		entry.URL = url
		v.setAside = append(v.setAside, entry)
	}
	v.setAsideCount += source.SetAsideCount
	v.omitted += source.Omitted
}

func (v version) quote(text string) *report.Quote {
	if v.source == nil || text == "" {
		return nil
	}
	return &report.Quote{Source: v.source, Text: text, Place: v.places[text]}
}

// diff returns the verdict as a run's result and event have it.
func (v *verdict) diff(isFirstRun bool) webhook.Diff {
	diff := change.Diff(v.changes)
	diff.UncheckedSources = v.unchecked
	diff.Truncated = v.omitted > 0
	diff.SetAside = v.setAsideCount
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
	if len(v.restarted) > 0 {
		parts = append(parts, "a new baseline was taken of "+nameSources(v.restarted)+", as the way of reading changed")
	}
	if len(v.unchecked) > 0 {
		parts = append(parts, textutil.Count(len(v.unchecked), "source")+" could not be checked")
	}
	parts = append(parts, v.news...)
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
	if v.setAsideCount > 0 {
		section.Notes = append(section.Notes, v.setAsideNote())
	}
	if v.omitted > 0 {
		section.Notes = append(section.Notes, "Each page that changed is among the sources, whole, as it was and as it is.")
	}
	return section
}

func (v *verdict) setAsideNote() string {
	var reasons []string
	for _, entry := range v.setAside {
		if !slices.Contains(reasons, string(entry.Reason)) {
			reasons = append(reasons, string(entry.Reason))
		}
	}
	return "Set aside: " + textutil.Count(v.setAsideCount, "difference") + " (" + strings.Join(reasons, ", ") + ")."
}
