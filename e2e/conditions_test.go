package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"krawl/client"
)

func TestConditionsHoldChangesBack(t *testing.T) {
	t.Parallel()
	// The first line is the baseline. For each later one, + is told and - is set aside.
	tests := []struct {
		when        client.When
		lines, want string
	}{
		{client.When{Below: new(1000.0)}, "1.299,00 €|1.099,00 €|999,99 €|1.000,00 €", "-+-"},
		{client.When{Below: new(50.0)}, "Sold out|CHF 49.90|Sold out", "+-"},
		{client.When{Above: new(10.0), Below: new(20.0)}, "$5|$15|$25", "+-"},
		{client.When{MovesPercent: new(10.0)}, "$100|$96|$92|$90|$85|$99|$95", "--+-+-"},
		{client.When{Appears: "in stock"}, "Sold out|In stock|Sold out", "+-"},
		{client.When{Disappears: "/^Sold/"}, "Sold out|In stock|Sold out", "+-"},
		{client.When{Kinds: []string{"new"}, Below: new(30.0)}, "$5|$5<p>Lid: $40|$5<p>Lid: $40<p>Cord: $9", "-+"},
	}
	s := startServer(t)
	for _, test := range tests {
		lines := strings.Split(test.lines, "|")
		page := newSite(t, productPage(lines[0]))
		l := s.createLookout(lookoutRequest{URLs: []string{page.URL}, When: &test.when})
		got := ""
		for _, line := range lines[1:] {
			page.serve(productPage(line))
			outcome, r := l.run()
			if outcome != noChanges {
				got += "+"
			} else {
				got += cmp.Or(strings.Replace(reasonsOf(r)[0], "condition", "-", 1), "?")
			}
		}
		assertEqual(t, test.lines, got, test.want)
	}
}

func TestValuesHaveEveryMoveOfAnAmount(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newSite(t, titledPage("=Kettle", "$60"))
	l := s.createLookout(lookoutRequest{URLs: []string{page.URL}, When: &client.When{Below: new(50.0)}})
	for _, price := range []string{"$55", "$55", "$49.50"} {
		page.serve(titledPage("=Kettle", price))
		l.run()
	}
	all, err := client.New(s.url, "").Values(t.Context(), l.ID)
	must(t, err)
	assertEqual(t, "series", len(all), 1)
	var numbers []float64
	for _, point := range all[0].Points {
		numbers = append(numbers, point.Number)
	}
	assertEqual(t, "the series", fmt.Sprint(all[0].Subject, " ", all[0].URL, numbers), "=Kettle "+page.URL+"[60 55 49.5]")
	assertContains(t, s.cliOutput("lookouts", "values", l.ID, "--server", s.url), "\n'=Kettle,", ",49.5\n")
}
