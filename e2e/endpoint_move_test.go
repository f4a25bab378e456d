package e2e

import (
	"net/http"
	"testing"
	"time"
)

// createLookoutNotifying creates a lookout on the docs folder that sends only changes to this URL.
func (a *apiClient) createLookoutNotifying(webhookURL string) testLookout {
	a.t.Helper()
	return a.createLookout(lookoutRequest{Query: question, WebhookURL: webhookURL, Notify: "changes"})
}

func TestDeliveriesTasksAndLookoutsFollowAMovedEndpoint(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "1h", "--encryption-key", encryptionKey)
	oldHook := newReceiver(t)
	newHook := newReceiver(t)
	e := s.registerEndpoint(endpointRequest{URL: oldHook.URL + "/hooks/*", Name: "Orders"})
	other := s.registerURL(oldHook.URL + "/hooks/exact")
	l := s.createLookoutNotifying(oldHook.URL + "/hooks/lookout?k=1")
	otherLookout := s.createLookoutNotifying(other.URL)
	assertList(t, "the endpoint's lookouts", s.getEndpoint(e.ID).LookoutIDs, l.ID)
	assertList(t, "the other endpoint's lookouts", s.getEndpoint(other.ID).LookoutIDs, otherLookout.ID)

	// The endpoint has a delivery in each state, and a running task.
	s.submitWithWebhook(oldHook.URL + "/hooks/was/delivered")
	delivered := s.waitForAttempt(oldHook.next().EventID, 1)
	oldHook.respondWith(http.StatusGone)
	s.submitWithWebhook(oldHook.URL + "/hooks/failed?k=2")
	s.waitForAttempt(oldHook.next().EventID, 1)
	oldHook.respondWith(http.StatusBadGateway)
	s.submitWithWebhook(oldHook.URL + "/hooks/a/pending%20one?k=3&token=old")
	s.waitForAttempt(oldHook.next().EventID, 1)
	oldHook.hang()
	s.submitWithWebhook(oldHook.URL + "/hooks/in-flight")
	oldHook.next()
	page := newBlockedSite(t)
	s.submit(taskRequest{Query: question, URLs: []string{page.URL}, WebhookURL: oldHook.URL + "/hooks/running"})

	patch := "PATCH " + e.path()
	s.request(patch, jsonObject("url", other.URL)).wantError(http.StatusConflict, other.ID)
	s.request(patch, jsonObject("url", "http://10.0.0.1/*")).wantInvalid("--webhook-allow")
	s.request(patch, jsonObject("url", newHook.URL+"/one")).wantInvalid("/*")
	s.request(patch, jsonObject("name", "two\nlines")).wantInvalid("one line")

	moved := s.updateEndpoint(e.ID, "url", newHook.URL+"/v2/*")
	assertEqual(t, "url", moved.URL, newHook.URL+"/v2/*")
	assertEqual(t, "name", moved.Name, "Orders")
	assertEqual(t, "health", moved.Health.Status, "unknown")
	assertList(t, "lookouts", moved.LookoutIDs, l.ID)
	assertEqual(t, "the lookout's URL", l.current().WebhookURL, newHook.URL+"/v2/lookout?k=1")
	assertEqual(t, "the other lookout's URL", otherLookout.current().WebhookURL, other.URL)

	oldHook.CloseClientConnections()
	page.unblock()
	assertList(t, "the unfinished work", newHook.nextTargets(3),
		"/v2/a/pending%20one?k=3&token=old", "/v2/in-flight", "/v2/running")

	s.request("POST "+e.path()+"/replay", `{"since": "2000-01-01T00:00:00Z"}`).wantStatus(http.StatusAccepted)
	s.replayDelivery(delivered.ID)
	writeLighthouseDoc(t, s.docs, 48)
	l.runExpecting("47→48")
	assertList(t, "the replays and the later run", newHook.nextTargets(3),
		"/v2/failed?k=2", "/v2/lookout?k=1", "/v2/was/delivered")
	for _, event := range newHook.received() {
		must(t, event.verify(e.Secret, time.Now()))
	}
}

func TestMovingAnEndpointCanReplaceItsToken(t *testing.T) {
	t.Parallel()
	hook := newReceiver(t)
	s := newServer(t, localFlags...)
	s.start("--workers", "0")
	id := s.submitWithWebhook(hook.URL + "/hook?task=1&token=old").EndpointID
	s.cliOutput("endpoints", "edit", id, "--server", s.url, "--url", hook.URL+"/hook?token=new", "--name", "Mine")

	s.restart()
	assertEqual(t, "target", hook.next().target, "/hook?task=1&token=new")
	assertEqual(t, "name", s.getEndpoint(id).Name, "Mine")
	assertEqual(t, "the removed name", s.updateEndpoint(id, "name", nil).Name, "")
}

func TestMovingAnEndpointKeepsEachURLsOwnToken(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	first := s.createLookoutNotifying(hook.URL + "/h?team=a&token=A")
	second := s.createLookoutNotifying(hook.URL + "/h?team=b&token=B")
	e := s.listEndpoints()[0]

	s.updateEndpoint(e.ID, "url", hook.URL+"/h2?token=A")
	assertEqual(t, "the first lookout's URL", first.current().WebhookURL, hook.URL+"/h2?team=a&token=A")
	assertEqual(t, "the second lookout's URL", second.current().WebhookURL, hook.URL+"/h2?team=b&token=B")

	// Sending back the URL as it is shown changes nothing.
	s.updateEndpoint(e.ID, "url", s.getEndpoint(e.ID).URL, "name", "Teams")
	s.ping(e.ID)
	assertEqual(t, "the ping's target", hook.next().target, "/h2?token=A")
}

func TestMoveThatWouldGiveALookoutToAnotherEndpointIsRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	e := s.registerURL(hook.URL + "/old/*")
	other := s.registerURL(hook.URL + "/new/a")
	l := s.createLookoutNotifying(hook.URL + "/old/a")

	s.request("PATCH "+e.path(), jsonObject("url", hook.URL+"/new/*")).wantError(http.StatusConflict, other.ID)
	assertEqual(t, "the lookout's URL", l.current().WebhookURL, hook.URL+"/old/a")
}

func TestDashboardMovesAnEndpoint(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	e := s.registerURL(hook.URL + "/old?token=abc")
	user := newDashboardUser(s)
	path := "/ui/endpoints/" + e.ID
	form := user.open(path + "/edit")
	assertList(t, "the form's URL", form.findAll(`type="url" value="(.*?)"`), hook.URL+"/old?token=abc")

	invalid := user.postForm(path, "name", "Typed", "url", "http://10.0.0.1/")
	assertContains(t, invalid.wantStatus(http.StatusUnprocessableEntity).body, "Typed")

	saved := user.postForm(path, "name", "<Orders>", "url", hook.URL+"/new", "headers", "X-Token: first")
	assertContains(t, saved.wantStatus(http.StatusOK).body, "&lt;Orders&gt;", "/new")
	assertContains(t, user.open(path+"/edit").body, "X-Token: ***")
	user.postForm(path, "url", hook.URL+"/new", "headers", "X-Token: ***\r\nX-Other: b").wantStatus(http.StatusOK)
	renamed := user.postForm(path, "url", hook.URL+"/new", "headers", "X-Key: ***")
	assertContains(t, renamed.wantStatus(http.StatusUnprocessableEntity).body, "X-Key has no stored value")
	s.ping(e.ID)
	got := hook.next()
	assertEqual(t, "target and headers", got.target+got.header.Get("X-Token")+got.header.Get("X-Other"), "/newfirstb")
}
