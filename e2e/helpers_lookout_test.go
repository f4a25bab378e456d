package e2e

import (
	"fmt"
	"net/http"
	"strings"
)

// testLookout is a lookout as it was created, with a client of its server.
type testLookout struct {
	lookout
	api *apiClient
}

// createLookout creates a lookout and waits for its first run, which sets the baseline and must report no change.
func (a *apiClient) createLookout(request lookoutRequest) testLookout {
	a.t.Helper()
	l := a.createLookoutNoWait(request)
	l.waitForLatestRun()
	assertTrue(a.t, "the first run reports no change", !l.runs()[0].HasChanges)
	return l
}

func (a *apiClient) createLookoutNoWait(request lookoutRequest) testLookout {
	a.t.Helper()
	created := decodeBody[lookout](a.request("POST /lookouts", request).wantStatus(http.StatusCreated))
	return testLookout{lookout: created, api: a}
}

// watchURLs is createLookout with only a query and URLs.
func (a *apiClient) watchURLs(query string, urls ...string) testLookout {
	a.t.Helper()
	return a.createLookout(lookoutRequest{Query: query, URLs: urls})
}

func (a *apiClient) listLookouts() []lookout {
	a.t.Helper()
	return listAll(a, "/lookouts", "", func(l lookout) string { return l.ID })
}

// path returns the lookout's path in the API.
func (l lookout) path() string {
	return "/lookouts/" + l.ID
}

func (l lookout) feedToken() string {
	_, token, _ := strings.Cut(l.FeedURL, "token=")
	return token
}

// current reads the lookout as it is now.
func (l testLookout) current() lookout {
	l.api.t.Helper()
	return decodeBody[lookout](l.api.get(l.path()))
}

// update patches the lookout with alternating field names and values.
func (l testLookout) update(fields ...any) lookout {
	l.api.t.Helper()
	return decodeBody[lookout](l.api.request("PATCH "+l.path(), jsonObject(fields...)).wantStatus(http.StatusOK))
}

// runs lists the lookout's runs, newest first.
func (l testLookout) runs() []lookoutRun {
	l.api.t.Helper()
	return listAll(l.api, l.path()+"/runs", "", func(r lookoutRun) string { return r.ID })
}

func (l testLookout) waitForLatestRun() task {
	l.api.t.Helper()
	return l.api.waitForTask(l.runs()[0].ID)
}

// startRun starts a run, and returns its id.
func (l testLookout) startRun() string {
	l.api.t.Helper()
	r := l.api.request("POST "+l.path()+"/run", nil)
	return decodeBody[lookoutRun](r.wantStatus(http.StatusAccepted)).RunID
}

// Outcomes of testLookout.run.
const (
	noChanges = ""
	unchecked = "unchecked"
	pageGone  = "-The whole page"
)

// run runs the lookout once, and returns its outcome in one line, with its result. The outcome is the code of the
// run's error, or else these, separated by spaces:
//
//	old→new     for each changed value
//	+text       for each new finding
//	-text       for each removed claim
//	unchecked   for each source that could not be checked
func (l testLookout) run() (outcome string, r result) {
	t := l.api.t
	t.Helper()
	ended := l.api.waitForTask(l.startRun())
	if ended.Error != "" {
		return ended.Error, result{}
	}
	r = l.api.getResult(ended.ResultID)
	l.api.assertCitations(r)

	var parts []string
	for _, value := range r.Diff.ChangedData {
		parts = append(parts, value.Old+"→"+value.New)
	}
	for _, text := range r.Diff.NewFindings {
		parts = append(parts, "+"+text)
	}
	for _, text := range r.Diff.RemovedClaims {
		parts = append(parts, "-"+text)
	}
	assertEqual(t, "has_changes", r.Diff.HasChanges, len(parts) > 0)
	assertEqual(t, "changes", len(r.Changes), len(parts))
	for range r.Diff.UncheckedSources {
		parts = append(parts, unchecked)
	}
	return strings.Join(parts, " "), r
}

// runExpecting runs the lookout once, and checks the outcome, which is written as run describes.
func (l testLookout) runExpecting(want string) result {
	l.api.t.Helper()
	got, r := l.run()
	assertEqual(l.api.t, "the run's outcome", got, want)
	return r
}

// deliveredEvents waits until no delivery is pending, and lists the events that hook has received by type and run
// number, such as "completed 2".
func (a *apiClient) deliveredEvents(hook *receiver) []string {
	a.t.Helper()
	a.waitForDeliveries()
	var events []string
	for _, event := range hook.received() {
		events = append(events, fmt.Sprintf("%s %d", event.Type, event.RunNumber))
	}
	return events
}
