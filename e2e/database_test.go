package e2e

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func newDatabase(t testing.TB) string { return filepath.Join(t.TempDir(), "krawl.db") }

// openSQL reaches behind a server, for what no route can set up or show.
func openSQL(t testing.TB, database string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(database)+"?_busy_timeout=60000")
	must(t, err)
	return db
}

func execSQL(t testing.TB, database, statement string) {
	t.Helper()
	db := openSQL(t, database)
	defer db.Close()
	_, err := db.Exec(statement)
	must(t, err)
}

func countRows(t testing.TB, database, from string) (n int) {
	t.Helper()
	db := openSQL(t, database)
	defer db.Close()
	must(t, db.QueryRow(`SELECT count(*) FROM `+from).Scan(&n))
	return n
}

// rewriteBaselines replaces text in the stored state of every baseline.
func rewriteBaselines(t testing.TB, database, old, replacement string) {
	t.Helper()
	db := openSQL(t, database)
	defer db.Close()
	for i := range countRows(t, database, "baselines") {
		var key string
		var state []byte
		must(t, db.QueryRow(`SELECT url_sha256, state FROM baselines ORDER BY url_sha256 LIMIT 1 OFFSET $1`, i).Scan(&key, &state))
		_, err := db.Exec(`UPDATE baselines SET state = $1 WHERE url_sha256 = $2`, []byte(strings.ReplaceAll(string(state), old, replacement)), key)
		must(t, err)
	}
}
