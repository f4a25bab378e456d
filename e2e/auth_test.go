package e2e

import (
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestServerWithNoKeyRefusesForeignOriginsAndHosts(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	request := taskRequest{Query: question}
	for _, origin := range []string{"https://other.example", "null"} {
		s.request("POST /research/async", request, "Origin", origin).wantError(http.StatusForbidden, "Origin")
	}
	s.request("GET /tasks", nil, "Host", "rebound.example").wantError(http.StatusForbidden, "Host")
	assertEqual(t, "tasks", len(s.listTasks()), 0)

	s.request("POST /research/async", request, "Origin", s.url).wantStatus(http.StatusAccepted)
	s.request("GET /tasks", nil, "Host", "localhost:8080").wantStatus(http.StatusOK)
}

func TestKeyFromTheEnvironmentIsRequiredAndNeverLogged(t *testing.T) {
	t.Parallel()
	const key = "a-key-that-must-stay-secret"
	s := newServer(t)
	s.env = map[string]string{"KRAWL_API_KEY": key + "\r"} // as from a file with Windows line ends
	s.start()
	for _, given := range []string{"", "wrong"} {
		p := s.request("GET /tasks", nil, "X-API-Key", given).wantError(http.StatusUnauthorized)
		// Clients are promised this exact text.
		assertEqual(t, "detail", p.Detail, "Invalid or missing API key")
	}
	s.request("GET /tasks", nil, "X-API-Key", key, "Host", "krawl.example").wantStatus(http.StatusOK)
	s.request("GET /tasks", nil, "Authorization", "Bearer "+key).wantStatus(http.StatusOK)
	assertEqual(t, "fields of /health", fieldNames(t, s.get("/health").body), "status version")
	assertNotContains(t, s.allOutput(), key)

	// A server that has had a key does not open up when the setting is lost.
	s.env = nil
	s.restart()
	s.request("GET /tasks", nil).wantError(http.StatusUnauthorized)
}

func TestKeysAreCreatedAndRevokedWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--webhook-secret", "the default account's own secret")
	beforeKeys := s.submitQuestion()
	operator := s.clientFor("default")
	acme := s.clientFor("acme")
	mustMatch(t, acme.key, `^krawl_live_\S{40,}$`)
	s.request("GET /tasks", nil).wantError(http.StatusUnauthorized)
	assertEqual(t, "the default account's task", operator.listTasks()[0].ID, beforeKeys.ID)
	assertNotContains(t, acme.submitWithWebhook(newReceiver(t).URL).Secret, "default")

	listed := s.cliOutput("keys", "list", "--db", s.db)
	assertContains(t, listed, "acme", "default")
	assertNotContains(t, listed+s.stderr.String()+storedBytes(t, s.db), acme.key)

	acmeKeys := s.cliOutput("keys", "list", "--db", s.db, "--account", "acme", "--json")
	acmeKeyID := decodeJSON[[]struct{ ID string }](t, acmeKeys)[0].ID
	for idOrKey, api := range map[string]*apiClient{acmeKeyID: acme, operator.key: operator} {
		api.get("/tasks")
		s.cliOutput("keys", "revoke", idOrKey, "--db", s.db)
		api.request("GET /tasks", nil).wantError(http.StatusUnauthorized)
	}
	s.restart()
	s.request("GET /tasks", nil).wantError(http.StatusUnauthorized)

	assertContains(t, s.cliError("keys", "revoke", "unknown", "--db", s.db), "krawl keys list")
	assertContains(t, s.cliError("keys", "create", "--db", s.db, "--account", "a b"), "letters")
	assertContains(t, s.cliError("keys", "list", "--db", filepath.Join(s.docs, "typo.db")), "does not exist")
}

func TestOpenStreamsAndWaitsEndWhenTheirAccessEnds(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--workers", "0")
	keylessStream := s.openStream("GET /tasks/"+s.submitQuestion().ID+"/events", nil)
	revoked := s.clientFor("acme")
	kept := s.clientFor("acme")
	assertList(t, "the stream from before there was a key", eventNames(keylessStream.readToEnd()), "session")

	id := kept.submitQuestion().ID
	revokedWait := make(chan response, 1)
	go func() {
		r, _ := revoked.tryRequest("GET /tasks/"+id+"?wait=3600", nil)
		revokedWait <- r
	}()
	revokedStream := revoked.openStream("GET /tasks/"+id+"/events", nil)
	keptStream := kept.openStream("GET /tasks/"+id+"/events", nil)

	s.cliOutput("keys", "revoke", revoked.key, "--db", s.db)
	assertList(t, "the revoked key's stream", eventNames(revokedStream.readToEnd()), "session")
	assertEqual(t, "the revoked key's wait", waitFor(t, "the wait to end", revokedWait).status, http.StatusUnauthorized)

	kept.cancelTask(id)
	assertList(t, "the other key's stream", eventNames(keptStream.readToEnd()), "session", "error", "done")
}

