//go:build models

package e2e

import (
	"strings"
	"testing"

	"krawl/internal/testutil/realmodels"
)

func TestRelevantChangesAreKnownByMeaning(t *testing.T) {
	flags, err := realmodels.Flags()
	must(t, err)
	s := startServer(t, flags...)
	careers := func(jobs string) string {
		return "<title>Lumen</title><h1>Lumen</h1><h2>Open positions</h2><ul><li>Cook" + jobs + "</ul>"
	}
	soldOut := productPage("$59.00", "Sold out")
	tests := []struct{ query, before, after, want string }{
		{query: "What is the price?", before: soldOut, after: productPage("$49.00", "Sold out"), want: "$59.00→$49.00"},
		{query: "What is the price?", before: soldOut, after: productPage("$59.00", "Sold out", "Our office dog is Rex.")},
		{
			query:  "Tell me when it is back in stock",
			before: soldOut,
			after:  productPage("$59.00", "In stock"),
			want:   "Sold out→In stock",
		},
		{query: "Are there new jobs?", before: careers(""), after: careers("<li>Night clerk"), want: "+Night clerk"},
	}
	for _, test := range tests {
		page := newSite(t, test.before)
		l := s.createLookout(lookoutRequest{Query: test.query, URLs: []string{page.URL}, Watch: "relevant"})
		assertList(t, "warnings", l.current().Warnings)
		page.serve(test.after)
		l.runExpecting(test.want)
	}

	page := newSite(t, productPage("It is made of oak."))
	l := s.createLookout(lookoutRequest{Query: "When does the ferry leave?", URLs: []string{page.URL}, Watch: "relevant"})
	assertContains(t, strings.Join(l.current().Warnings, " "), "nothing on it is watched")
	page.serve(productPage("It is made of pine."))
	assertList(t, "reasons", reasonsOf(l.runExpecting(noChanges)), "irrelevant")
}
