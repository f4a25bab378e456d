package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"
	"time"

	"krawl/webhook"
)

type batch struct {
	ID     string         `json:"id"`
	Tasks  []task         `json:"tasks"`
	Counts map[string]int `json:"counts"`
	Secret string         `json:"webhook_secret"`
}

func items(bodies ...string) (list []json.RawMessage) {
	for _, body := range bodies {
		list = append(list, json.RawMessage(body))
	}
	return list
}

func TestBatch(t *testing.T) {
	t.Parallel()
	s, shared, own := start(t), newReceiver(t), newReceiver(t)
	made := as[batch](s.do("POST /research/batch", object("webhook_url", shared.URL, "items",
		items(object("query", question), object("query", "Who composed Zaubergarten?", "webhook_url", own.URL)))).is(http.StatusAccepted))
	first, second := shared.next(), own.next()
	same(t, "tasks", []string{first.TaskID, second.TaskID}, made.Tasks[0].ID, made.Tasks[1].ID)
	same(t, "batch_id", []string{first.BatchID, second.BatchID}, made.ID, made.ID)
	must(t, webhook.Verify(first.body, first.signature(), made.Secret, time.Now()))
	counts := as[batch](s.get("/research/batch/" + made.ID)).Counts
	same(t, "counts", []int{counts["completed"], counts["failed"], counts["queued"]}, 1, 1, 0)
}

func TestBatchIsAllOrNone(t *testing.T) {
	t.Parallel()
	s, good := start(t, "--workers", "0", "--queue-limit", "3"), object("query", question)
	for location, list := range map[string][]string{
		"body.items": slices.Repeat([]string{good}, 101), "body.items[1].query": {good, `{"query":" "}`},
		"body.items[2].colour": {good, good, `{"query":"q","colour":1}`}, "body.items[0].urls[0]": {`{"query":"q","urls":["ftp://a"]}`},
	} {
		p := s.do("POST /research/batch", object("items", items(list...))).refused(http.StatusUnprocessableEntity)
		equal(t, "location", p.Errors[0].Location, location)
	}
	s.do("POST /research/batch", `{"items":[]}`).refused(http.StatusUnprocessableEntity, "1 to 100")
	equal(t, "tasks", len(s.tasks()), 0)

	s.submit("query", question)
	full := s.do("POST /research/batch", object("items", items(good, good, good))).is(http.StatusAccepted)
	equal(t, "has Retry-After", full.header.Get("Retry-After") != "", true)
	equal(t, "failed", as[batch](s.get("/research/batch/" + as[batch](full).ID)).Counts["failed"], 3)
	equal(t, "one that fits", as[batch](s.do("POST /research/batch", object("items", items(good, good)))).Tasks[1].Status, "queued")
}

func TestIdempotencyKey(t *testing.T) {
	t.Parallel()
	s, hook := start(t), newReceiver(t)
	acme, other := s.as("acme"), s.as("other")
	request := object("query", question, "webhook_url", hook.URL)
	post := func(a *api, route, body string) reply { return a.do("POST "+route, body, "Idempotency-Key", "k1") }
	var answers record
	many(32, func(int) { answers.add(post(acme, "/research/async", request).is(http.StatusAccepted).body) })
	first := answers.list()[0]
	equal(t, "different answers", len(slices.Compact(answers.list())), 1)
	contains(t, first, "webhook_secret")

	s.boot("--encryption-key", "set later")
	acme.url, other.url = s.url, s.url
	again := post(acme, "/research/async", object("webhook_url", hook.URL, "query", question))
	same(t, "after a restart", []string{again.body, again.header.Get("Idempotent-Replayed")}, first, "true")
	post(acme, "/research/async", object("query", "Another")).refused(http.StatusConflict, "Idempotency-Key")
	equal(t, "tasks", len(acme.tasks()), 1)
	equal(t, "for another account", post(other, "/research/async", request).body != first, true)

	e, w := acme.register("url", hook.URL+"/e"), acme.watch("query", question)
	for route, body := range map[string]string{
		"/lookouts": request, "/research/batch": object("items", items(request)), "/webhooks/endpoints": object("url", hook.URL+"/new"),
		w.path + "/run": "", "/webhooks/endpoints/" + e.ID + "/test": "", "/webhooks/endpoints/" + e.ID + "/rotate": "", "/research": request,
	} {
		one, two := post(acme, route, body), post(acme, route, body)
		equal(t, route, one.status/100 == 2 && two.status == one.status && two.body == one.body, true)
	}
	s.clock.advance(24 * time.Hour)
	post(acme, "/research/async", object("query", "Another")).is(http.StatusAccepted)
}

func TestBusyAnswerIsNotRemembered(t *testing.T) {
	t.Parallel()
	s := start(t, "--workers", "0", "--queue-limit", "1")
	waiting := s.submit("query", question)
	post := func() task {
		return as[task](s.do("POST /research/async", object("query", question), "Idempotency-Key", "k"))
	}
	equal(t, "first", post().Error, "server_busy")
	s.do("POST /tasks/"+waiting.ID+"/cancel", "").is(http.StatusOK)
	equal(t, "second", post().Status, "queued")
	equal(t, "runs used", s.account().Usage.Runs, 2)
}

func TestCompare(t *testing.T) {
	t.Parallel()
	const shared, only = "The Vellmar lighthouse was built of granite.", "A keeper still lives in the Vellmar lighthouse."
	s := start(t)
	var ids []string
	for _, text := range []string{fact + " " + shared, "The Vellmar lighthouse is 52 metres tall. " + shared + " " + only, shared} {
		ids = append(ids, s.research("query", "Vellmar lighthouse", "urls", []string{newSite(t, text).URL}).ID)
	}
	type statement struct {
		Text, Value string
		ResultIDs   []string `json:"result_ids"`
		Citations   []struct{ Quote, URL string }
	}
	compare := func(ids ...string) reply { return s.do("POST /results/compare", object("result_ids", ids)) }
	c := as[struct {
		Common, Unique []statement
		Conflicts      []struct{ Values []statement }
		Diff           webhook.Diff
	}](compare(ids[:2]...).is(http.StatusOK))
	if len(c.Common) != 1 || len(c.Unique) != 1 || len(c.Conflicts) != 1 {
		t.Fatalf("got %+v", c)
	}
	same(t, "common", append(c.Common[0].ResultIDs, c.Common[0].Text), ids[0], ids[1], shared)
	same(t, "unique", append(c.Unique[0].ResultIDs, c.Unique[0].Text), ids[1], only)
	contains(t, c.Conflicts[0].Values[0].Value, "47")
	contains(t, c.Conflicts[0].Values[1].Value, "52")
	equal(t, "quote", c.Conflicts[0].Values[0].Citations[0].Quote, fact)
	same(t, "diff", c.Diff.NewFindings, only)
	contains(t, compare(ids...).is(http.StatusOK).body, `"diff":null`)
	compare(ids[0]).refused(http.StatusUnprocessableEntity, "2 to 10")
	compare(ids[0], ids[0]).refused(http.StatusUnprocessableEntity, "twice")
}
