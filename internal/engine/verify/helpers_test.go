package verify_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/verify"
	_ "krawl/internal/testutil/seeded"
)

// budget is more than any test needs.
const budget = 10_000

// fixedEntailer is a Provider whose only model gives one verdict on every pair.
type fixedEntailer struct {
	infer.Off
	verdict  infer.Verdict
	loadErr  error
	judgeErr error

	loads int
	pairs []infer.Pair
}

func (e *fixedEntailer) Entailer(context.Context) (infer.Entailer, error) {
	e.loads++
	return e, e.loadErr
}

func (e *fixedEntailer) Judge(_ context.Context, pairs []infer.Pair) ([]infer.Verdict, error) {
	e.pairs = append(e.pairs, pairs...)
	var verdicts []infer.Verdict
	for range pairs {
		verdicts = append(verdicts, e.verdict)
	}
	return verdicts, e.judgeErr
}

// credulous returns a model that is sure of every claim.
func credulous() *fixedEntailer { return &fixedEntailer{verdict: infer.Verdict{Entailment: 1}} }

// parseQuote reads "text" or "title > heading | text".
func parseQuote(line string) verify.Quote {
	if context, text, ok := strings.Cut(line, " | "); ok {
		return verify.Quote{Context: strings.Split(context, " > "), Text: text}
	}
	return verify.Quote{Text: line}
}

func supports(t *testing.T, models infer.Provider, quote, claim string) bool {
	return verify.NewChecker(models, budget).Supports(t.Context(), []verify.Quote{parseQuote(quote)}, claim)
}

// splitBlocks returns the lines of each paragraph that is not a comment.
func splitBlocks(text string) [][]string {
	var blocks [][]string
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		if !strings.HasPrefix(block, "#") {
			blocks = append(blocks, strings.Split(block, "\n"))
		}
	}
	return blocks
}

func readBlocks(t *testing.T, name string) [][]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return splitBlocks(string(text))
}

var relations = map[string]verify.Relation{
	"unrelated": verify.Unrelated, "same": verify.Same, "contradictory": verify.Contradictory,
}
