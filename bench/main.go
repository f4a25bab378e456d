//go:build unix

// Command bench starts krawl and measures its speed and memory. docs/performance.md describes each benchmark.
// Rates are given beside the floor: bare signed POSTs to the same loopback receiver, in the same run.
//
//	go run ./bench [-binary PATH] [-data DIR] [name ...]
//
// It uses only the public API, so that -binary can name a binary of any release.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"krawl/internal/testutil/rig"
)

// benchmark prints rows of a Markdown table.
type benchmark struct {
	name string
	run  func(*harness) error
}

var benchmarks = []benchmark{
	{"idle", benchIdle},
	{"events", benchEvents},
	{"latency", benchLatency},
	{"hung", benchHung},
	{"tasks", benchTasks},
	{"resume", benchResume},
	{"keys", benchKeys},
	{"pages", benchPages},
	{"corpus", benchCorpus},
	{"models", benchModels},
	{"flood", benchFlood},
	{"checks", benchChecks},
	{"browser", benchBrowser},
	{"site", benchSite},
	{"import", benchImport},
	{"uploads", benchUploads},
	{"neighbours", benchNeighbours},
	{"library", benchLibrary},
	{"followed", benchFollowed},
	{"length", benchLength},
	{"lookouts", benchLookouts},
	{"endpoints", benchEndpoints},
	{"backlog", benchBacklog},
	{"lists", benchLists},
	{"refusals", benchRefusals},
	{"largest", benchLargest},
	{"changes", benchChanges},
	{"year", benchYear},
	{"soak", benchSoak},
	{"postgres", benchPostgres},
	{"cost", benchCost},
	{"nodes", benchNodes},
	{"answers", benchAnswers},
	{"takeover", benchTakeover},
	{"faults-sqlite", benchFaultsOnSQLite},
	{"faults-postgres", benchFaultsOnPostgres},
}

var (
	binaryFlag = flag.String("binary", "", "measure the krawl at this `path`, in place of building one")
	dataFlag   = flag.String("data", "", "the data `folder` that docs/quality.md describes")
	faultsFlag = flag.Int("fault-tasks", 100_000, "how many tasks a run under faults has, beside a fifth as many checks")
	soakFlag   = flag.Duration("soak", 20*time.Minute, "how long the soak benchmark runs")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	chosen, err := chooseBenchmarks(names)
	if err != nil {
		return err
	}
	tempDir, err := os.MkdirTemp("", "krawl-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	if err := rig.Isolate(tempDir); err != nil {
		return err
	}
	binary := *binaryFlag
	if binary == "" {
		binary, err = rig.Build(tempDir)
		if err != nil {
			return err
		}
	}
	fmt.Println("| Benchmark | Result |\n|---|---|")
	for _, b := range chosen {
		if err := runBenchmark(b, binary, tempDir); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}

// chooseBenchmarks returns the benchmarks with these names, or all of them for none.
func chooseBenchmarks(names []string) ([]benchmark, error) {
	if len(names) == 0 {
		return benchmarks, nil
	}
	var chosen []benchmark
	for _, name := range names {
		i := slices.IndexFunc(benchmarks, func(b benchmark) bool { return b.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no benchmark %q; docs/performance.md lists them", name)
		}
		chosen = append(chosen, benchmarks[i])
	}
	return chosen, nil
}

func runBenchmark(b benchmark, binary, tempDir string) error {
	h, err := newHarness(binary, tempDir)
	if err != nil {
		return err
	}
	defer h.close()
	return b.run(h)
}

func printRow(what, format string, args ...any) {
	fmt.Printf("| %s | %s |\n", what, fmt.Sprintf(format, args...))
}
