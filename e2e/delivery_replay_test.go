package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestDisabledEndpointKeepsItsEventsForReplay(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	e := s.registerURL(hook.URL)
	sinceStart := jsonObject("since", time.Now().Add(-time.Second))
	s.updateEndpoint(e.ID, "enabled", false)
	for range 3 {
		accepted := s.submitWithWebhook(hook.URL)
		assertContains(t, accepted.Warning, "disabled")
		s.waitForTask(accepted.ID)
	}
	assertEqual(t, "failed deliveries", len(s.listDeliveries("status=failed&endpoint_id="+e.ID)), 3)

	replay := "POST " + e.path() + "/replay"
	s.request(replay, sinceStart).wantError(http.StatusConflict, "enable")
	s.updateEndpoint(e.ID, "enabled", true)
	sinceFuture := jsonObject("since", time.Now().Add(time.Hour))
	assertContains(t, s.request(replay, sinceFuture).wantStatus(http.StatusAccepted).body, `"replayed":0`)
	s.request(replay, sinceStart).wantStatus(http.StatusAccepted)
	s.waitForDeliveries()
	assertEqual(t, "events", len(hook.received()), 3)

	first := hook.received()[0]
	s.replayDelivery(first.EventID)
	s.waitForAttempt(first.EventID, 2)
	assertEqual(t, "the replayed body", hook.received()[3].body, first.body)
}

func TestPendingDeliveriesCanBeRetriedAtOnce(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "1h")
	hook := newReceiver(t)
	hook.respondWith(http.StatusBadGateway)
	e := s.registerURL(hook.URL)
	ids := []string{s.ping(e.ID), s.ping(e.ID), s.ping(e.ID)}
	waitForAttempts := func(n int) {
		for _, id := range ids {
			s.waitForAttempt(id, n)
		}
	}
	waitForAttempts(1)

	retried := s.request("POST "+e.path()+"/retry", nil).wantStatus(http.StatusAccepted)
	assertEqual(t, "the response", strings.TrimSpace(retried.body), `{"queued":3}`)
	waitForAttempts(2)
	assertContains(t, s.cliOutput("endpoints", "retry", e.ID, "--server", s.url), "3")
	waitForAttempts(3)
	sent := newDashboardUser(s).postForm("/ui/endpoints/" + e.ID + "/replay").wantStatus(http.StatusOK).body
	assertContains(t, sent, "Sending 3 events now")
	waitForAttempts(4)
	assertEqual(t, "pending, though the schedule has only one retry", s.getEndpoint(e.ID).Health.Pending, 3)

	// Editing the endpoint retries them too.
	hook.respondWith(http.StatusOK)
	s.updateEndpoint(e.ID, "headers", map[string]string{"X-Token": "corrected"})
	s.waitForDeliveries()
	assertEqual(t, "delivered", len(s.listDeliveries("status=delivered")), 3)

	s.updateEndpoint(e.ID, "enabled", false)
	s.request("POST "+e.path()+"/retry", nil).wantError(http.StatusConflict, "disabled")
}

func TestDeliveryCanBeReplayedToAnotherEndpoint(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "1h")
	oldHook := newReceiver(t)
	oldHook.respondWith(http.StatusBadGateway)
	submitted := s.submitWithWebhook(urlWithSecrets(oldHook.URL, "/hook"))
	original := oldHook.next()
	s.waitForAttempt(original.EventID, 1)
	s.delete("/webhooks/endpoints/" + submitted.EndpointID)
	replay := "POST /webhooks/deliveries/" + original.EventID + "/replay"
	s.request(replay, nil).wantError(http.StatusConflict, "endpoint_id")

	newHook := newReceiver(t)
	chat := s.createLookout(lookoutRequest{Query: question, WebhookURL: newHook.URL + "/slack", WebhookFormat: "slack"})
	s.request(replay, jsonObject("endpoint_id", chat.EndpointID)).wantInvalid("slack")

	e := s.registerURL(newHook.URL + "/in?key=own")
	assertContains(t, newDashboardUser(s).open("/ui/deliveries/"+original.EventID).body, `value="`+e.ID+`"`)
	queued := s.request(replay, jsonObject("endpoint_id", e.ID)).wantStatus(http.StatusAccepted)
	assertEqual(t, "endpoint_id", decodeBody[delivery](queued).EndpointID, e.ID)
	replayed := newHook.next()
	assertEqual(t, "target, without the old receiver's token", replayed.target, "/in?page=1&key=own")
	assertEqual(t, "the old receiver's password", replayed.header.Get("Authorization"), "")
	assertEqual(t, "body", replayed.body, original.body)
	must(t, replayed.verify(e.Secret, time.Now()))

	s.key = s.createKey("default")
	foreign := s.clientFor("acme").registerURL(newHook.URL)
	s.request(replay, jsonObject("endpoint_id", foreign.ID)).wantError(http.StatusNotFound)
}

func TestReplayToANewEndpointUsesItsToken(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-retries", "none")
	hook := newReceiver(t)
	old := s.registerURL(hook.URL + "/d?token=old")
	id := s.pingAndWait(old.ID).ID
	assertEqual(t, "the first target", hook.next().target, "/d?token=old")
	s.delete(old.path())

	e := s.registerURL(hook.URL + "/d?token=new")
	s.request("POST /webhooks/deliveries/"+id+"/replay", jsonObject("endpoint_id", e.ID)).wantStatus(http.StatusAccepted)
	assertEqual(t, "the replay's target", hook.next().target, "/d?token=new")
}
