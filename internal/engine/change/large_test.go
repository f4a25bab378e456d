package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"krawl/internal/engine/change"
)

// manyLines is enough piers that their facts are not held in memory at once.
const manyLines = 50_000

func piers(n, price int) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf("<p>A night at Pier %d costs %d crowns.", i, price))
	}
	return lines
}

func TestLargePagesGiveTheSameChanges(t *testing.T) {
	t.Parallel()
	lines := piers(manyLines, 90)
	cards := func(spade, fork string) string { return "<p>Border spade<p>" + spade + "<p>Garden fork<p>" + fork }
	older := strings.Join(lines, "") + cards("$24", "$18") + "<p>Updated 2 days ago<p>The quay has a crane."
	lines[7] = "<p>A night at Pier 7 costs 95 crowns."
	slices.Reverse(lines)
	newer := cards("$18", "$24") + "<p>Updated 3 days ago<p>Dogs must stay on a lead." + strings.Join(lines, "")
	expect(t, older, newer,
		"Border spade = $24 → $18", "Garden fork = $18 → $24", "90 → 95",
		"+Dogs must stay on a lead.", "-The quay has a crane.")
}

func TestChangesAreCutAfterTheyAreChosen(t *testing.T) {
	t.Parallel()
	older := read(t, strings.Join(piers(manyLines, 90), ""))
	newer := read(t, strings.Join(piers(manyLines, 95), ""))
	const maxBytes = 1 << 20
	result := change.Compare(older, newer, change.Options{MaxBytes: maxBytes})
	kept, omitted := result.Changes, result.Omitted
	if len(kept)+omitted != manyLines {
		t.Errorf("%d changes are kept and %d omitted, of %d", len(kept), omitted, manyLines)
	}
	if size := change.Size(kept); size > maxBytes || size < maxBytes*9/10 {
		t.Errorf("%d bytes are kept, want nearly %d", size, maxBytes)
	}
	if i := slices.IndexFunc(kept, func(c change.Change) bool { return c.Old != "90" || c.New != "95" }); i >= 0 {
		t.Errorf("got %+v", kept[i])
	}
	isLast := func(c change.Change) bool { return strings.Contains(c.Text, "Pier 49999 ") }
	result = change.Compare(older, newer, change.Options{MaxBytes: maxBytes, Matters: isLast})
	if len(result.Changes) != 1 || result.Omitted != 0 || result.SetAsideCount != manyLines-1 {
		t.Errorf("%d changes, %d omitted and %d set aside", len(result.Changes), result.Omitted, result.SetAsideCount)
	}
}

func TestAFloodOfOneCategoryHidesNoOther(t *testing.T) {
	t.Parallel()
	older := read(t, strings.Join(piers(500, 90), "")+"<p>The crane costs $5.<p>Dogs must stay on a lead.")
	newer := read(t, strings.Join(piers(500, 95), "")+"<p>The crane costs $7.<p>The office sells ice.")
	diff := change.Diff(change.Compare(older, newer, change.Options{MaxBytes: 4 << 10}).Changes)
	last := diff.ChangedData[len(diff.ChangedData)-1]
	if len(diff.ChangedData) > 20 || last.New != "$7" || len(diff.NewFindings) != 1 || len(diff.RemovedClaims) != 1 {
		t.Errorf("kept %+v", diff)
	}
}

func TestAVeryLongQuoteIsCutAroundItsValue(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("é", 50_000)
	whole := change.Change{
		Kind:     change.Changed,
		Old:      "$5",
		New:      "$7",
		OldQuote: filler + "$5" + filler,
		NewQuote: "x" + filler + "$7",
	}
	c := whole.Detached()
	check := func(source, quote, value string) {
		if len(quote) > 8<<10 || !utf8.ValidString(quote) {
			t.Errorf("the quote for %s has %d bytes, or is cut inside a character", value, len(quote))
		}
		if !strings.Contains(source, quote) || !strings.Contains(quote, value) {
			t.Errorf("the quote for %s is not verbatim, or lacks it", value)
		}
	}
	check(whole.OldQuote, c.OldQuote, c.Old)
	check(whole.NewQuote, c.NewQuote, c.New)
}

func TestAValueThatOtherCardsHaveIsAChangeOnALargePage(t *testing.T) {
	t.Parallel()
	for _, tag := range []string{"<p>", "<li>"} {
		var cards []string
		for i := range 20_000 {
			card := fmt.Sprintf("<p>Lamp L%d<p>Price<p>$20<p>%s", i, [2]string{"In stock", "Sold out"}[i%2])
			cards = append(cards, strings.ReplaceAll(card, "<p>", tag))
		}
		older := strings.Join(cards, "")
		cards[6] = strings.Replace(cards[6], "In stock", "Sold out", 1)
		cards[9] = strings.Replace(cards[9], "Sold out", "In stock", 1)
		slices.Reverse(cards)
		expect(t, older, strings.Join(cards, ""), "Lamp L9 = Sold out → In stock", "Lamp L6 = In stock → Sold out")
	}
}
