//go:build unix

package index_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestLinksOutOfTheFolderAndPipesAreSkipped(t *testing.T) {
	outside := newFolder(t, map[string]string{"private.md": "Otters keep diaries."})
	dir := newFolder(t, map[string]string{"a.md": "Otters swim."})
	must(t, os.Symlink("a.md", filepath.Join(dir, "inside.md")))
	must(t, os.Symlink(filepath.Join(outside, "private.md"), filepath.Join(dir, "outside.md")))
	must(t, os.Symlink(outside, filepath.Join(dir, "elsewhere")))
	must(t, os.Symlink(".", filepath.Join(dir, "loop")))
	must(t, os.Symlink("missing.md", filepath.Join(dir, "broken.md")))
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe.txt"), 0o644))
	config := newConfig(t, dir)
	log := captureLog(&config)
	docs := refreshed(t, config)
	must(t, docs.Refresh(t.Context()))

	if got := find(t, docs, "otters swim"); got != "a.md inside.md" {
		t.Errorf("found %q", got)
	}
	if strings.Count(log.String(), "\n") != 3 {
		t.Errorf("want one warning for each of three files:\n%s", log)
	}
	skipped, err := docs.In().Skipped(t.Context(), 10)
	must(t, err)
	want := map[string]string{
		"broken.md":  "no such file",
		"elsewhere":  "a link to a folder",
		"loop":       "a link to a folder",
		"outside.md": "escapes",
		"pipe.txt":   "not a regular file",
	}
	for _, file := range skipped {
		hasPath := strings.Contains(file.Reason, "/")
		if len(skipped) != len(want) || !strings.Contains(file.Reason, want[file.Path]) || hasPath {
			t.Errorf("skipped %q", skipped)
		}
	}
}

func TestTheFolderItselfMayBeALink(t *testing.T) {
	link := filepath.Join(t.TempDir(), "notes")
	must(t, os.Symlink(newFolder(t, map[string]string{"a.md": "Otters swim."}), link))
	if got := find(t, indexed(t, link), "otter"); got != "a.md" {
		t.Errorf("found %q", got)
	}
}

func TestAFileThatKeepsItsSizeAndTimeIsReadAgain(t *testing.T) {
	dir := newFolder(t, nil)
	config := newConfig(t, dir)
	for _, animal := range []string{"otters", "herons"} {
		write(t, dir, map[string]string{"a.md": animal + " swim."})
		must(t, os.Chtimes(filepath.Join(dir, "a.md"), time.Time{}, time.Unix(1, 0)))
		docs := refreshed(t, config)
		if got := find(t, docs, animal); got != "a.md" {
			t.Errorf("%s found %q", animal, got)
		}
		must(t, docs.Close())
	}
}

// Before Linux 6.13, two edits in one tick of the kernel's clock give a file the same times.
func TestAFileIsNotReadInTheTickOfItsLastEdit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := newFolder(t, nil)
		docs := indexed(t, dir)
		write(t, dir, map[string]string{"a.md": "Otters swim."})
		info, err := os.Stat(filepath.Join(dir, "a.md"))
		must(t, err)
		pass(time.Until(info.ModTime()))

		go func() { _ = docs.Refresh(t.Context()) }()
		pass(10 * time.Millisecond)
		write(t, dir, map[string]string{"a.md": "Herons wade."})
		pass(time.Minute)
		if got := find(t, docs, "heron"); got != "a.md" {
			t.Errorf("found %q", got)
		}
	})
}

func TestTheIndexIsPrivate(t *testing.T) {
	config := newConfig(t, newFolder(t, map[string]string{"a.md": "Otters swim."}))
	refreshed(t, config)
	for _, path := range append(cacheFiles(t, config, "*"), config.CacheDir) {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
}

func TestADiskThatFillsUpLeavesTheIndexInMemory(t *testing.T) {
	// It has a process of its own, since its limit would also break the log that go test keeps of this one.
	if flag.Lookup("test.testlogfile").Value.String() != "" {
		alone := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		if output, err := alone.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}
	config := newConfig(t, newFolder(t, map[string]string{"a.md": sections(6000, "The otters swim in the river.")}))
	log := captureLog(&config)
	docs := open(t, config)

	// A limit on the size of this process's files stands in for a full disk.
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: before.Max}))
	err := docs.Refresh(t.Context())
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, err)
	if got := find(t, docs, "n5999"); got != "a.md" || !strings.Contains(log.String(), "in memory") {
		t.Errorf("found %q, and logged %s", got, log)
	}
}
