package index_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"krawl/internal/adapter/index"
	"krawl/internal/text/document"
)

func cacheFiles(t testing.TB, config index.Config, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(config.CacheDir, pattern))
	must(t, err)
	return paths
}

// connect opens a config's only index as another process would, and runs some statements.
func connect(t *testing.T, config index.Config, statements ...string) *sql.Conn {
	t.Helper()
	db, err := sql.Open("sqlite", cacheFiles(t, config, "*.db")[0])
	must(t, err)
	conn, err := db.Conn(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(conn.Close(), db.Close())) })
	for _, statement := range statements {
		_, err := conn.ExecContext(t.Context(), statement)
		must(t, err)
	}
	return conn
}

func TestARestartParsesNothing(t *testing.T) {
	config := newConfig(t, newFolder(t, map[string]string{"a.md": "Otters swim.", "stub.md": "# Otters"}))
	must(t, refreshed(t, config).Close())

	// With the permits for small documents taken, parsing one would wait for ever.
	for range 2 {
		var permit document.Permit
		must(t, permit.Acquire(t.Context(), 1<<20))
		t.Cleanup(permit.Release)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	docs := open(t, config)
	must(t, docs.Refresh(ctx))
	content, err := docs.In().Read(ctx, "docs://notes/a.md", index.ReadOptions{Permit: new(document.Permit)})
	must(t, err)
	if find(t, docs, "otter") != "a.md" || !strings.Contains(content.Text, "Otters swim.") {
		t.Errorf("found %q, and read %q", find(t, docs, "otter"), content.Text)
	}
}

func TestADamagedIndexIsMadeAgain(t *testing.T) {
	const pageSize = 8192
	dir := newFolder(t, map[string]string{"a.md": "# Red Rock\n\nThe otters swim."})
	config := newConfig(t, dir)
	config.Models = &wordModels{}
	docs := open(t, config)
	embed(t, docs)
	must(t, docs.Close())
	path := cacheFiles(t, config, "*.db")[0]
	whole, err := os.ReadFile(path)
	must(t, err)

	damaged := map[string][]byte{"half": whole[:len(whole)/2], "text": []byte("This is no database.")}
	for start := 0; start < len(whole); start += pageSize {
		data := bytes.Clone(whole)
		copy(data[start:], bytes.Repeat([]byte{0xff}, pageSize))
		damaged[fmt.Sprint("page ", start/pageSize)] = data
	}
	for name, data := range damaged {
		must(t, os.WriteFile(path, data, 0o600))
		log := captureLog(&config)
		docs := open(t, config)
		query := meaningOf("otters", 1)
		query.Text = "otters at Red Rock"
		embed(t, docs)
		search(t, docs, query) // it may be the first to meet the damage
		embed(t, docs)
		got := describe(search(t, docs, query))
		if strings.Count(got, "a.md") != 3 || strings.Contains(log.String(), "temporary") {
			t.Errorf("%s: found %s, and logged %s", name, got, log)
		}
		must(t, docs.Close())
	}
}

func TestWithoutACacheFolderTheIndexIsTemporary(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": "Otters swim."})
	for _, cacheDir := range []string{"", filepath.Join(dir, "a.md", "index")} {
		config := newConfig(t, dir)
		config.CacheDir = cacheDir
		log := captureLog(&config)
		if got := find(t, refreshed(t, config), "otter"); got != "a.md" || !strings.Contains(log.String(), "temporary") {
			t.Errorf("found %q, and logged %s", got, log)
		}
	}
}

func TestTwoUsersShareOneIndex(t *testing.T) {
	files := map[string]string{}
	for i := range 50 {
		files[fmt.Sprintf("%d.md", i)] = fmt.Sprintf("The otters swim in river r%d.", i)
	}
	config := newConfig(t, newFolder(t, files))
	config.Models = &wordModels{}
	log := captureLog(&config)
	var users sync.WaitGroup
	for range 2 {
		users.Go(func() {
			docs := open(t, config)
			embed(t, docs)
			if got := status(t, docs); got.Passages != 50 || got.EmbeddedDocuments != 50 || find(t, docs, "r7") != "7.md" {
				t.Errorf("the status is %+v", got)
			}
		})
	}
	users.Wait()
	if log.Len() > 0 || len(cacheFiles(t, config, "*.db")) != 1 {
		t.Errorf("the files are %q, and the log has %s", cacheFiles(t, config, "*"), log)
	}
}

func TestAnIndexOpensAndStopsWhileAnotherProcessWrites(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": "Otters swim."})
	config := newConfig(t, dir)
	must(t, refreshed(t, config).Close())
	other := connect(t, config, `BEGIN IMMEDIATE`)

	log := captureLog(&config)
	docs := refreshed(t, config)
	if got := find(t, docs, "otter"); got != "a.md" || log.Len() > 0 {
		t.Errorf("found %q, and logged %s", got, log)
	}

	write(t, dir, map[string]string{"b.md": "Herons wade."})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	// If the refresh outlasted its context, it would now write the file.
	unlock := time.AfterFunc(10*time.Second, func() { _, _ = other.ExecContext(t.Context(), `ROLLBACK`) })
	defer unlock.Stop()
	if err := docs.Refresh(ctx); !errors.Is(err, context.DeadlineExceeded) || find(t, docs, "heron") != "" {
		t.Errorf("the refresh gave %v, and found %q", err, find(t, docs, "heron"))
	}
}

func TestAnIndexThatRunsOutOfIDsIsMadeAgain(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": "Otters swim.", "otter.png": "x"})
	config := newConfig(t, dir)
	config.Models = &wordModels{}
	docs := refreshed(t, config)
	connect(t, config, `UPDATE files SET id = 1 << 29 WHERE name = 'otter.png'`)
	write(t, dir, map[string]string{"b.md": "Herons wade."})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, docs.Refresh(ctx))
	must(t, docs.In().WaitForVectors(ctx, 10))
	if got := find(t, docs, "herons otters"); got != "a.md b.md" {
		t.Errorf("found %q", got)
	}
}