// This calls every described route with one account's ids and another's key, so a new route is covered as soon as it
// exists.
func TestNoRouteShowsAnotherAccountsData(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	hook := newReceiver(t)
	owner := s.clientFor("owner")
	stranger := s.clientFor("stranger")
	ownersTask := owner.waitForTask(owner.submitWithWebhook(hook.URL).ID)
	owner.createCollection("coast", "a.md", tideFact)
	secondResult := owner.research(taskRequest{Query: question})
	idByCollection := map[string]string{
		"/tasks":               ownersTask.ID,
		"/results":             ownersTask.ResultID,
		"/webhooks/deliveries": hook.next().EventID,
		"/webhooks/endpoints":  owner.registerURL(hook.URL + "/registered").ID,
		"/lookouts":            owner.createLookout(lookoutRequest{Query: question, WebhookURL: hook.URL}).ID,
		"/collections":         "coast",
		"/research/batch":      owner.submitBatch(batchOfQuestions(1)).ID,
	}
	ownersIDs := slices.Collect(maps.Values(idByCollection))

	for path, methods := range openAPI.Load().Paths {
		for method, op := range methods {
			collection, _, takesID := strings.Cut(path, "/{")
			if takesID && idByCollection[collection] == "" {
				t.Fatalf("add one of the owner's ids for %s to this test", path)
			}
			route := routeFor(method, path, idByCollection[collection])
			body := string(op.RequestBody.Content["application/json"].Example)
			if op.ID == "compare-results" {
				body = string(jsonObject("result_ids", []string{ownersTask.ResultID, secondResult.ID}))
				takesID = true
			}

			if needsKey := string(op.Security) != "[]"; needsKey {
				s.request(route, body).wantError(http.StatusUnauthorized)
			}
			if path == "/metrics" {
				owner.request(route, nil).wantError(http.StatusForbidden, "default account")
			} else if method == "get" && op.ID != "get-screenshot" && op.ID != "get-result-pdf" { // those need a browser
				status := owner.request(route, nil).status
				assertTrue(t, "the owner may "+route, status == http.StatusOK || status == http.StatusNoContent)
			}
			if takesID {
				stranger.request(route, body).wantError(http.StatusNotFound)
			} else if method == "get" {
				assertNotContains(t, stranger.request(route, nil).body, ownersIDs...)
			}
		}
	}

	filters := []string{
		"task_id=" + ownersTask.ID,
		"lookout_id=" + idByCollection["/lookouts"],
		"endpoint_id=" + idByCollection["/webhooks/endpoints"],
	}
	for _, filter := range filters {
		assertEqual(t, "deliveries with "+filter, len(stranger.listDeliveries(filter)), 0)
	}
	assertTrue(t, "the same URL gets an endpoint of its own", stranger.submitWithWebhook(hook.URL).Secret != "")
}

func TestOnlyNamedAccountsMaySearchTheDocsFolders(t *testing.T) {
	t.Parallel()
	search := newMockSearxng(t, newSite(t, "<p>The Vellmar lighthouse is 50 metres tall.</p>").URL)
	s := startServer(t, "--searxng-url", search.URL)
	s.key = s.createKey("default")
	acme := s.clientFor("acme")
	request := taskRequest{Query: question}
	earlierLookout := acme.createLookout(lookoutRequest{Query: question})
	s.restart("--workers", "0")
	earlierTask := acme.submit(request)

	s.privateDocs = true
	s.restart()
	assertContains(t, s.research(request).Markdown, fact)
	for _, body := range []taskRequest{request, {Query: question, Sources: []string{"docs"}}} {
		for _, route := range []string{"POST /research/async", "POST /research", "POST /lookouts"} {
			acme.request(route, body).wantInvalid("--docs-accounts", "--sources")
		}
		acme.request("POST /research/batch", batchRequest{Items: []taskRequest{body}}).wantInvalid("--docs-accounts")
	}
	assertContains(t, connectMCP(t, mcpOverHTTP(acme)).toolError("research", "query", question), "--docs-accounts")
	assertContains(t, acme.waitForTask(earlierTask.ID).Detail, "--docs-accounts")
	earlierLookout.runExpecting("sources_unavailable")
	earlierLookout.update("active", false)
	assertEqual(t, "connections to the search service", search.connections.Load(), 0)

	withSearch := acme.research(taskRequest{Query: question, Sources: []string{"docs", "searxng"}})
	assertNotContains(t, withSearch.Markdown, "47 metres")
	assertContains(t, withSearch.Markdown, "50 metres", "--docs-accounts")

	s.restart("--sources", "docs,searxng", "--docs-accounts", "other")
	assertNotContains(t, acme.research(request).Markdown, "47 metres", "--docs-accounts")

	s.restart("--docs-accounts", "other,acme")
	assertContains(t, acme.research(request).Markdown, fact)
	earlierLookout.runExpecting(noChanges)

	s.stop()
	assertContains(t, s.startError("--docs-accounts", "no spaces"), "docs-accounts")
}
