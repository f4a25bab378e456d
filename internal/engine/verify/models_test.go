//go:build models

package verify_test

import (
	"strings"
	"testing"

	"krawl/internal/engine/verify"
	"krawl/internal/testutil/realmodels"
)

func TestClaimsWithTheRealModel(t *testing.T) {
	models := realmodels.Provider(t)
	for _, name := range []string{"claims.txt", "claims_policies.txt", "claims_unseen.txt"} {
		total := map[string]int{}
		passed := map[string]int{}
		for _, lines := range readBlocks(t, name) {
			for _, line := range lines[1:] {
				mark, claim, _ := strings.Cut(line, " ")
				label, isKnownMistake := strings.CutSuffix(mark, "!")
				got := supports(t, models, lines[0], claim)
				if got != (label == "+") && !isKnownMistake {
					t.Errorf("%s\nwrong: %s", lines[0], line)
				}
				total[label]++
				if got {
					passed[label]++
				}
			}
		}
		t.Logf("%s: %d of %d true claims pass, and %d of %d false", name, passed["+"], total["+"], passed["-"], total["-"])
	}
}

func TestPairsWithTheRealModel(t *testing.T) {
	models := realmodels.Provider(t)
	total := map[string]int{}
	right := map[string]int{}
	for _, lines := range readBlocks(t, "pairs.txt") {
		mark, question, _ := strings.Cut(lines[0], ": ")
		label, isKnownMistake := strings.CutSuffix(mark, "!")
		got := verify.NewChecker(models, budget).Compare(t.Context(), question, parseQuote(lines[1]), parseQuote(lines[2]))
		total[label]++
		if got == relations[label] {
			right[label]++
		} else if !isKnownMistake {
			t.Errorf("got relation %d for:\n%s", got, strings.Join(lines, "\n"))
		}
	}
	t.Logf("right: %v of %v", right, total)
}
