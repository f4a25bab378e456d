package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"krawl/internal/change"
)

// piers are so many lines that their facts are not held at once.
func piers(n, price int) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf("<p>A night at Pier %d costs %d crowns.", i, price))
	}
	return lines
}

func TestLargePagesGiveTheSameChanges(t *testing.T) {
	t.Parallel()
	lines := piers(50_000, 90)
	cards := func(spade, fork string) string { return "<p>Border spade<p>" + spade + "<p>Garden fork<p>" + fork }
	older := strings.Join(lines, "") + cards("$24", "$18") + "<p>Updated 2 days ago<p>The quay has a crane."
	lines[7] = "<p>A night at Pier 7 costs 95 crowns."
	slices.Reverse(lines)
	newer := cards("$18", "$24") + "<p>Updated 3 days ago<p>Dogs must stay on a lead." + strings.Join(lines, "")
	expect(t, older, newer, "Border spade = $24 → $18", "Garden fork = $18 → $24", "90 → 95", "+Dogs must stay on a lead.", "-The quay has a crane.")
}

func TestChangesAreCutAfterTheyAreChosen(t *testing.T) {
	t.Parallel()
	older, newer := read(t, strings.Join(piers(50_000, 90), "")), read(t, strings.Join(piers(50_000, 95), ""))
	all := change.Compare(older, newer)
	if summary := change.Diff(all).Summary; len(all) != change.Most || !strings.Contains(summary, "first 20,000") ||
		slices.ContainsFunc(all, func(c change.Change) bool { return c.Old != "90" || c.New != "95" }) {
		t.Errorf("%d changes: %s", len(all), summary)
	}
	last := change.CompareWhere(older, newer, func(c change.Change) bool { return strings.Contains(c.Text, "Pier 49999 ") })
	if len(last) != 1 {
		t.Errorf("the last line has %d changes", len(last))
	}
}

func TestAValueThatOtherCardsHaveIsAChangeOnALargePage(t *testing.T) {
	t.Parallel()
	for _, tag := range []string{"<p>", "<li>"} {
		var cards []string
		for i := range 20_000 {
			cards = append(cards, strings.ReplaceAll(fmt.Sprintf("<p>Lamp L%d<p>Price<p>$20<p>%s", i, [2]string{"In stock", "Sold out"}[i%2]), "<p>", tag))
		}
		older := strings.Join(cards, "")
		cards[6], cards[9] = strings.Replace(cards[6], "In stock", "Sold out", 1), strings.Replace(cards[9], "Sold out", "In stock", 1)
		slices.Reverse(cards)
		expect(t, older, strings.Join(cards, ""), "Lamp L9 = Sold out → In stock", "Lamp L6 = In stock → Sold out")
	}
}
