// Command eval builds krawl, scores it on public data, and prints the table of
// docs/quality.md.
//
//	go run ./eval DATA_FOLDER [name ...]
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// evaluation is one measure of quality. It prints rows of a Markdown table.
type evaluation struct {
	name string
	run  func(*eval) error
}

var evaluations = []evaluation{
	{"recall", recall},
	{"unanswerable", unanswerable},
	{"extraction", extraction},
	{"support", supportCheck},
	{"pages", changedPages},
	{"edits", changedSentences},
	{"cells", changedCells},
}

// eval is what the evaluations share.
type eval struct {
	data   string // the data folder
	dir    string // removed at the end
	binary string // built on first use
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) (err error) {
	var known []string
	for _, e := range evaluations {
		known = append(known, e.name)
	}
	if len(args) == 0 {
		return errors.New("usage: go run ./eval DATA_FOLDER [" + strings.Join(known, " ") + "]")
	}
	e, names := &eval{data: args[0]}, args[1:]
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no evaluation %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	if _, err := os.Stat(e.data); err != nil {
		return fmt.Errorf("the data folder cannot be read; docs/quality.md says what it holds: %w", err)
	}
	if e.dir, err = os.MkdirTemp("", "krawl-eval"); err != nil {
		return err
	}
	defer os.RemoveAll(e.dir)
	fmt.Println("| Evaluation | Result |\n|---|---|")
	for _, evaluation := range evaluations {
		if len(names) > 0 && !slices.Contains(names, evaluation.name) {
			continue
		}
		if err := evaluation.run(e); err != nil {
			return fmt.Errorf("%s: %w", evaluation.name, err)
		}
	}
	return nil
}

func row(what, format string, args ...any) {
	fmt.Printf("| %s | %s |\n", what, fmt.Sprintf(format, args...))
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
