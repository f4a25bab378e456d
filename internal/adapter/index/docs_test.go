package index_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/adapter/index"
	"krawl/internal/text/document"
)

func TestOpenNamesWhatIsWrong(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": "Text."})
	for want, folders := range map[string][]string{
		"does not exist":       {filepath.Join(dir, "missing")},
		"a file, not a folder": {filepath.Join(dir, "a.md")},
		`both named "notes"`:   {dir, newFolder(t, nil)},
		"empty name":           {""},
	} {
		if _, err := index.Open(newConfig(t, folders...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIndexesTheFolderAndTellsWhatItSkips(t *testing.T) {
	dir := newFolder(t, map[string]string{
		"a.md":          "# A\n\nOtters swim.",
		"deep/er/b.TXT": "Otters dive.",
		"c.html":        "<p>Otters float.</p>",
		".git/d.md":     "Otters hide.",
		"deep/e.png":    "Otters pose.",
		"empty.md":      "",
		"stub.md":       "# Otters\n\n## Diet\n",
		"huge.txt":      "Otters grow.",
	})
	must(t, os.Truncate(filepath.Join(dir, "huge.txt"), document.MaxBytes+1))
	config := newConfig(t, dir)
	log := captureLog(&config)
	docs := refreshed(t, config)
	must(t, docs.Refresh(t.Context()))

	got := slices.Sorted(strings.FieldsSeq(find(t, docs, "otter")))
	if want := []string{"a.md", "c.html", "deep/er/b.TXT"}; !slices.Equal(got, want) || docs.In().Len() != 3 {
		t.Errorf("found %q of %d, want %q", got, docs.In().Len(), want)
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "larger than the limit") {
		t.Errorf("want one warning, and none for files with nothing to say:\n%s", log)
	}
	if got, want := status(t, docs), (index.Status{Documents: 3, Passages: 3, SkippedFiles: 4}); got != want {
		t.Errorf("the status is %+v, want %+v", got, want)
	}
	skipped, err := docs.In().Skipped(t.Context(), 10)
	must(t, err)
	want := []index.Skipped{
		{Path: "empty.md", Reason: "the file is empty"},
		{Path: "huge.txt", Reason: "the file is larger than the limit of 10 MiB"},
		{Path: "stub.md", Reason: "the file holds no text besides headings"},
		{Path: "deep/e.png", Reason: "its name does not end in the extension of a format that Krawl reads"},
	}
	if !slices.Equal(skipped, want) {
		t.Errorf("skipped %q, want %q", skipped, want)
	}
}

func TestSearchWaitsForTheFirstRefresh(t *testing.T) {
	docs := open(t, newConfig(t, newFolder(t, map[string]string{"a.md": "Otters swim."})))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := docs.Refresh(ended); !errors.Is(err, context.Canceled) || docs.Ready() {
		t.Fatalf("a cancelled refresh gave %v, and ready is %v", err, docs.Ready())
	}
	query := index.Query{Text: "otter", Limit: 1}
	if _, err := docs.In().Search(ended, query); !errors.Is(err, context.Canceled) {
		t.Fatalf("an early search gave %v", err)
	}
	done := make(chan error)
	go func() { done <- docs.Refresh(t.Context()) }()
	if got := find(t, docs, "otter"); got != "a.md" || !docs.Ready() {
		t.Errorf("found %q", got)
	}
	must(t, errors.Join(<-done, docs.Close()))
	if _, err := docs.In().Search(t.Context(), query); err == nil {
		t.Error("a search after Close succeeded")
	}
}

func TestRefreshIfDueFollowsASmallFolderAtOnce(t *testing.T) {
	dir := newFolder(t, map[string]string{"a.md": "Otters swim."})
	docs := indexed(t, dir)
	want := func(query, paths string) {
		t.Helper()
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				if err := docs.RefreshIfDue(t.Context()); err != nil || find(t, docs, query) != paths {
					t.Errorf("%q does not find %q: %v", query, paths, err)
				}
			})
		}
		callers.Wait()
	}
	write(t, dir, map[string]string{"sub/b.md": "Badgers dig."})
	want("badgers", "sub/b.md")
	write(t, dir, map[string]string{"a.md": "Herons wade slowly."})
	want("herons", "a.md")
	must(t, os.RemoveAll(filepath.Join(dir, "sub")))
	want("badgers", "")
}

func TestARefreshedIndexEqualsANewOne(t *testing.T) {
	animals := []string{"otter", "heron", "badger", "Lynx", "\n\n# Lynx\n\n"}
	dir := newFolder(t, nil)
	newDocs := func() *index.Docs {
		config := newConfig(t, dir)
		config.CacheDir = ""
		config.Models = &wordModels{}
		return open(t, config)
	}
	docs := newDocs()
	rapid.Check(t, func(rt *rapid.T) {
		var searches sync.WaitGroup
		for range rapid.IntRange(1, 3).Draw(rt, "edits") {
			name := rapid.SampledFrom([]string{"a.md", "b.md", "sub/c.md"}).Draw(rt, "file")
			words := rapid.SliceOfN(rapid.SampledFrom(animals), 0, 6).Draw(rt, "text")
			must(t, os.RemoveAll(filepath.Join(dir, name)))
			must(t, docs.Refresh(t.Context()))
			if len(words) > 0 {
				write(t, dir, map[string]string{name: strings.Join(words, " ") + "."})
			}
			searches.Go(func() { search(t, docs, index.Query{Text: "otter", Limit: 3}) })
			embed(t, docs)
		}
		searches.Wait()
		fresh := newDocs()
		embed(t, fresh)
		for _, animal := range animals {
			query := meaningOf(animal, 3)
			query.Text = animal
			got := search(t, docs, query)
			want := search(t, fresh, query)
			if !reflect.DeepEqual(got, want) || status(t, docs) != status(t, fresh) {
				rt.Fatalf("%s: found %s, want %s", animal, describe(got), describe(want))
			}
		}
		must(t, fresh.Close())
	})
}

func describe(results index.Results) string {
	return fmt.Sprintf("%q by words, %q by meaning and %q by name",
		pathsOf(results.ByWords), pathsOf(results.ByMeaning[0]), pathsOf(results.Named))
}
