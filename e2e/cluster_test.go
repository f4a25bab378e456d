//go:build full && unix

package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func TestNodesStartTogetherAndRunEachLookoutOnce(t *testing.T) {
	t.Parallel()
	const lookoutCount = 12
	db := newPostgresDatabase(t)
	hook := newReceiver(t)
	clock := &testClock{}
	var nodes []*server
	for range 3 {
		node := newServerOn(t, db, "--webhook-allow", loopback, "--encryption-key", encryptionKey)
		node.clock = clock
		node.command = startCommand(t, node.cliEnv(), node.serveArgs()...)
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		node.waitUntilServing()
	}

	var lookouts []testLookout
	for i := range lookoutCount {
		request := lookoutRequest{Query: question, Schedule: "every 1m", WebhookURL: hook.URL}
		lookouts = append(lookouts, nodes[i%len(nodes)].createLookout(request))
	}
	clock.advance(time.Minute)
	for _, l := range lookouts {
		waitUntil(t, "the lookout has run again", func() bool {
			runs := l.runs()
			return len(runs) > 1 && runs[0].Status == "completed"
		})
	}
	const runCount = 2 * lookoutCount
	assertEqual(t, "runs", countRows(t, db, "runs"), runCount)
	assertEqual(t, "events, started and completed", len(nodes[0].deliveredEvents(hook)), 2*runCount)
}

func TestNodeCanWaitForStreamAndCancelAnotherNodesTask(t *testing.T) {
	t.Parallel()
	db := newPostgresDatabase(t)
	front := startNode(t, db, "--workers", "0")
	worker := startNode(t, db)

	blocked := newBlockedSite(t)
	id := front.submit(taskRequest{Query: question, URLs: []string{blocked.URL}}).ID
	stream := front.openStream("GET /tasks/"+id+"/events", nil)
	assertList(t, "events while the task runs", eventNames(stream.take(2)), "session", "plan")
	waited := make(chan task, 1)
	go func() { waited <- front.waitForTask(id) }()
	blocked.unblock()
	assertList(t, "the other events", eventNames(stream.readToEnd()), "source", "report_chunk", "result", "done")
	assertEqual(t, "status", waitFor(t, "the wait to end", waited).Status, "completed")

	hanging := newSite(t, "")
	hungUp := make(chan struct{})
	hanging.handle(func(_ http.ResponseWriter, r *http.Request) {
		hanging.waitForHangUp(r)
		close(hungUp)
	})
	id = front.submit(taskRequest{Query: question, URLs: []string{hanging.URL}}).ID
	hanging.waitForRequest()
	front.cancelTask(id)
	waitFor(t, "the worker to abandon its request", hungUp)
	assertEqual(t, "status", worker.waitForTask(id).Status, "cancelled")
}

func TestQuotaIsExactAcrossNodes(t *testing.T) {
	t.Parallel()
	db := newPostgresDatabase(t)
	var nodes []*server
	for range 3 {
		nodes = append(nodes, startNode(t, db, billingFlags(t, testPlans)...))
	}
	var accepted atomic.Int64
	concurrently(60, func(i int) {
		r := nodes[i%len(nodes)].request("POST /research/async", taskRequest{Query: question})
		if r.status == http.StatusAccepted {
			accepted.Add(1)
		}
	})
	assertEqual(t, "accepted tasks, on a plan of 4", accepted.Load(), 4)
}

func TestAnotherNodeTakesOverARunningTask(t *testing.T) {
	t.Parallel()
	signals := map[string]syscall.Signal{"killed": syscall.SIGKILL, "stopped": syscall.SIGTERM, "paused": syscall.SIGSTOP}
	for name, signal := range signals {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newPostgresDatabase(t)
			docs := newDocs(t)
			hook := newReceiver(t)
			page := newBlockedSite(t)
			first := startProcess(t, db, docs)
			id := first.submit(taskRequest{Query: question, URLs: []string{page.URL}, WebhookURL: hook.URL}).ID
			page.waitForRequest()
			second := startProcess(t, db, docs)

			if signal == syscall.SIGTERM {
				must(t, first.Stop())
			} else {
				must(t, first.Process.Signal(signal))
			}
			page.waitForRequest()
			page.unblock()
			ended := second.waitForTask(id)
			assertEqual(t, "the event's result_id", hook.next().ResultID, ended.ResultID)

			if signal == syscall.SIGSTOP {
				// The first node wakes with the page read. It must not end the task again, and must take new work.
				must(t, second.Stop())
				must(t, first.Process.Signal(syscall.SIGCONT))
				first.waitUntilReady()
				newTasks := startSubmitter(t, 1, func() *apiClient { return first.apiClient }, hook.URL+"/later", page.URL)
				newID := newTasks.wait()[0]
				assertEqual(t, "the new task's event", hook.next().TaskID, newID)
				must(t, first.Stop())
			}
			assertEqual(t, "the task's events", countRows(t, db, "deliveries WHERE run_id = '"+id+"'"), 1)
			assertEqual(t, "results", countRows(t, db, "results"), countRows(t, db, "runs"))
		})
	}
}

func TestNodesWithDifferentCopiesOfAFolderRaiseNoAlert(t *testing.T) {
	t.Parallel()
	db := newPostgresDatabase(t)
	stale := newServerOn(t, db, localFlags...)
	writeLighthouseDoc(t, stale.docs, 46)
	current := newServerOn(t, db, localFlags...)
	current.start()
	l := current.createLookout(lookoutRequest{Query: question})

	current.restart("--workers", "0")
	stale.start()
	l.api = stale.apiClient
	for range 3 {
		l.run()
	}
	for _, run := range l.runs() {
		assertTrue(t, "no run has changes", !run.HasChanges)
	}
	waitUntil(t, "doctor names the nodes", func() bool {
		return strings.Contains(current.runCLI("doctor", "--db", db).stdout.String(), "copies of notes differ")
	})
}

func TestEveryNodeSeesAnUploadAndItsDeletionAtOnce(t *testing.T) {
	t.Parallel()
	db := newPostgresDatabase(t)
	front := startNode(t, db, "--workers", "0")
	worker := startNode(t, db)
	front.createCollection("coast", "tides.md", tideFact)
	assertEqual(t, "the answer", front.ask(tideQuestion), tideFact)
	front.putFile("coast/files/tides.md", laterTide).wantStatus(http.StatusOK)
	assertEqual(t, "after a replacement", worker.ask(tideQuestion), laterTide)
	front.delete("/collections/coast/files/tides.md")
	assertEqual(t, "after a deletion", worker.ask(tideQuestion), "no_evidence")
}
