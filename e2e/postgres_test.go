//go:build full

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestMigrateMovesEverythingToPostgres(t *testing.T) {
	t.Parallel()
	s, state := fillDatabase(t)
	target := newPostgresDatabase(t)
	migrate := []string{"migrate", "--from", s.db, "--to", target}
	assertContains(t, s.cliError(migrate...), "in use")

	s.stop()
	assertContains(t, s.cliOutput(migrate...), "baselines", "Moved")
	// The job queue's own tables differ between the databases. That its jobs still run is checked by verify.
	tables := queryColumn[string](t, s.db,
		`SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'river%' AND name NOT LIKE 'sqlite%'`)
	for _, table := range tables {
		assertEqual(t, "rows of "+table, countRows(t, target, table), countRows(t, s.db, table))
	}
	assertContains(t, s.cliError(migrate...), "empty database")

	state.verify(t, target) // leaves a server running on it
	assertContains(t, s.cliError(migrate...), "stop every node")
	state.verify(t, s.db)
}

func TestUploadsMoveToPostgres(t *testing.T) {
	t.Parallel()
	s := newServerOn(t, filepath.Join(t.TempDir(), "krawl.db"))
	s.start()
	s.createCollection("coast", "tides.md", tideFact)
	s.stop()
	target := newPostgresDatabase(t)
	s.cliOutput("migrate", "--from", s.db, "--to", target)
	assertEqual(t, "the answer", startNode(t, target).ask(tideQuestion), tideFact)
}

func TestEveryFormatMovesToPostgres(t *testing.T) {
	t.Parallel()
	forEachFormat(t, func(t *testing.T, db string, state storedState) {
		target := newPostgresDatabase(t)
		assertContains(t, newServerOn(t, db).cliOutput("migrate", "--from", db, "--to", target), "Moved")
		state.verify(t, target)
	})
}

func TestUnusablePostgresStopsTheStartAndHidesThePassword(t *testing.T) {
	t.Parallel()
	const password = "hunter2"
	pg := startPostgres(t)
	urlOf := func(user, database string) string {
		return strings.NewReplacer("krawl@", user+":"+password+"@", "/postgres?", "/"+database+"?").Replace(pg.URL)
	}
	execSQL(t, pg.URL, `CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0`)
	execSQL(t, pg.URL, `CREATE DATABASE shop`)
	execSQL(t, pg.URL, `CREATE DATABASE newer`)
	execSQL(t, pg.URL, `CREATE ROLE guest LOGIN`)
	execSQL(t, urlOf("krawl", "shop"), `CREATE TABLE accounts (balance INTEGER)`)

	s := newServerOn(t, urlOf("krawl", "newer"))
	s.start()
	s.stop()
	assertNotContains(t, s.allOutput(), password)
	assertContains(t, s.doctor(0), "is sound")
	execSQL(t, s.db, `INSERT INTO krawl_formats (version_id, is_applied) VALUES (9999, true)`)

	// Each message must name the cause or the remedy.
	validURL := urlOf("krawl", "postgres")
	tests := []struct{ url, mentions string }{
		{urlOf("krawl", "missing"), "createdb"},
		{urlOf("krawl", "latin"), "LATIN1"},
		{urlOf("krawl", "shop"), "another program"},
		{urlOf("krawl", "newer"), "upgrade"},
		{urlOf("guest", "postgres"), "owner"},
		{urlOf("nobody", "postgres"), "pg_hba.conf"},
		{strings.Replace(validURL, password, "/"+password, 1), "percent-encoded"},
		{strings.Replace(validURL, "postgres:", "mysql:", 1), "postgres://"},
	}
	for _, test := range tests {
		message := s.startError("--db", test.url)
		assertContains(t, message, test.mentions)
		assertNotContains(t, message, password)
	}
	must(t, pg.Crash())
	assertContains(t, s.startError("--db", pg.URL), "host and port")
}

func TestServerOutlastsADatabaseCrash(t *testing.T) {
	t.Parallel()
	pg := startPostgres(t)
	hook := newFlakyReceiver(t)
	page := newBlockedSite(t)
	s := startNode(t, pg.URL, "--webhook-retries", quickRetries)
	running := s.submit(taskRequest{Query: question, URLs: []string{page.URL}, WebhookURL: hook.URL})
	page.waitForRequest()

	must(t, pg.Crash())
	page.unblock()
	for _, route := range []string{"POST /research/async", "GET /tasks", "GET /ready"} {
		r := s.request(route, taskRequest{Query: question})
		r.wantError(http.StatusServiceUnavailable, "database")
		r.wantRetryAfter()
	}
	s.get("/health")

	must(t, pg.Start())
	s.waitUntilReady()
	later := startSubmitter(t, 10, func() *apiClient { return s.apiClient }, hook.URL, page.URL).wait()
	s.assertEachTaskEndedOnce(hook, append(later, running.ID))
}
