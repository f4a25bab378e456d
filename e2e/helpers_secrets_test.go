package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// secretMarker is part of every secret in these tests, so that one search finds any of them, however it is escaped
// or cut.
const (
	secretMarker   = "s3cr3t"
	secretPassword = "pw_" + secretMarker
	secretToken    = "tk_" + secretMarker
)

// urlWithSecrets builds a URL that has a user, a password and a token.
func urlWithSecrets(base, path string) string {
	withUser := strings.Replace(base, "://", "://ann"+secretMarker+":"+secretPassword+"@", 1)
	return withUser + path + "?page=1&token=" + secretToken
}

// secretsFixture is data on a server with a secret in every field that takes one.
type secretsFixture struct {
	t        *testing.T
	api      *apiClient
	shop     *site
	hook     *receiver
	chats    []*receiver
	lookouts []testLookout // one for hook, then one for each of chats
	tasks    []task
}

// newSecretsFixture uses only features of the first release, so that it can fill an old server too. Each of its
// lookouts reads the shop, whose price ends at $25, and a site that is always down.
func newSecretsFixture(t *testing.T, api *apiClient) *secretsFixture {
	f := &secretsFixture{t: t, api: api, shop: newSite(t, ""), hook: newReceiver(t)}
	f.setPrice("$20")
	// This receiver echoes the URL that it was called at, as a web framework's error page does.
	f.hook.handle(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "Cannot POST ", r.RequestURI)
	})
	shopURL := urlWithSecrets(f.shop.URL, "/p")
	downURL := urlWithSecrets(newFailingSite(t, http.StatusInternalServerError).URL, "/p")
	hookURL := urlWithSecrets(f.hook.URL, "/hook")
	e := api.registerEndpoint(endpointRequest{
		URL:     hookURL,
		Secret:  "signing-" + secretMarker + "-of-24-characters",
		Headers: map[string]string{"X-Token": "header-" + secretMarker},
	})

	request := lookoutRequest{
		Query:      "What does the Pro plan cost at " + shopURL,
		URLs:       []string{shopURL, downURL},
		WebhookURL: hookURL,
	}
	f.lookouts = append(f.lookouts, api.createLookout(request))
	for _, format := range []string{"slack", "discord", "ntfy"} {
		chat := newChatReceiver(t)
		request.WebhookURL = chat.URL + "/services/" + format + secretMarker
		request.WebhookFormat = format
		f.chats = append(f.chats, chat)
		f.lookouts = append(f.lookouts, api.createLookout(request))
	}

	completed := api.submit(taskRequest{Query: pricingQuery, URLs: []string{shopURL, downURL}, WebhookURL: hookURL})
	completed = api.waitForTask(completed.ID)
	assertEqual(t, "status of the task", completed.Status, "completed")
	failed := api.submit(taskRequest{Query: unanswerable, URLs: []string{shopURL}, WebhookURL: hookURL})
	failed = api.waitForTask(failed.ID)
	assertEqual(t, "error of the unanswerable task", failed.Error, "no_evidence")
	f.tasks = []task{completed, failed}

	f.setPrice("$25")
	for _, l := range f.lookouts {
		l.runExpecting("$20→$25 unchecked")
	}
	f.shop.respondWith(http.StatusBadGateway)
	for _, l := range f.lookouts {
		l.runExpecting("sources_unavailable")
	}
	f.setPrice("$25")
	api.ping(e.ID)
	api.waitForDeliveries()
	return f
}

// setPrice sets the shop's page, which it serves only to a request that has the secrets.
func (f *secretsFixture) setPrice(price string) {
	f.shop.handle(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if password != secretPassword || r.FormValue("token") != secretToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, pricingPage(price))
	})
}

// outputs returns all that the server shows of the fixture, by where it was seen. It leaves out only what is meant to
// show secrets: a lookout's own resource, the edit forms, and an endpoint's secret.
func (f *secretsFixture) outputs() map[string]string {
	apiPaths := []string{
		"/tasks", "/lookouts", "/webhooks/endpoints", "/webhooks/deliveries?limit=200", "/metrics", "/ready",
	}
	pagePaths := []string{"/", "/ui/tasks", "/ui/lookouts", "/ui/endpoints", "/ui/deliveries"}
	runs := slices.Clone(f.tasks)
	for _, l := range f.lookouts {
		apiPaths = append(apiPaths, l.path()+"/runs", l.FeedURL)
		pagePaths = append(pagePaths, "/ui"+l.path(), "/ui"+l.path()+"/runs")
		for _, run := range l.runs() {
			runs = append(runs, task{ID: run.ID, ResultID: run.ResultID})
		}
	}
	var resultIDs []string
	for _, run := range runs {
		apiPaths = append(apiPaths, "/tasks/"+run.ID, "/tasks/"+run.ID+"/events")
		pagePaths = append(pagePaths, "/ui/tasks/"+run.ID)
		if run.ResultID != "" {
			resultIDs = append(resultIDs, run.ResultID)
		}
	}
	for _, id := range resultIDs {
		path := "/results/" + id
		apiPaths = append(apiPaths, path, path+"?format=markdown", path+"?format=html")
		for _, source := range f.api.getResult(id).Sources {
			pagePaths = append(pagePaths, fmt.Sprintf("/ui%s/sources/%d", path, source.N))
		}
	}
	for _, e := range f.api.listEndpoints() {
		pagePaths = append(pagePaths, "/ui/endpoints/"+e.ID)
	}
	for _, d := range f.api.listDeliveries("") {
		pagePaths = append(pagePaths, "/ui/deliveries/"+d.ID)
	}

	outputs := map[string]string{}
	for _, path := range slices.Concat(apiPaths, pagePaths) {
		outputs[path] = f.api.get(path).body
	}
	comparison := f.api.request("POST /results/compare", jsonObject("result_ids", resultIDs[:2]))
	outputs["a comparison"] = comparison.wantStatus(http.StatusOK).body
	agent := connectMCP(f.t, mcpOverHTTP(f.api))
	outputs["MCP's list_lookouts"] = agent.callTool("list_lookouts").text
	outputs["MCP's get_changes"] = agent.callTool("get_changes", "lookout_id", f.lookouts[0].ID).text
	return outputs
}

// assertNoneStored searches the database, and a backup of it if it is SQLite, for secrets and feed tokens.
func (f *secretsFixture) assertNoneStored(s *server) {
	f.t.Helper()
	stored := map[string]string{"the database": storedBytes(f.t, s.db)}
	if !isPostgres(s.db) {
		backup := filepath.Join(f.t.TempDir(), "backup.db")
		s.cliOutput("backup", backup, "--db", s.db)
		stored["the backup"] = storedBytes(f.t, backup)
	}
	assertNoSecrets(f.t, stored)
	for where, text := range stored {
		for _, l := range f.lookouts {
			assertTrue(f.t, where+" has no feed token", !strings.Contains(text, l.feedToken()))
		}
	}
}

// assertNoSecrets searches texts, which are keyed by where they were seen.
func assertNoSecrets(t *testing.T, texts map[string]string) {
	t.Helper()
	for where, text := range texts {
		at := strings.Index(text, secretMarker)
		if at >= 0 {
			t.Errorf("%s has a secret: %q", where, text[max(at-150, 0):min(at+50, len(text))])
		}
	}
}
