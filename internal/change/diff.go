package change

import (
	"cmp"
	"fmt"
	"strings"

	"krawl/internal/line"
	"krawl/webhook"
)

// valuesInSummary is how many changed values a summary spells out.
const valuesInSummary = 3

// Diff sorts changes into the lists of an event, none of which is nil, and sums them up.
func Diff(changes []Change) webhook.Diff {
	d := webhook.Diff{NewFindings: []string{}, RemovedClaims: []string{}, ChangedData: []webhook.ChangedValue{}, UncheckedSources: []string{}}
	for _, c := range changes {
		switch c.Kind {
		case New:
			d.NewFindings = append(d.NewFindings, c.Text)
		case Removed:
			d.RemovedClaims = append(d.RemovedClaims, c.Text)
		case Changed:
			d.ChangedData = append(d.ChangedData, webhook.ChangedValue{Field: c.Field, Old: c.Old, New: c.New, URL: c.URL})
		}
	}
	d.HasChanges = len(d.NewFindings)+len(d.RemovedClaims)+len(d.ChangedData) > 0
	d.Summary = summary(d)
	return d
}

func summary(d webhook.Diff) string {
	var parts []string
	for i, v := range d.ChangedData {
		if i == valuesInSummary {
			parts = append(parts, line.Count(len(d.ChangedData)-i, "more changed value"))
			break
		}
		parts = append(parts, fmt.Sprintf("%s: %s → %s", line.Short(v.Field, 80), line.Short(cmp.Or(v.Old, "(none)"), 60), line.Short(cmp.Or(v.New, "(none)"), 60)))
	}
	if len(d.NewFindings) > 0 {
		parts = append(parts, line.Count(len(d.NewFindings), "new finding"))
	}
	if len(d.RemovedClaims) > 0 {
		parts = append(parts, line.Count(len(d.RemovedClaims), "removed claim"))
	}
	// A count alone gives nobody anything to act on.
	if len(d.ChangedData) == 0 && len(d.NewFindings) > 0 {
		parts[0] += ": " + example(d.NewFindings)
	} else if len(d.ChangedData) == 0 && len(d.RemovedClaims) > 0 {
		parts[0] += ": " + example(d.RemovedClaims)
	}
	return cmp.Or(strings.Join(parts, "; "), "No changes")
}

func example(facts []string) string {
	text := "“" + line.Short(facts[0], 140) + "”"
	if len(facts) > 1 {
		text += fmt.Sprintf(" and %d more", len(facts)-1)
	}
	return text
}
