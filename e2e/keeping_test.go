package e2e

import (
	"net/http"
	"testing"
	"time"

	"krawl/webhook"
)

func TestEncryptionAtRest(t *testing.T) {
	t.Parallel()
	const token = "a-token-in-a-header"
	s, hook := start(t), newReceiver(t)
	before := s.register("url", hook.URL+"/before", "headers", map[string]string{"X-Token": token})
	s.boot("--encryption-key", "correct horse")
	after := s.register("url", hook.URL+"/after")
	lacks(t, storedBytes(t, s.db), before.Secret, after.Secret, token)
	s.stop()
	s.refuses("--encryption-key")
	s.refuses("is not the key", "--encryption-key", "wrong horse")
	s.boot("--encryption-key", "correct horse")
	s.ping(before.ID)
	event := hook.next()
	must(t, webhook.Verify(event.body, event.signature(), before.Secret, time.Now()))
	equal(t, "header", event.header.Get("X-Token"), token)
}

func TestRetentionKeepsWhatAPendingEventNames(t *testing.T) {
	t.Parallel()
	s, down, up := start(t, "--webhook-retries", "30d"), newReceiver(t), newReceiver(t)
	down.answer(http.StatusBadGateway)
	waiting, told := s.ended(s.ask(down.URL).ID), s.ended(s.ask(up.URL).ID)
	s.research("query", "When does the ferry to Osk leave?")
	s.attempted(down.next().EventID, 1)
	s.attempted(up.next().EventID, 1)
	s.clock.advance(48 * time.Hour)
	recent := s.research("query", question)

	s.boot("--retention", "1d")
	eventually(t, "old tasks are pruned", func() bool { return len(s.tasks()) == 2 })
	s.do("GET /results/"+told.ResultID, "").refused(http.StatusNotFound)
	s.checkCitations(as[result](s.get("/results/" + waiting.ResultID)))
	s.checkCitations(recent)
	equal(t, "deliveries", len(s.deliveries("")), 1)
	equal(t, "stored texts", countRows(t, s.db, "texts"), 1)
}

func TestEventsFlowWhilePruning(t *testing.T) { // D12
	t.Parallel()
	const old = 100_000
	s, hook := start(t), newReceiver(t)
	e := s.register("url", hook.URL)
	s.stop()
	execSQL(t, s.db, `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
		INSERT INTO deliveries (id, account, endpoint_id, url, format, event, place, status, created_at, finished_at, next_attempt_at, payload)
		SELECT '00000000-0000-7000-8000-' || (100000000000 + i), 'default', '`+e.ID+`', '', '', 'ping', 0,
			CASE WHEN i = 0 THEN 'pending' ELSE 'failed' END, 1, CASE WHEN i > 0 THEN 2 END, CASE WHEN i = 0 THEN 9000000000000 END, '{}' FROM n`)
	execSQL(t, s.db, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10)
		INSERT INTO attempts (delivery_id, at, duration_ms, status_code) SELECT id, i, 1, 500 FROM deliveries, n WHERE status = 'failed'`)
	s.boot("--retention", "0")
	equal(t, "kept for ever", countRows(t, s.db, "attempts"), old)

	s.boot()
	during := 0
	eventually(t, "all is pruned", func() bool {
		equal(t, "event", s.ping(e.ID), hook.next().EventID)
		left := countRows(t, s.db, "attempts WHERE status_code = 500")
		if left > 0 && left < old {
			during++
		}
		return left == 0
	})
	equal(t, "events arrived between batches", during > 0, true)
	equal(t, "the old pending one", as[delivery](s.get("/webhooks/deliveries/00000000-0000-7000-8000-100000000000")).Status, "pending")
}
