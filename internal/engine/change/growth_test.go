package change_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/change"
)

// longLines are pages of one very long line, on which some rule would be quadratic without its bound.
var longLines = []workload{
	{name: "numbers", head: "<pre>", line: func(_, v int) string { return fmt.Sprint(100+v, " ") }},
	{name: "identifiers", head: "<pre>x ", line: func(_, v int) string { return fmt.Sprintf("nonce=%d=", v) }},
	{name: "names", head: "<table><tr><th>Name<th>Text<tr><td>Arc<td>by Acme ", line: func(_, v int) string {
		return [2]string{"Acme ", "lamp "}[v]
	}},
}

// growthVariable makes TestWorkGrowsLinearly run one workload: it holds the workload's index and a size.
const growthVariable = "CHANGE_TEST_WORKLOAD"

// TestWorkGrowsLinearly counts the statements that a comparison executes, which unlike its time is the same
// on any machine. Go counts them only in a binary built for coverage, so the test builds one and runs itself.
func TestWorkGrowsLinearly(t *testing.T) {
	all := slices.Concat(workloads, longLines)
	var index, size int
	if _, err := fmt.Sscan(os.Getenv(growthVariable), &index, &size); err == nil {
		change.Compare(all[index].page(t, 0, size), all[index].page(t, 1, size), change.Options{})
		return
	}
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "counting.test.exe")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", binary, "-vet=off", "-ldflags=-s",
		"-covermode=count", "-coverpkg=.,krawl/internal/text/lang")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build the counting binary: %v\n%s", err, output)
	}
	for index, w := range all {
		small := countStatements(t, binary, index, smallPage)
		large := countStatements(t, binary, index, 4*smallPage)
		if large > maxGrowth*small {
			t.Errorf("%s: %d statements, and %d for four times the page", w.name, small, large)
		}
	}
}

const (
	smallPage = 10_000 // bytes
	// maxGrowth is for a page four times as long. Linear work grows 4 times, and quadratic work 16.
	maxGrowth = 6
)

func countStatements(t *testing.T, binary string, index, size int) (total int) {
	t.Helper()
	profile := filepath.Join(t.TempDir(), "profile")
	run := exec.CommandContext(t.Context(), binary, "-test.run=^TestWorkGrowsLinearly$", "-test.coverprofile="+profile)
	run.Env = append(os.Environ(), fmt.Sprintf("%s=%d %d", growthVariable, index, size))
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("run the counting binary: %v\n%s", err, output)
	}
	data, err := os.ReadFile(profile)
	if err != nil {
		t.Fatal(err)
	}
	_, blocks, _ := strings.Cut(string(data), "\n") // the first line names the mode
	for line := range strings.Lines(blocks) {
		var position string
		var statements, count int
		if _, err := fmt.Sscan(line, &position, &statements, &count); err != nil {
			t.Fatalf("read the profile's line %q: %v", line, err)
		}
		total += statements * count
	}
	return total
}

// TestAllocationGrowsLinearly finds what a count of statements cannot, such as a string that grows by copying.
// It is not parallel, since the runtime counts the allocations of all goroutines together.
func TestAllocationGrowsLinearly(t *testing.T) {
	for _, w := range slices.Concat(workloads, longLines) {
		allocated := func(size int) uint64 {
			older, newer := w.page(t, 0, size), w.page(t, 1, size)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			change.Compare(older, newer, change.Options{})
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		small := allocated(smallPage)
		large := allocated(4 * smallPage)
		// Slices and maps grow in steps, so this allows more than maxGrowth.
		if large > 8*small {
			t.Errorf("%s: %d bytes, and %d for four times the page", w.name, small, large)
		}
	}
}
