package lookout

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
)

func TestAvailability(t *testing.T) {
	timeout := errors.New("the site did not answer")
	errCollapsed := doubtfulError{timeout}
	missing := &fetch.StatusError{Code: http.StatusNotFound}
	tests := []struct {
		name  string
		reads []error // nil is a success
		want  availability
	}{
		{name: "the count stops", reads: slices.Repeat([]error{timeout}, 5), want: availability{FailedRuns: 3}},
		{name: "missing", reads: []error{missing, missing}, want: availability{FailedRuns: 2, MissingRuns: 2}},
		{
			name:  "another failure restarts the count of 404s",
			reads: []error{missing, missing, timeout, missing},
			want:  availability{FailedRuns: 3, MissingRuns: 1},
		},
		{name: "a deleted file", reads: []error{index.ErrGone}, want: availability{FailedRuns: 1, MissingRuns: 3}},
		{
			name:  "another failure restarts the count of collapses",
			reads: []error{errCollapsed, timeout, errCollapsed},
			want:  availability{FailedRuns: 3, DoubtfulRuns: 1},
		},
		{name: "a success", reads: []error{missing, errCollapsed, nil}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got availability
			for _, err := range test.reads {
				if err == nil {
					got.countSuccess()
				} else {
					got.countFailure(err)
				}
			}
			got.Failure = ""
			got.IsAbsent = false
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestIsOutage(t *testing.T) {
	failed := &sourceCheck{failed: true}
	tests := []struct {
		name     string
		sources  []*sourceCheck
		answered []string
		want     bool
	}{
		{name: "no search answered", want: true},
		{name: "a search found nothing", answered: []string{"brave"}},
		{name: "every hit failed", sources: []*sourceCheck{failed}, answered: []string{"brave"}, want: true},
		{name: "one source was read", sources: []*sourceCheck{failed, {}}},
		{name: "the only hit is blank", sources: []*sourceCheck{{failed: true, blank: true}}, answered: []string{"brave"}},
	}
	for _, test := range tests {
		if got := isOutage(test.sources, test.answered); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestSearchOutageNews(t *testing.T) {
	tests := []struct {
		failedBefore int
		answers      bool
		want         []string
	}{
		{failedBefore: 1},
		{failedBefore: 2, want: []string{"brave could not be searched for three runs"}},
		{failedBefore: 3},
		{failedBefore: 2, answers: true},
		{failedBefore: 3, answers: true, want: []string{"brave can be searched again"}},
	}
	for _, test := range tests {
		before := map[string]int{"brave": test.failedBefore}
		got := searchOutageNews(before, map[string]int{"brave": test.failedBefore + 1}, nil)
		if test.answers {
			got = searchOutageNews(before, nil, []string{"brave"})
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
