package web

import (
	"cmp"
	"fmt"
	"math"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/run"
	"krawl/internal/text/pattern"
)

// maxLineChars is how much of a changed line is shown.
const maxLineChars = 700

// changedRun is a run with some of what it found.
type changedRun struct {
	run.LookoutRun
	Changes []line
	// Total counts all its changes.
	Total       int
	Aside       []line
	Screenshots []screenshot
}

// line is a difference, whether it was told or set aside.
type line struct {
	// Label is the kind of a change, or the reason why it was set aside.
	Label, Subject string
	// Old and New are set for a short value, and Move for an amount.
	Old, New, Move string
	Before, After  []span
	URL            string
	Rule           rule
}

// rule is a form that adds to a lookout's ignore or always.
type rule struct {
	Form                     *form
	LookoutID, Pattern, Back string
	// IsTold says that the line was, and so can be ignored.
	IsTold bool
}

type screenshot struct{ URL, Title string }

var reasonLabels = map[change.Reason]string{
	change.Clock:      "A clock",
	change.Counter:    "A counter",
	change.Advert:     "An advert",
	change.Navigation: "Navigation",
	change.Identifier: "An identifier",
	change.Wording:    "Only the wording",
	change.Unstable:   "Differs at every visit",
	change.Irrelevant: "Beside the question",
	change.Ignored:    "Ignored by your rule",
	change.Condition:  "Does not meet your condition",
}

// loadChanges reads a completed run's result. back is the page that its forms return to.
func (r *request) loadChanges(item run.LookoutRun, limit int, back string) (changedRun, error) {
	result, err := r.Tasks.Result(r.ctx, r.account, *item.ResultID)
	if err != nil {
		return changedRun{}, err
	}
	changed := r.changesOf(result, result.Changes[:min(limit, len(result.Changes))], back)
	changed.LookoutRun = item
	changed.Aside = changed.Aside[:min(len(changed.Aside), pageSize)]
	return changed, nil
}

func (r *request) changesOf(result run.Result, shown []change.Change, back string) changedRun {
	newLine := func(before, after, url string) line {
		l := line{URL: url, Rule: rule{Form: r.form, LookoutID: result.LookoutID, Back: back}}
		l.Rule.Pattern = pattern.Suggest(before, after)
		l.Before, l.After = markDifference(textutil.Short(before, maxLineChars), textutil.Short(after, maxLineChars))
		return l
	}
	changed := changedRun{Total: len(result.Changes), Screenshots: screenshotsOf(result.ID, result.Sources)}
	for _, c := range shown {
		l := newLine(c.OldQuote, c.NewQuote, c.URL.String())
		l.Rule.IsTold = true
		l.describe(c)
		changed.Changes = append(changed.Changes, l)
	}
	for _, aside := range result.SetAside {
		l := newLine(aside.Old, aside.New, aside.URL.String())
		l.Label = reasonLabels[aside.Reason]
		changed.Aside = append(changed.Aside, l)
	}
	return changed
}

func (l *line) describe(c change.Change) {
	const maxValueChars = 40
	l.Label = c.Kind.Label()
	l.Subject = c.Subject
	if c.OldQuote == c.NewQuote { // the quotes do not show it, as when only a link differs
		l.Before, l.After = markDifference(c.Old, cmp.Or(c.New, c.Text))
	}
	if c.Old != "" && c.New != "" && len(c.Old) <= maxValueChars && len(c.New) <= maxValueChars {
		l.Old = c.Old
		l.New = c.New
	}
	if c.OldNumber != nil && c.NewNumber != nil && *c.OldNumber > 0 && c.Unit != "" && c.Unit != "%" {
		l.Move = percentMove(*c.OldNumber, *c.NewNumber)
	}
}

func percentMove(from, to float64) string {
	percent := math.Round(100 * (to - from) / from)
	switch {
	case percent > 0:
		return fmt.Sprintf("up %.0f%%", percent)
	case percent < 0:
		return fmt.Sprintf("down %.0f%%", -percent)
	}
	return ""
}

func screenshotsOf(resultID string, sources []report.Source) (shots []screenshot) {
	const maxScreenshots = 4
	for _, source := range sources {
		if source.ScreenshotSHA256 != "" && len(shots) < maxScreenshots {
			url := fmt.Sprintf("%s/sources/%d/screenshot", resultPath(resultID), source.N)
			shots = append(shots, screenshot{URL: url, Title: source.Title})
		}
	}
	return shots
}
