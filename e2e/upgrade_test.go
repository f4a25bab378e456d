//go:build full

package e2e

import (
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"krawl/internal/testutil/rig"
)

// This builds each release in testdata/releases.txt, lets it fill a database, kills it, and opens what it left with
// this build.
func TestUpgradeFromEveryRelease(t *testing.T) {
	t.Parallel()
	startServer(t).stop() // loads the OpenAPI document, which receivers check events against
	for commit := range strings.FieldsSeq(readFile(t, "testdata/releases.txt")) {
		if exec.Command("git", "cat-file", "-e", commit).Run() != nil {
			t.Skipf("this copy of the repository lacks the history, and so the release %s", commit)
		}
		oldBinary, err := rig.BuildCommit(commit, t.TempDir())
		must(t, err)
		t.Run(commit+" on SQLite", func(t *testing.T) {
			testUpgrade(t, oldBinary, newSQLite(t))
		})
		t.Run(commit+" on SQLite with a key", func(t *testing.T) {
			testUpgrade(t, oldBinary, newSQLite(t), "--encryption-key", encryptionKey)
		})
		t.Run(commit+" on PostgreSQL", func(t *testing.T) {
			testUpgrade(t, oldBinary, newPostgresDatabase(t), "--encryption-key", encryptionKey)
		})
	}
}

func testUpgrade(t *testing.T, oldBinary, db string, oldFlags ...string) {
	s := newServerOn(t, db, slices.Concat(localFlags, []string{"--webhook-retries", "1h", "--api-key", "a key"})...)
	s.key = "a key"
	// startOld points the client of s at the old release, until s itself starts.
	startOld := func(extraFlags ...string) *rig.Server {
		old, err := rig.Serve(oldBinary, db, s.docs, io.Discard, slices.Concat(s.flags, oldFlags, extraFlags)...)
		must(t, err)
		t.Cleanup(old.Kill)
		must(t, old.Ready(timeoutContext(t)))
		s.url = old.URL
		return old
	}

	// The old release stores results, baselines and secrets.
	s.skipSchemaCheck = true
	old := startOld()
	secrets := newSecretsFixture(t, s.apiClient)
	page := newSite(t, pricingPage("$20"))
	oldHook := newReceiver(t)
	e := s.registerEndpoint(endpointRequest{URL: oldHook.URL + "/*", Headers: map[string]string{"X-Token": "kept"}})
	pageLookout := s.createLookout(lookoutRequest{
		Query:      pricingQuery,
		URLs:       []string{page.URL},
		WebhookURL: oldHook.URL + "/page",
		Notify:     "changes",
	})
	relevantLookout := s.createLookout(lookoutRequest{Query: pricingQuery, URLs: []string{page.URL}, Watch: "relevant"})
	docsLookout := s.createLookout(lookoutRequest{Query: question})
	// Most of this page is text that format 1 did not read.
	shop := newSite(t, `<header>Free shipping over $50</header><h1>Lamp</h1><p>It is made of oak.</p>`+
		`<aside><p>Price: $499</p></aside><button disabled>Sold out</button><iframe src="/frame"></iframe>`)
	shopLookout := s.watchURLs("lamp", shop.URL)
	finished := s.waitForTask(s.submitQuestion().ID)

	// It leaves an undelivered event, a running task and a queued one.
	oldHook.respondWith(http.StatusBadGateway)
	page.serve(pricingPage("$25"))
	changed := pageLookout.runExpecting("$20→$25")
	relevantLookout.runExpecting("$20→$25")
	undelivered := s.waitForAttempt(oldHook.next().EventID, 1)
	blocked := newBlockedSite(t)
	running := s.submit(taskRequest{Query: question, URLs: []string{blocked.URL}, WebhookURL: oldHook.URL + "/running"})
	blocked.waitForRequest()
	old.Kill()
	old = startOld("--workers", "0")
	queued := s.submitWithWebhook(oldHook.URL + "/queued")
	before := s.recordResponses(
		"/account", "/tasks/"+finished.ID, "/tasks/"+queued.ID, "/results/"+finished.ResultID, "/results/"+changed.ID,
		pageLookout.path(), pageLookout.path()+"/runs", secrets.lookouts[1].path(),
		"/webhooks/endpoints", e.path()+"/secret", "/webhooks/deliveries/"+undelivered.ID,
	)
	old.Kill()

	// This build shows the same data, and none of the secrets.
	s.skipSchemaCheck = false
	s.flags = append(s.flags, "--encryption-key", encryptionKey)
	s.start("--workers", "0")
	s.assertResponsesKept(before)
	for _, id := range queryColumn[string](t, db, `SELECT id FROM results`) {
		s.assertCitations(s.getResult(id))
	}
	assertNoSecrets(t, secrets.outputs())
	secrets.assertNoneStored(s)

	// The unfinished work is done, and follows its endpoint to a new URL.
	newHook := newReceiver(t)
	moved := s.updateEndpoint(e.ID, "url", newHook.URL+"/new/*")
	assertList(t, "the endpoint's lookouts", moved.LookoutIDs, pageLookout.ID)
	event := newHook.next()
	assertEqual(t, "the undelivered event", event.body, string(undelivered.Payload))
	assertEqual(t, "its path", event.target, "/new/page")
	assertEqual(t, "its header", event.header.Get("X-Token"), "kept")
	must(t, event.verify(e.Secret, time.Now()))
	s.waitForDeliveries()
	blocked.unblock()
	s.restart()
	assertList(t, "the events of the unfinished tasks", newHook.nextTargets(2), "/new/queued", "/new/running")
	assertEqual(t, "the task that was running", s.waitForTask(running.ID).Status, "completed")

	// The baselines give no false alarm, and still show a real change.
	pageLookout.runExpecting(noChanges)
	relevantLookout.runExpecting(noChanges)
	docsLookout.runExpecting(noChanges)
	shopLookout.runExpecting(noChanges)
	for _, l := range secrets.lookouts {
		l.runExpecting(unchecked)
	}
	page.serve(pricingPage("$30"))
	writeLighthouseDoc(t, s.docs, 48)
	secrets.setPrice("$30")
	pageLookout.runExpecting("$25→$30")
	relevantLookout.runExpecting("$25→$30")
	docsLookout.runExpecting("47→48")
	secrets.lookouts[0].runExpecting("$25→$30 unchecked")
}
