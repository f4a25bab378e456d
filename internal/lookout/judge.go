package lookout

import (
	"fmt"
	"slices"
	"strings"

	"krawl/internal/change"
	"krawl/internal/research"
	"krawl/internal/task"
)

// mutedNamed is how many muted values a report names.
const mutedNamed = 5

// judge turns the visits into what the run has to tell.
func (l *look) judge() (end task.Ending, news research.News) {
	l.dropRepeats()
	var muted []change.Change
	unchecked := []string{}
	for _, v := range l.visits {
		if v.failed {
			// A hit that the lookout has never read is only a failure of the run's.
			if v.Given() || v.Copy != nil {
				unchecked = append(unchecked, v.URL)
				if !v.Told && v.Unread >= patience {
					v.Told, end.Notable = true, true
				}
			}
			continue
		}
		end.Notable = end.Notable || v.Told
		v.Told = v.Gone // its removal has said so
		told, quiet := v.sift(v.changes)
		muted = append(muted, quiet...)
		for i := range told {
			told[i].URL = v.URL
		}
		end.Changes, news.Items = append(end.Changes, told...), append(news.Items, v.items(told)...)
	}
	diff := change.Diff(end.Changes)
	diff.UncheckedSources = unchecked
	if l.memory.Scope == "" && !diff.HasChanges {
		diff.Summary = "First look: later runs are compared with this one"
	}
	if n := len(unchecked); n == 1 {
		diff.Summary += "; 1 source could not be checked"
	} else if n > 1 {
		diff.Summary += fmt.Sprintf("; %d sources could not be checked", n)
	}
	end.Diff, news.Summary, news.Notes = &diff, diff.Summary, mutedNote(muted)
	return end, news
}

// dropRepeats leaves out, where only what is relevant is watched, a new finding
// that some source had already, and a removal that some source still states.
func (l *look) dropRepeats() {
	if !slices.ContainsFunc(l.visits, func(v *visit) bool { return len(v.changes) > 0 && !l.watchesAll(v.Lead) }) {
		return
	}
	var before, after []string
	for _, b := range l.baselines {
		if before = append(before, b.Facts...); !slices.ContainsFunc(l.visits, func(v *visit) bool { return v.URL == b.URL }) && !b.Given() {
			after = append(after, b.Facts...)
		}
	}
	for _, v := range l.visits {
		after = append(after, v.Facts...)
	}
	had, has := change.NewKnown(before), change.NewKnown(after)
	var told []string
	for _, v := range l.visits {
		if l.watchesAll(v.Lead) {
			continue
		}
		elsewhere := change.NewKnown(told)
		v.changes = slices.DeleteFunc(v.changes, func(c change.Change) bool {
			return c.Kind == change.New && (had.Has(c.Text) || elsewhere.Has(c.Text)) || c.Kind == change.Removed && has.Has(c.Text)
		})
		for _, c := range v.changes {
			if c.NewQuote != "" {
				told = append(told, c.NewQuote)
			}
		}
	}
}

// items are changes as a report tells them. A value that was muted may be older
// than the copies at hand, so its quotes are cited only where they stand.
func (v *visit) items(changes []change.Change) []research.Item {
	inNow, inBefore := map[string]bool{}, map[string]bool{}
	for _, c := range v.changes {
		inNow[c.NewQuote], inBefore[c.OldQuote] = true, true
	}
	quote := func(source *research.Source, text string, found map[string]bool) *research.Quote {
		if source == nil || text == "" || !found[text] && !strings.Contains(source.Text, text) {
			return nil
		}
		return &research.Quote{Source: source, Text: text}
	}
	items := make([]research.Item, len(changes))
	for i, c := range changes {
		items[i] = research.Item{Label: c.Kind.Label(), Text: c.Brief(), Now: quote(v.now, c.NewQuote, inNow), Before: quote(v.before, c.OldQuote, inBefore)}
	}
	return items
}

func mutedNote(muted []change.Change) []string {
	if len(muted) == 0 {
		return nil
	}
	var names []string
	for _, c := range muted[:min(len(muted), mutedNamed)] {
		if c.Kind == change.Changed {
			names = append(names, fmt.Sprintf("%s (now %s)", c.Field, c.New))
		} else {
			names = append(names, "“"+c.Text+"”")
		}
	}
	if more := len(muted) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return []string{"Flapping, so muted until it holds for three runs or takes a new value: " + strings.Join(names, "; ") + "."}
}
