package lookout

import (
	"slices"
	"testing"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/service/run"
)

// checked returns the check of one of a request's urls, as edit leaves it.
func checked(edit func(*sourceCheck)) *sourceCheck {
	source := &sourceCheck{
		baseline: baseline{SourceRef: research.SourceRef{URL: "https://a.test/", Tool: "url"}},
	}
	edit(source)
	return source
}

func failedFor(runs int, notified bool) *sourceCheck {
	return checked(func(s *sourceCheck) {
		s.failed = true
		s.FailedRuns = runs
		s.OutageNotified = notified
	})
}

var priceChange = change.Change{Kind: change.Changed, Field: "Pro", Old: "$20", New: "$25"}

func TestJudge(t *testing.T) {
	tests := []struct {
		name       string
		source     *sourceCheck
		searchNews []string
		summary    string // with … for that of the changes
		notable    bool
		notified   bool // the source's OutageNotified afterwards
	}{
		{name: "no change", source: checked(func(*sourceCheck) {}), summary: "…"},
		{
			name:    "a change",
			source:  checked(func(s *sourceCheck) { s.Changes = []change.Change{priceChange} }),
			summary: "…",
			notable: true,
		},
		{name: "a short outage", source: failedFor(2, false), summary: "…; 1 source could not be checked"},
		{
			name:     "an outage that becomes long",
			source:   failedFor(3, false),
			summary:  "…; 1 source could not be checked",
			notable:  true,
			notified: true,
		},
		{name: "a known outage", source: failedFor(3, true), summary: "…; 1 source could not be checked", notified: true},
		{
			name:    "a recovery",
			source:  checked(func(s *sourceCheck) { s.OutageNotified = true }),
			summary: "…; https://a.test/ can be read again",
			notable: true,
		},
		{
			name: "a hit that was never read",
			source: checked(func(s *sourceCheck) {
				s.Tool = "brave"
				s.failed = true
				s.FailedRuns = outageRuns
			}),
			summary: "…",
		},
		{
			name: "a source that is gone",
			source: checked(func(s *sourceCheck) {
				s.Gone = true
				s.Changes = []change.Change{{Kind: change.Removed, Text: "Pro is $20."}}
			}),
			summary:  "https://a.test/ is gone; …",
			notable:  true,
			notified: true,
		},
		{
			name: "too many changes",
			source: checked(func(s *sourceCheck) {
				s.Changes = []change.Change{priceChange}
				s.Omitted = 4
			}),
			summary: "Too many changes to list: 4 of 5 are left out; …",
			notable: true,
		},
		{
			name:       "a search that is back",
			source:     checked(func(*sourceCheck) {}),
			searchNews: []string{"brave can be searched again"},
			summary:    "…; brave can be searched again",
			notable:    true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := judge([]*sourceCheck{test.source}, test.searchNews)
			if got := v.summary("…"); got != test.summary {
				t.Errorf("the summary is %q, want %q", got, test.summary)
			}
			if got := v.isNotable(); got != test.notable {
				t.Errorf("notable is %v", got)
			}
			if got := test.source.OutageNotified; got != test.notified {
				t.Errorf("notified is %v", got)
			}
		})
	}
}

func TestIsNotable(t *testing.T) {
	tests := []struct {
		name      string
		outcome   run.Outcome
		lastError *string
		want      bool
	}{
		{name: "a first error", outcome: run.Outcome{Code: "a"}, want: true},
		{name: "the same error", outcome: run.Outcome{Code: "a"}, lastError: new("a")},
		{name: "another error", outcome: run.Outcome{Code: "b"}, lastError: new("a"), want: true},
		{name: "a quiet run after an error", outcome: run.Outcome{Report: &report.Report{}}, lastError: new("a")},
		{name: "a run with news", outcome: run.Outcome{Report: &report.Report{}, Notable: true}, want: true},
	}
	for _, test := range tests {
		if got := isNotable(test.outcome, test.lastError); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestLimitChanges(t *testing.T) {
	size := change.Size([]change.Change{priceChange})
	tests := []struct {
		name   string
		counts []int // of each source's changes, of which 12 fit
		want   []int
	}{
		{name: "all fit", counts: []int{2, 10}, want: []int{2, 10}},
		{name: "equal shares", counts: []int{50, 20, 30}, want: []int{4, 4, 4}},
		{name: "what one does not need goes to the others", counts: []int{50, 2, 50, 0}, want: []int{5, 2, 5, 0}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var sources []*sourceCheck
			for _, count := range test.counts {
				changes := slices.Repeat([]change.Change{priceChange}, count)
				sources = append(sources, &sourceCheck{Result: change.Result{Changes: changes}, changeBytes: count * size})
			}
			limitChanges(sources, 12*size)
			for i, source := range sources {
				if len(source.Changes) != test.want[i] || source.Omitted != test.counts[i]-test.want[i] {
					t.Errorf("source %d keeps %d and omits %d", i, len(source.Changes), source.Omitted)
				}
			}
		})
	}
}
