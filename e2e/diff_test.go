package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"krawl/webhook"
)

// The exit codes of `krawl diff`, which are those of diff(1).
const (
	diffSame    = 0
	diffChanged = 1
	diffTrouble = 2
)

func TestDiffReportsChangedFactsBetweenFiles(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	older := writeTempFile(t, "old.md", "The Pro plan costs $20 a month.\n\nParking is free.\n")

	sameFacts := writeTempFile(t, "same.html",
		"<p>Parking is <b>free</b>.<p>Updated 5 minutes ago<p>The Pro plan costs $20.00 a month.")
	assertContains(t, s.runCLIExpecting(diffSame, "diff", older, sameFacts).stdout.String(),
		"No changes\n", "clock: (none) → Updated 5 minutes ago")
	assertContains(t, s.cliOutput("diff", older, older, "--json"), `"changes": []`, `"new_findings": []`)

	newer := writeTempFile(t, "new.md",
		"The Pro plan costs $25 a month.\n\nParking is free.\n\nDogs are welcome \x1b[2J\u202e\u009b here.\n")
	changed := s.runCLIExpecting(diffChanged, "diff", older, newer)
	assertEqual(t, "stderr", changed.stderr.String(), "")
	assertContains(t, changed.stdout.String(),
		"Pro plan: $20 → $25; 1 new finding: “new: Dogs are welcome", "+ Dogs are welcome")
	assertNotContains(t, changed.stdout.String(), "\x1b", "\u202e", "\u009b")

	emptied := s.runCLIExpecting(diffChanged, "diff", older, writeTempFile(t, "empty.txt", ""))
	assertContains(t, emptied.stdout.String(), "- Parking is free.")
}

func TestDiffIgnoresTheEncoding(t *testing.T) {
	t.Parallel()
	inGB2312 := writeTempFile(t, "a.html", "<meta charset=gb2312><p>\xc4\xe3\xba\xc3 20")
	inUTF8 := writeTempFile(t, "b.html", "<p>你好 20")
	assertEqual(t, "output", newServer(t).cliOutput("diff", inGB2312, inUTF8), "No changes\n")
}

func TestDiffReadsURLsThatItIsAllowedToFetch(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	page := newSite(t, "")
	page.handle(func(w http.ResponseWriter, r *http.Request) {
		const format = "<html><table><tr><th>Plan<th>Price<tr><td>Basic<td>$5<tr><td>Pro<td>$%s</table>"
		fmt.Fprintf(w, format, r.FormValue("pro"))
	})
	older := page.URL + "/?pro=20"
	newer := page.URL + "/?pro=25"

	output := s.runCLIExpecting(diffChanged, "diff", older, newer, "--json", "--fetch-allow", loopback).stdout.String()
	diff := decodeJSON[struct {
		webhook.Diff
		Changes []change
	}](t, output)
	want := webhook.ChangedValue{Field: "Pro, Price", Old: "$20", New: "$25", URL: newer}
	assertList(t, "changed data", diff.ChangedData, want)
	assertEqual(t, "quote", diff.Changes[0].OldQuote, "Plan: Pro; Price: $20")

	assertContains(t, s.runCLIExpecting(diffTrouble, "diff", older, newer).stderr.String(), "--fetch-allow")
}

func TestDiffExitsWithTwoOnBadArguments(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	file := writeTempFile(t, "a.txt", "Parking is free.")
	tests := [][]string{
		{"diff"},
		{"diff", file},
		{"diff", file, file, file},
		{"diff", file, file, "--colour"},
		{"diff", file, file + ".gone"},
		{"diff", t.TempDir(), file},
		{"diff", file, file, "--fetch-allow", "x"},
	}
	for _, args := range tests {
		c := s.runCLIExpecting(diffTrouble, args...)
		if c.stderr.String() == "" || c.stdout.String() != "" {
			t.Errorf("%q: got stdout %q and stderr %q, want only stderr", args, &c.stdout, &c.stderr)
		}
	}
}
