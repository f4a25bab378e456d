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
