//go:build models

package change_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"krawl/internal/engine/change"
	"krawl/internal/engine/verify"
	"krawl/internal/testutil/realmodels"
)

func TestTheRealModelTellsMeaningFromWording(t *testing.T) {
	models, err := realmodels.NewProvider()
	if err != nil {
		t.Fatal(err)
	}
	defer models.Close()
	pairs, err := os.ReadFile("testdata/pairs.txt")
	if err != nil {
		t.Fatal(err)
	}
	options := change.Options{Entailment: verify.NewChecker(models, math.MaxInt).EntailmentIn(t.Context())}
	total, told := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(pairs)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		pair := strings.Split(line, " | ")
		total[pair[0]]++
		if strings.HasPrefix(reasons(t, "<p>"+pair[1], "<p>"+pair[2], options), "told") {
			told[pair[0]]++
		}
	}
	t.Logf("told %v of %v", told, total)
	if told["meaning"]*100 < total["meaning"]*96 || told["wording"]*10 > total["wording"] {
		t.Error("too few changes of meaning are told, or too many rewordings")
	}
}

func TestAConditionThatMovesInALongSentenceIsTold(t *testing.T) {
	const start = "<p>The tenant allows the landlord and the landlord's agents to enter the flat in order to read " +
		"the meters, to inspect the pipes and the wiring, and to show the rooms to people who may wish to rent them, "
	older := start + "only if the tenant has given notice and has not objected in writing."
	newer := start + "if the tenant has not objected in writing, and only if the tenant has given notice."
	alwaysSame := func(string, string) float64 { return 1 }
	if got := reasons(t, older, newer, change.Options{Entailment: alwaysSame}); !strings.HasPrefix(got, "told") {
		t.Errorf("got %s", got)
	}
}