func TestDeletedTextThatAReaderHeldIsWipedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := newFolder(t, map[string]string{"a.md": "The code is zqxword."})
		config := newConfig(t, dir)
		docs := refreshed(t, config)
		reader := connect(t, config, `BEGIN`, `SELECT count(*) FROM texts`)
		must(t, os.Remove(filepath.Join(dir, "a.md")))
		must(t, docs.Refresh(t.Context()))
		_, err := reader.ExecContext(t.Context(), `ROLLBACK`)
		must(t, err)
		must(t, docs.Refresh(t.Context()))
		if cacheHolds(t, config, "zqx") {
			t.Error("the index still holds the text")
		}
	})
}

func TestADeletedDocumentLeavesNoText(t *testing.T) {
	for _, isServer := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			dir := newFolder(t, map[string]string{
				"a.md":       "Otters swim.",
				"zqxfile.md": "# Zqxtitle\n\n" + sections(200, "The code is zqxword."),
			})
			config := newConfig(t, dir)
			docs := refreshed(t, config)
			if !cacheHolds(t, config, "zqx") {
				t.Fatal("the index does not hold the text to begin with")
			}
			must(t, os.Remove(filepath.Join(dir, "zqxfile.md")))
			if isServer {
				run(t, docs)
			} else {
				must(t, docs.Refresh(t.Context()))
			}
			if cacheHolds(t, config, "zqx") {
				t.Errorf("the index still holds the text; with Run: %v", isServer)
			}
		})
	}
}

func cacheHolds(t *testing.T, config index.Config, lowerCaseText string) bool {
	for _, path := range cacheFiles(t, config, "*") {
		data, err := os.ReadFile(path)
		must(t, err)
		if bytes.Contains(bytes.ToLower(data), []byte(lowerCaseText)) {
			return true
		}
	}
	return false
}

func TestUnwantedIndexesAreRemoved(t *testing.T) {
	const day = 24 * time.Hour
	tests := []struct {
		name                                       string
		unused                                     time.Duration
		isOpen, hasNoFolder, isOldFormat, wantKept bool
	}{
		{name: "recent", unused: day, wantKept: true},
		{name: "long unused", unused: 40 * day},
		{name: "still open", unused: 40 * day, isOpen: true, wantKept: true},
		{name: "its folder is gone", unused: day, hasNoFolder: true},
		{name: "its folder has just gone", hasNoFolder: true, wantKept: true},
		{name: "of another format", isOldFormat: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := newFolder(t, nil)
			config := newConfig(t, dir)
			docs := open(t, config)
			if !test.isOpen {
				must(t, docs.Close())
			}
			if test.hasNoFolder {
				must(t, os.Remove(dir))
			}
			for _, path := range cacheFiles(t, config, "*.*") {
				must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-test.unused)))
				if test.isOldFormat {
					must(t, os.Rename(path, filepath.Join(config.CacheDir, "old"+filepath.Ext(path))))
				}
			}
			before := cacheFiles(t, config, "*.*")

			config.Folders = []string{newFolder(t, nil)}
			open(t, config)
			for _, path := range before {
				if _, err := os.Stat(path); (err == nil) != test.wantKept {
					t.Errorf("%s: %v", filepath.Base(path), err)
				}
			}
		})
	}
}
