package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"krawl/webhook"
)

func TestAKnownKeyIsAnsweredBeforeTheBodyIsJudged(t *testing.T) {
	t.Parallel()
	s, hook := start(t), newReceiver(t)
	body := object("query", question, "webhook_url", hook.URL)
	first := as[task](s.do("POST /research/async", body, "Idempotency-Key", "k").is(http.StatusAccepted))
	s.do("POST /research/async", object("query", " "), "Idempotency-Key", "k").refused(http.StatusConflict)
	s.flags = nil // the URL is no longer allowed
	s.boot()
	equal(t, "task", as[task](s.do("POST /research/async", body, "Idempotency-Key", "k").is(http.StatusAccepted)).ID, first.ID)
	s.do("POST /research/async", body, "Idempotency-Key", "new").refused(http.StatusUnprocessableEntity, "--webhook-allow")
}

func TestAReplayIsMadeOnceForOneKey(t *testing.T) {
	t.Parallel()
	s, hook := start(t), newReceiver(t)
	id := s.ping(s.register("url", hook.URL).ID)
	for range 3 {
		s.drained()
		s.do("POST /webhooks/deliveries/"+id+"/replay", "", "Idempotency-Key", "k").is(http.StatusAccepted)
	}
	s.drained()
	equal(t, "requests", len(hook.received()), 2)
}

func TestADeletedEndpointComesBackDisabled(t *testing.T) {
	t.Parallel()
	s, hook, page := start(t), newReceiver(t), newGate(t)
	id := s.register("url", hook.URL).ID
	held := s.submit("query", question, "urls", []string{page.URL}, "webhook_url", hook.URL)
	s.do("DELETE /webhooks/endpoints/"+id, "").is(http.StatusNoContent)
	page.open()
	s.ended(held.ID)
	equal(t, "its event", s.deliveries("task_id=" + held.ID)[0].Status, "failed")
	contains(t, s.get("/webhooks/endpoints").body, "It was deleted while")
	equal(t, "requests", len(hook.received()), 0)
}

func TestTheLastAttemptCanHaveAnEventSkipped(t *testing.T) {
	t.Parallel()
	s, hook, page := start(t, "--webhook-retries", "1h,1h"), newReceiver(t), newSite(t, fact)
	hook.answer(http.StatusBadGateway)
	s.do("POST /lookouts", object("query", question, "urls", []string{page.URL}, "webhook_url", hook.URL)).is(http.StatusCreated)
	started := hook.next()
	equal(t, "event", started.Type, webhook.Started)
	eventually(t, "the run ends", func() bool { return len(s.deliveries("")) == 2 })
	for n := 1; n < 3; n++ {
		s.clock.advance(s.attempted(started.EventID, n).Next.Sub(s.clock.Now()))
	}
	equal(t, "status", s.attempted(started.EventID, 3).Status, "skipped")
}

func TestWaitingLookoutsTurnNoTaskAway(t *testing.T) { // L10
	t.Parallel()
	s := start(t, "--workers", "0", "--queue-limit", "2")
	for range 2 {
		s.do("POST /lookouts", object("query", question)).is(http.StatusCreated)
	}
	same(t, "statuses", []string{s.ask("").Status, s.ask("").Status, s.ask("").Status}, "queued", "queued", "failed")
}

func TestAStreamThatMakesAnEndpointGivesItsSecret(t *testing.T) {
	t.Parallel()
	s, hook := start(t), newReceiver(t)
	stream := s.do("POST /research", object("query", question, "webhook_url", hook.URL)).is(http.StatusOK).body
	contains(t, stream, `"webhook_secret":"whsec_`)
	lacks(t, s.get("/tasks/"+hook.next().TaskID+"/events").body, "whsec_")
}

func TestInputAsClientsReallySendIt(t *testing.T) {
	t.Parallel()
	s := start(t)
	escaped := func(n int) string { return `{"query": "x", "metadata": {"a": "` + strings.Repeat(`\u00e9`, n) + `"}}` }
	older := as[task](s.do("POST /research/async", escaped(2044)).is(http.StatusAccepted))
	s.do("POST /research/async", escaped(2045)).refused(http.StatusUnprocessableEntity, "4098 bytes")
	newer := s.ask("")
	for _, id := range []string{strings.ToUpper(newer.ID), strings.ReplaceAll(newer.ID, "-", ""), "urn:uuid:" + newer.ID} {
		items := as[page[task]](s.get("/tasks?before=" + id)).Items
		equal(t, id, len(items) == 1 && items[0].ID == older.ID, true)
	}
	s.do("POST /research/async", `{"query": "x", "depth": 5.0}`).refused(http.StatusUnprocessableEntity, "depth", "whole number")
	s.do("GET /tasks/"+newer.ID+"?wait=30s", "").refused(http.StatusUnprocessableEntity, "plain number")
	s.do("POST /webhooks/endpoints/"+newer.ID+"/replay", `{"since": "1h"}`).refused(http.StatusUnprocessableEntity, "2025-01-15T")
	s.do("POST /research/async", object("query", "x", "urls", []string{"127.0.0.1:1/a"})).refused(http.StatusUnprocessableEntity, "http://")
	lacks(t, s.do("POST /research/async", object("query", "x", "webhook_url", "https://h:hunter2/")).body, "hunter2")
}

func TestAClientThatSendsAllBeforeItReadsGets413(t *testing.T) {
	t.Parallel()
	const size = 8 << 20
	conn, err := net.Dial("tcp", strings.TrimPrefix(start(t).url, "http://"))
	must(t, err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "POST /research/async HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", size, make([]byte, size))
	must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(t, err)
	defer response.Body.Close()
	equal(t, "status", response.StatusCode, http.StatusRequestEntityTooLarge)
}

func TestALookoutsRunWarnsAndIsNotRememberedWhenBusy(t *testing.T) {
	t.Parallel()
	s, hook := start(t, "--workers", "0", "--queue-limit", "1", "--lookout-min-interval", "5m"), newReceiver(t)
	endpoint := s.register("url", hook.URL).ID
	s.do("PATCH /webhooks/endpoints/"+endpoint, `{"enabled": false}`).is(http.StatusOK)
	waiting := s.ask("")
	path := "POST /lookouts/" + as[lookout](s.do("POST /lookouts", object("query", question, "webhook_url", hook.URL))).ID + "/run"
	busy := s.do(path, "", "Idempotency-Key", "k").is(http.StatusAccepted)
	equal(t, "Retry-After", busy.header.Get("Retry-After"), "5")
	contains(t, busy.body, "webhook_warning", "disabled")
	s.do("POST /tasks/"+waiting.ID+"/cancel", "").is(http.StatusOK)
	queued := s.do(path, "", "Idempotency-Key", "k").is(http.StatusAccepted)
	equal(t, "Retry-After", queued.header.Get("Retry-After"), "")
	equal(t, "it is another run", queued.body != busy.body, true)
}
