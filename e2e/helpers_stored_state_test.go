package e2e

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// A backup, a move to PostgreSQL and an upgrade must each leave a database with the same API responses, and with its
// unfinished work still to be done. fillDatabase makes such a database, and storedState.verify checks it.

// fixtureHookAddress is stored in the fixtures, so the test's network forwards it to a real receiver.
const fixtureHookAddress = "127.0.0.1:9"

// storedState is what a database held when it was left. It is the format of testdata/formats/*/held.json.
type storedState struct {
	At                 time.Time                  `json:"At"`
	APIKey             string                     `json:"Key"`
	EndpointSecret     string                     `json:"Secret"`
	LookoutID          string                     `json:"Lookout"`
	QueuedTaskID       string                     `json:"Waiting"`
	UndeliveredEventID string                     `json:"Undelivered"`
	Responses          map[string]json.RawMessage `json:"Answers"` // by path
}

// newFixtureServer returns a server with the settings that the fixtures were made with.
func newFixtureServer(t *testing.T, db string, hook *receiver) *server {
	flags := append(billingFlags(t, testPlans),
		"--webhook-allow", loopback,
		"--webhook-retries", "1h",
		"--lookout-min-interval", "0",
		"--encryption-key", encryptionKey,
	)
	s := newServerOn(t, db, flags...)
	s.network.forward = map[string]string{fixtureHookAddress: hook.Listener.Addr().String()}
	return s
}

// submitFixtureTask sends the request whose Idempotency-Key the fixtures remember.
func (s *server) submitFixtureTask() response {
	request := taskRequest{Query: question, Metadata: json.RawMessage(`{"ñ":"😀"}`)}
	return s.request("POST /research/async", request, "Idempotency-Key", "first")
}

// fillDatabase puts something in every table of a new SQLite database, and leaves its server running with no workers.
func fillDatabase(t *testing.T) (*server, storedState) {
	const hookURL = "http://" + fixtureHookAddress + "/hook"
	hook := newReceiver(t)
	s := newFixtureServer(t, newSQLite(t), hook)
	s.start()
	s.key = s.createKey("acme")
	s.sendStripeEvents(
		checkoutEvent("sub_1", "completed", "acme", "paid"),
		subscriptionEvent("sub_1", "created", 100, "active", "price_pro"),
	)
	e := s.registerEndpoint(endpointRequest{URL: hookURL, Headers: map[string]string{"X-Token": "kept"}, RateLimit: 50.5})
	s.rotateSecret(e.ID)
	s.waitForTask(decodeBody[task](s.submitFixtureTask()).ID)
	s.submitBatch(batchRequest{Items: []taskRequest{{Query: unanswerable}}})
	l := s.createLookout(lookoutRequest{Query: question, Schedule: "every 30d", WebhookURL: hookURL})
	writeLighthouseDoc(t, s.docs, 48)
	l.runExpecting("47→48")
	s.waitForDeliveries()

	s.createCollection("files", "tides/high.md", tideFact)
	s.research(taskRequest{Query: tideQuestion, Sources: []string{"docs:files"}})
	hook.respondWith(http.StatusBadGateway)
	undelivered := s.pingAndWait(e.ID)
	s.restart("--workers", "0")
	queued := s.submitWithWebhook(hookURL)

	paths := []string{
		"/account", "/tasks", "/lookouts", l.path() + "/runs",
		"/webhooks/endpoints", e.path() + "/secret", "/webhooks/deliveries", "/collections/files/files",
	}
	for _, id := range queryColumn[string](t, s.db, `SELECT id FROM results`) {
		paths = append(paths, "/results/"+id)
	}
	return s, storedState{
		At:                 time.Now(),
		APIKey:             s.key,
		EndpointSecret:     e.Secret,
		LookoutID:          l.ID,
		QueuedTaskID:       queued.ID,
		UndeliveredEventID: undelivered.ID,
		Responses:          s.recordResponses(paths...),
	}
}

// verify starts a server on db, and checks that it has the state, and finishes the work that was left.
func (state storedState) verify(t *testing.T, db string) {
	hook := newReceiver(t)
	s := newFixtureServer(t, db, hook)
	s.clock.advanceTo(state.At)
	s.start("--workers", "0")
	s.request("GET /tasks", nil).wantError(http.StatusUnauthorized)
	s.key = state.APIKey

	s.assertResponsesKept(state.Responses)
	for path := range state.Responses {
		if id, ok := strings.CutPrefix(path, "/results/"); ok {
			s.assertCitations(s.getResult(id))
		}
	}
	assertEqual(t, "Idempotent-Replayed", s.submitFixtureTask().header.Get("Idempotent-Replayed"), "true")

	s.restart()
	assertEqual(t, "the task that was queued", hook.next().TaskID, state.QueuedTaskID)
	s.clock.advance(2 * time.Hour)
	retried := hook.next()
	assertEqual(t, "the event that was undelivered", retried.EventID, state.UndeliveredEventID)
	assertEqual(t, "its header", retried.header.Get("X-Token"), "kept")
	must(t, retried.verify(state.EndpointSecret, s.clock.now()))

	writeLighthouseDoc(t, s.docs, 49)
	l := testLookout{lookout: lookout{ID: state.LookoutID}, api: s.apiClient}
	l.runExpecting("48→49")

	assertEqual(t, "from memory", s.ask(question, "memory"), "The Vellmar lighthouse is 49 metres tall.")
	if state.Responses["/collections/files/files"] != nil {
		assertEqual(t, "an uploaded file", s.get("/collections/files/files/tides/high.md").body, tideFact)
		assertEqual(t, "its answer", s.ask(tideQuestion, "docs:files"), tideFact)
	}
}

func (a *apiClient) recordResponses(paths ...string) map[string]json.RawMessage {
	a.t.Helper()
	responses := map[string]json.RawMessage{}
	for _, path := range paths {
		responses[path] = json.RawMessage(a.get(path).body)
	}
	return responses
}

// assertResponsesKept checks that each path still gives all that recordResponses recorded of it.
func (a *apiClient) assertResponsesKept(recorded map[string]json.RawMessage) {
	a.t.Helper()
	for path, body := range recorded {
		before := string(body)
		if path == "/lookouts" {
			before = a.maskFeedTokens(before)
		}
		now := a.get(path)
		if !includesJSON(decodeBody[any](now), decodeJSON[any](a.t, before)) {
			a.t.Errorf("%s was\n%s\nand is\n%s", path, before, now.body)
		}
	}
}

// maskFeedTokens masks the feed tokens in an earlier release's list of lookouts, as today's list does. It checks that
// each token is still in its lookout's own resource, and still works.
func (a *apiClient) maskFeedTokens(list string) string {
	a.t.Helper()
	for _, l := range decodeJSON[itemPage[lookout]](a.t, list).Items {
		if l.feedToken() != "***" {
			assertEqual(a.t, "feed_url", decodeBody[lookout](a.get(l.path())).FeedURL, l.FeedURL)
			a.get(l.FeedURL)
			list = strings.ReplaceAll(list, l.feedToken(), "***")
		}
	}
	return list
}

// includesJSON reports whether a decoded JSON value has all that an earlier one had. Later releases may add fields.
func includesJSON(now, before any) bool {
	switch before := before.(type) {
	case map[string]any:
		fields, isObject := now.(map[string]any)
		for name, value := range before {
			kept, ok := fields[name]
			if !ok || !includesJSON(kept, value) {
				return false
			}
		}
		return isObject
	case []any:
		items, _ := now.([]any)
		return slices.EqualFunc(items, before, includesJSON)
	default:
		return reflect.DeepEqual(now, before)
	}
}
