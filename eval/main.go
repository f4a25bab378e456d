// Command eval scores krawl on public data. docs/quality.md describes the data and each figure.
//
//	go run ./eval -data DIR [-gate] [-every N] [-binary PATH] [-v] [name ...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"krawl/internal/testutil/rig"
)

// evaluation measures one aspect of quality.
type evaluation struct {
	name    string
	measure func(*harness) ([]figure, error)
}

var evaluations = []evaluation{
	{"asked", measureAsked},
	{"conversations", measureConversations},
	{"recall", measureRecall},
	{"unanswerable", measureUnanswerable},
	{"words", measureWords},
	{"extraction", measureExtraction},
	{"support", measureSupport},
	{"pages", measurePages},
	{"histories", measureHistories},
	{"edits", measureEdits},
	{"cells", measureCells},
	{"reported", measureReported},
}

var (
	dataFlag    = flag.String("data", "", "the data `folder` that docs/quality.md describes")
	gateFlag    = flag.Bool("gate", false, "run a quick sample, and fail if a figure misses its threshold")
	everyFlag   = flag.Int("every", 1, "with the local models, ask only every `n`th question of the large sets")
	binaryFlag  = flag.String("binary", "", "measure the krawl at this `path`, in place of building one")
	verboseFlag = flag.Bool("v", false, "list the items that the small sets get wrong")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	chosen, err := chooseEvaluations(names)
	if err != nil {
		return err
	}
	if *dataFlag == "" {
		return errors.New("usage: go run ./eval -data DIR [-gate] [-every N] [-binary PATH] [-v] [name ...]")
	}
	if _, err := os.Stat(*dataFlag); err != nil {
		return fmt.Errorf("the data folder cannot be read; docs/quality.md says what it holds: %w", err)
	}
	tempDir, err := os.MkdirTemp("", "krawl-eval")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	if err := rig.Isolate(tempDir); err != nil {
		return err
	}

	h := &harness{dataDir: *dataFlag, tempDir: tempDir, binary: *binaryFlag, stepWithModels: *everyFlag}
	if *gateFlag {
		h.step = gateStep
		h.stepWithModels = gateStepWithModels
		return runGate(h, chosen)
	}
	return printFigures(h, chosen)
}

// chooseEvaluations returns the evaluations with these names, or all of them for none.
func chooseEvaluations(names []string) ([]evaluation, error) {
	if len(names) == 0 {
		return evaluations, nil
	}
	var known []string
	for _, e := range evaluations {
		known = append(known, e.name)
	}
	var chosen []evaluation
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no evaluation %q; choose from %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, evaluations[i])
	}
	return chosen, nil
}

func printFigures(h *harness, chosen []evaluation) error {
	printRow("Evaluation", "Figure", "Result", "Detail")
	fmt.Println("|---|---|---|---|")
	for _, e := range chosen {
		figures, err := e.measure(h)
		if err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
		for _, f := range figures {
			detail := f.detail
			if *verboseFlag {
				detail = strings.TrimSpace(detail + " " + f.listWrong())
			}
			printRow(e.name, f.name, f.String(), detail)
		}
	}
	return nil
}

// printRow prints a row of a Markdown table.
func printRow(cells ...string) {
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}
