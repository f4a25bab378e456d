package change_test

import (
	"strings"
	"testing"

	"krawl/internal/engine/change"
)

const funding = "Acme raised $40 million in its Series B round."

// knowsSynonyms stands for a model that knows of "secured" and "funding".
func knowsSynonyms(_, hypothesis string) float64 {
	if strings.Contains(hypothesis, "secured") || strings.Contains(hypothesis, "funding") {
		return 1
	}
	return 0
}

func TestKnown(t *testing.T) {
	known := change.NewKnown([]string{"Zenith opened an office in Paris.", funding}, knowsSynonyms)
	for fact, want := range map[string]bool{
		"In its Series B, Acme secured $40 million.":             true,
		"Acme has raised $40M in Series B funding.":              true,
		"According to the company, Acme raised $40 million.":     true,
		"Acme raised $40 million, its founder said.":             true,
		"Acme, the anvil maker, raised $40 million.":             true,
		"Acme, the maker of 9 anvils, raised $40 million.":       false,
		"According to the company, Acme raised $45 million.":     false,
		"In its Series B, Acme secured $45 million.":             false,
		"In its Series C, Acme secured $40 million.":             false,
		"In its Series A, Acme secured $40 million.":             false,
		"Zenith raised $40 million in its Series B round.":       false,
		"Acme has not raised $40 million in its Series B round.": false,
		"Acme may raise $40 million in its Series B round.":      false,
		"Acme spent $40 million of its Series B round.":          false,
		"Acme raised $40 million in a Series B led by Northway.": false,
		"Zenith opened a factory in Paris.":                      false,
		"":                                                       false,
	} {
		if got := known.Has(fact); got != want {
			t.Errorf("%q: got %v", fact, got)
		}
	}
}

func TestContrast(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		want   change.Relation
		values string
	}{
		{a: funding, b: "In its Series B, Acme secured $40 million.", want: change.Same},
		{
			a:      funding,
			b:      "In its Series B, Acme secured $45 million.",
			want:   change.Conflict,
			values: "$40 million → $45 million",
		},
		{a: funding, b: "Zenith raised $45 million in its Series B round.", want: change.Unrelated},
		{a: funding, b: "Acme has 40 offices.", want: change.Unrelated},
		{a: "The bridge is open.", b: "The bridge is closed.", want: change.Conflict, values: "open → closed"},
		{
			a:      "The drug is safe for children.",
			b:      "The drug is not safe for children.",
			want:   change.Conflict,
			values: "The drug is safe for children. → The drug is not safe for children.",
		},
		{
			a:      "Il museo della città chiude la domenica.",
			b:      "Il museo della città mai chiude la domenica.",
			want:   change.Conflict,
			values: "Il museo della città chiude la domenica. → Il museo della città mai chiude la domenica.",
		},
		{a: "Acme earned $5 million in 2020.", b: "Acme earned $7 million in 2021.", want: change.Unrelated},
	} {
		got, changes := change.Contrast(c.a, c.b, knowsSynonyms)
		var values []string
		for _, v := range changes {
			values = append(values, v.Old+" → "+v.New)
		}
		if got != c.want || strings.Join(values, "; ") != c.values {
			t.Errorf("%q, %q: got %v %q", c.a, c.b, got, values)
		}
	}
}
