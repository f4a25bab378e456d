package e2e

import (
	"path/filepath"
	"testing"
)

func TestBackupOfARunningServerRestores(t *testing.T) {
	t.Parallel()
	s, state := fillDatabase(t)
	backup := filepath.Join(t.TempDir(), "monday's.db")
	s.cliOutput("backup", backup, "--db", s.db)
	s.submit(taskRequest{Query: "Is this in the backup?"})

	assertContains(t, s.cliError("backup", backup, "--db", s.db), "exists already")
	assertContains(t, s.cliError("backup", backup+"2", "--db", s.db+"typo"), "does not exist")
	assertContains(t, s.cliError("backup", backup+"2", "--db", "postgres://krawl:hunter2@localhost/krawl"), "pg_dump")
	state.verify(t, backup)
}

func TestBackupHoldsUploads(t *testing.T) {
	t.Parallel()
	s := newServerOn(t, filepath.Join(t.TempDir(), "krawl.db"))
	s.start()
	s.createCollection("coast", "tides.md", tideFact)
	backup := filepath.Join(t.TempDir(), "backup.db")
	s.cliOutput("backup", backup, "--db", s.db)
	restored := newServerOn(t, backup)
	restored.start()
	assertEqual(t, "the answer", restored.ask(tideQuestion), tideFact)
}
