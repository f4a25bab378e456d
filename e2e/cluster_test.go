//go:build full && unix

package e2e

import (
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func TestNodesStartTogetherAndFireOnce(t *testing.T) {
	t.Parallel()
	pg, hook := newPostgres(t), newReceiver(t)
	var shared clock
	var nodes [3]*server
	for i := range nodes {
		s := prepare(t, "--webhook-allow", "127.0.0.0/8", "--encryption-key", "correct horse")
		s.db, s.now, nodes[i] = pg.URL, shared.Now, s
		s.command = s.serve()
	}
	for _, s := range nodes {
		s.url = s.printed(t, &s.stdout, `listening on (http://\S+)`)
		s.awaitReady()
	}
	var watchers []watcher
	for i := range 12 {
		watchers = append(watchers, nodes[i%3].watch("query", question, "schedule", "every 1m", "webhook_url", hook.URL))
	}
	shared.advance(time.Minute)
	for _, w := range watchers {
		eventually(t, "it has run again", func() bool { return len(w.runs()) > 1 && w.runs()[0].Status == "completed" })
	}
	equal(t, "events", len(watchers[0].heard(hook)), 12*2*2)
	equal(t, "runs", countRows(t, pg.URL, "runs"), 12*2)
}

func TestAnyNodeWaitsStreamsAndCancels(t *testing.T) {
	t.Parallel()
	pg, page, stuck := newPostgres(t), newGate(t), newSite(t, "")
	front, worker := startNode(t, pg, "--workers", "0"), startNode(t, pg)
	id := front.submit("query", question, "urls", []string{page.URL}).ID
	live := front.stream("GET /tasks/"+id+"/events", "")
	same(t, "while it runs", namesOf([]sent{live.next(), live.next()}), "session", "plan")
	waited := make(chan task)
	go func() { waited <- front.ended(id) }()
	page.open()
	same(t, "to its end", namesOf(live.rest()), "source", "report_chunk", "result", "done")
	equal(t, "wait", await(t, "the held answer", waited).Status, "completed")

	hungUp := make(chan struct{})
	stuck.handle(func(_ http.ResponseWriter, r *http.Request) {
		stuck.hold(r)
		close(hungUp)
	})
	id = front.submit("query", question, "urls", []string{stuck.URL}).ID
	await(t, "the read", stuck.visited)
	front.do("POST /tasks/"+id+"/cancel", "").is(http.StatusOK)
	await(t, "the other node to stop reading", hungUp)
	equal(t, "status", worker.ended(id).Status, "cancelled")
}

func TestQuotaIsExactAcrossNodes(t *testing.T) {
	t.Parallel()
	pg, flags := newPostgres(t), planFlags(t, plansFile)
	nodes := []*server{startNode(t, pg, flags...), startNode(t, pg, flags...), startNode(t, pg, flags...)}
	var accepted atomic.Int64
	many(60, func(i int) {
		if nodes[i%3].do("POST /research/async", object("query", question)).status == http.StatusAccepted {
			accepted.Add(1)
		}
	})
	equal(t, "accepted, of a plan's 4", accepted.Load(), 4)
}

func TestAnotherNodeTakesOver(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "stopped": syscall.SIGTERM, "paused": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pg, docs, hook, page := newPostgres(t), newDocs(t), newReceiver(t), newGate(t)
			first := spawn(t, pg.URL, docs)
			id := first.submit("query", question, "urls", []string{page.URL}, "webhook_url", hook.URL).ID
			await(t, "the read", page.visited)
			second := spawn(t, pg.URL, docs)
			if signal == syscall.SIGTERM {
				must(t, first.Stop())
			} else {
				must(t, first.Process.Signal(signal))
			}
			await(t, "the second node's read", page.visited)
			page.open()
			ended := second.ended(id)
			equal(t, "event", hook.next().ResultID, ended.ResultID)
			if signal == syscall.SIGSTOP {
				// It wakes with the page in hand, and must neither end the run nor be left out.
				must(t, second.Stop())
				must(t, first.Process.Signal(syscall.SIGCONT))
				first.awaitReady()
				l := startLoad(t, 1, func(int) api { return first.api }, hook.URL+"/later", page.URL)
				l.done.Wait()
				equal(t, "new work", hook.next().TaskID, l.acknowledged[0])
				must(t, first.Stop())
			}
			equal(t, "its events", countRows(t, pg.URL, "deliveries WHERE run_id = '"+id+"'"), 1)
			equal(t, "results", countRows(t, pg.URL, "results"), countRows(t, pg.URL, "runs"))
		})
	}
}
