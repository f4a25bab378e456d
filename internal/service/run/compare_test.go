package run

import (
	"fmt"
	"testing"

	"krawl/internal/engine/report"
)

func TestClaimsOfSeveralResultsAreSorted(t *testing.T) {
	const (
		cheap = "The Pro plan costs $20 a month."
		dear  = "The Pro plan costs $25 a month."
		other = "Support answers within two days."
	)
	for name, c := range map[string]struct {
		claims                    [][]string
		common, unique, conflicts int
	}{
		"the same claim":           {claims: [][]string{{cheap}, {cheap}}, common: 1},
		"unrelated claims":         {claims: [][]string{{cheap}, {other}}, unique: 2},
		"another value":            {claims: [][]string{{cheap, other}, {dear, other}}, common: 1, conflicts: 1},
		"two values in one result": {claims: [][]string{{cheap, dear}, {other}}, unique: 3},
	} {
		var results []Result
		for i, texts := range c.claims {
			result := Result{ID: fmt.Sprint(i)}
			for _, text := range texts {
				result.Claims = append(result.Claims, report.Claim{Text: text})
			}
			results = append(results, result)
		}
		got := sortStatements(groupClaims(results, nil))
		if len(got.Common) != c.common || len(got.Unique) != c.unique || len(got.Conflicts) != c.conflicts {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
