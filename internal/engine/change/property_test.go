package change_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/engine/change"
	_ "krawl/internal/testutil/seeded"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

var (
	// madeUpWord is in no word list, so it never marks a value as noise.
	madeUpWord = rapid.StringMatching(`[bkvz][aou][gkpz][aou][kpz]`)
	madeUpName = rapid.OneOf(
		rapid.SampledFrom([]string{"Anvil", "Bolt", "The Pro plan"}), // few, so that blocks often share one
		rapid.StringMatching(`[BKVZ][aou][gkpz][aou][kpz]( [A-Z][a-z]{2}x)?`),
	)
	anyWord = rapid.OneOf(madeUpWord, madeUpName, rapid.SampledFrom(strings.Fields(
		"the of and is was for with not must may only costs ships has grew rose fell open closed und nicht 每月 без")))
	anyValue = rapid.OneOf(
		rapid.StringMatching(`-?[1-9]\d{0,2}(,\d{3}){0,2}(\.\d{1,2})?`),
		rapid.StringMatching(`[$€£][1-9]\d{0,3}(\.\d\d|M| billion)?`),
		rapid.StringMatching(`[1-9]\d{0,3}(,\d\d)?( €| EUR|元|%| GB|kg| days| seats)`),
		rapid.StringMatching(`20[1-3]\d-0[1-9]-[12]\d|[12]\d (March|Sep) 20[1-3]\d`),
		rapid.StringMatching(`v?[1-9]\.\d{1,2}\.\d|[A-Z]{1,2}[1-9]\d\d`),
	)
	layout = rapid.SampledFrom([]string{
		"<p>%s</p>",
		"<p>%s.</p>",
		"<p>%s. Returns are free.</p>",
		"<ul><li>%s</ul>",
		"<h2>%s</h2>",
		"<pre>%s</pre>",
		"<table><tr><th>Plan<th>Terms<tr><td>Basic<td>%s</table>",
	})
)

// line is a block of a page: some words with a value among them.
type line struct{ layout, before, value, after string }

func (l line) String() string {
	return fmt.Sprintf(l.layout, strings.TrimSpace(l.before+" "+l.value+" "+l.after))
}

var anyLine = rapid.Custom(func(t *rapid.T) line {
	words := rapid.Map(rapid.SliceOfN(anyWord, 0, 8), func(words []string) string { return strings.Join(words, " ") })
	return line{
		layout: layout.Draw(t, "layout"),
		before: madeUpName.Draw(t, "name") + " " + words.Draw(t, "before"),
		value:  anyValue.Draw(t, "value"),
		after:  words.Draw(t, "after"),
	}
})

var anyLines = rapid.SliceOfN(anyLine, 1, 12)

func pageOf(lines []line) string {
	var page strings.Builder
	for _, l := range lines {
		page.WriteString(l.String())
	}
	return page.String()
}

// revise returns the lines with some values and words replaced, and some lines added and removed.
func revise(t *rapid.T, lines []line) (revised []line) {
	for _, l := range lines {
		switch rapid.SampledFrom([]string{"keep", "value", "word", "add", "remove"}).Draw(t, "revision") {
		case "value":
			l.value = anyValue.Draw(t, "value")
		case "word":
			l.after = anyWord.Draw(t, "word")
		case "add":
			revised = append(revised, anyLine.Draw(t, "line"))
		case "remove":
			continue
		}
		revised = append(revised, l)
	}
	if revised == nil {
		return lines[:1] // an empty page cannot be read
	}
	return revised
}

func TestShuffledBlocksAreNoChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := anyLines.Draw(t, "lines")
		for i := range lines {
			// A bare value belongs to the line before it, so there order does matter.
			lines[i].before += " of Leeds"
		}
		doc := read(t, pageOf(lines))
		shuffled := *doc
		shuffled.Blocks = rapid.Permutation(doc.Blocks).Draw(t, "blocks")
		if changes := change.Compare(doc, &shuffled, change.Options{}).Changes; len(changes) > 0 {
			t.Fatalf("%+v", changes)
		}
	})
}

func TestSwappingTheDocumentsMirrorsTheChanges(t *testing.T) {
	oldSide := func(c change.Change) string { return fmt.Sprintln(c.Old, c.OldQuote) }
	newSide := func(c change.Change) string { return fmt.Sprintln(c.New, c.NewQuote) }
	rapid.Check(t, func(t *rapid.T) {
		lines := anyLines.Draw(t, "lines")
		a, b := pageOf(lines), pageOf(revise(t, lines))
		var forward, backward []string
		for _, c := range compare(t, a, b) {
			forward = append(forward, fmt.Sprintln(oldSide(c), newSide(c)))
		}
		for _, c := range compare(t, b, a) {
			backward = append(backward, fmt.Sprintln(newSide(c), oldSide(c)))
		}
		slices.Sort(forward)
		slices.Sort(backward)
		if !slices.Equal(forward, backward) {
			t.Fatalf("%s\n%s", forward, backward)
		}
	})
}

// The lines have no word that marks a counter or a clock, whose digits are ignored by design.
func TestAChangedDigitOfAValueIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := anyLines.Draw(t, "lines")
		older := pageOf(lines)
		changed := &lines[rapid.IntRange(0, len(lines)-1).Draw(t, "line")]
		value := []byte(changed.value)
		isDigit := func(i int) bool { return '0' <= value[i] && value[i] <= '9' }
		i := rapid.IntRange(0, len(value)-1).Filter(isDigit).Draw(t, "digit")
		value[i] = '0' + (value[i]-'0'+rapid.ByteRange(1, 9).Draw(t, "by"))%10
		changed.value = string(value)

		quotesIt := func(c change.Change) bool { return strings.Contains(c.NewQuote, changed.value) }
		if changes := compare(t, older, pageOf(lines)); !slices.ContainsFunc(changes, quotesIt) {
			t.Fatalf("no change quotes %s: %+v", changed, changes)
		}
	})
}

func TestAChangedPriceHasBothAmounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := anyLine.Draw(t, "line")
		form := rapid.SampledFrom([]string{"€%d", "%d €", "EUR %d", "%d euros", "%d,00 €"}).Draw(t, "form")
		prices := rapid.SliceOfNDistinct(rapid.IntRange(1, 99_999), 2, 2, rapid.ID).Draw(t, "prices")
		var pages [2]string
		for i, price := range prices {
			l.value = fmt.Sprintf(form, price)
			pages[i] = l.String()
		}
		changes := compare(t, pages[0], pages[1])
		if len(changes) != 1 || changes[0].Unit != "EUR" ||
			*changes[0].OldNumber != float64(prices[0]) || *changes[0].NewNumber != float64(prices[1]) {
			t.Fatalf("got %+v, want %v", changes, prices)
		}
	})
}

// anyText mixes arbitrary characters with the pieces that the rules look for.
var anyText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom(strings.Split(
		"$|5|-|.|. |, | | | |May|not|n't|ago|days|©|Acme|and|1:02:03|"+
			"request id|http://|[1]|in stock|前|vor|views|'s|+|%", "|")))
	return "x " + strings.Join(rapid.SliceOfN(piece, 0, 25).Draw(t, "pieces"), "")
})

func TestAnyTextsGiveWellFormedChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyText.Draw(t, "a"), anyText.Draw(t, "b")
		older, newer := "<p>"+html.EscapeString(a+b), "<p>"+html.EscapeString(b+a)
		if changes := compare(t, older, older); len(changes) > 0 {
			t.Fatalf("a page differs from itself: %+v", changes)
		}
		changes := compare(t, older, newer) // which checks their quotes
		if diff := change.Diff(changes); diff.HasChanges != (len(changes) > 0) || diff.Summary == "" {
			t.Fatalf("%+v sums up %+v", diff, changes)
		}
	})
}

func TestAnyTextIsTheSameAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := "Acme, "+anyText.Draw(t, "a"), anyText.Draw(t, "b")
		if relation, _ := change.Contrast(a, a, nil); relation != change.Same {
			t.Fatalf("its relation to itself is %d", relation)
		}
		if !change.NewKnown([]string{b, a}, nil).Has(a) {
			t.Fatal("it is not known")
		}
		relation, changes := change.Contrast(a+b, b+a, nil)
		if (relation == change.Conflict) != (len(changes) > 0) {
			t.Fatalf("the relation is %d, with %+v", relation, changes)
		}
	})
}

// anyBlock is a piece of a page of any sort, in any region.
var anyBlock = rapid.Custom(func(t *rapid.T) string {
	content := rapid.OneOf(
		rapid.Map(anyLine, line.String),
		rapid.Map(anyText, func(text string) string { return "<p>" + html.EscapeString(text) + "</p>" }),
		rapid.StringMatching(`<p>([1-9] (views|days ago|left)|Last updated [1-9] May 2026|© 202[1-9] Acme|Today)</p>`),
		rapid.StringMatching(`<(button>Buy [a-c]</button|a href=/[a-c]>Page [a-c]</a)>`),
	).Draw(t, "content")
	box := rapid.SampledFrom([]string{
		"%s", "%s", "<nav>%s</nav>", "<aside>%s</aside>", "<div hidden>%s</div>", "<div><p>Sponsored</p>%s</div>",
	})
	return fmt.Sprintf(box.Draw(t, "box"), content)
})

// wordsOf returns the words of a document's text, with their case.
func wordsOf(doc *document.Document) map[string]bool {
	words := map[string]bool{}
	for word := range lang.Tokens(doc.Text, lang.Words) {
		words[word.Text] = true
	}
	return words
}

func TestWhateverDiffersIsToldOrSetAside(t *testing.T) {
	agreesWithAll := func(_, _ string) float64 { return 1 }
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.SliceOfN(anyBlock, 1, 10).Draw(t, "blocks")
		revised := slices.Clone(blocks)
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			i := rapid.IntRange(0, len(revised)-1).Draw(t, "at")
			end := i + rapid.IntRange(0, 1).Draw(t, "removed")
			revised = slices.Replace(revised, i, end, anyBlock.Draw(t, "block"))
		}
		const intro = "<h1>Shop</h1><p>Welcome.</p>"
		older, newer := read(t, intro+strings.Join(blocks, "")), read(t, intro+strings.Join(revised, ""))
		result := change.Compare(older, newer, change.Options{Entailment: agreesWithAll})

		var oldSides, newSides string
		for _, c := range result.Changes {
			oldSides += c.OldQuote + " " + c.Old + "\n"
			newSides += c.NewQuote + " " + c.New + "\n"
		}
		for _, entry := range result.SetAside {
			oldSides += entry.Old + "\n"
			newSides += entry.New + "\n"
		}
		check := func(own, other map[string]bool, sides string) {
			for word := range own {
				if !other[word] && !strings.Contains(sides, word) {
					t.Fatalf("%q is in one version only, and nothing says so:\n%s\n---\n%s\n%+v",
						word, older.Text, newer.Text, result)
				}
			}
		}
		check(wordsOf(older), wordsOf(newer), oldSides)
		check(wordsOf(newer), wordsOf(older), newSides)
	})
}

func TestAValueOfAnUntitledCardIsToldWhateverTheOthersHave(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SampledFrom([][]string{{"$10", "$20", "$30"}, {"In stock", "Sold out", "3 left"}}).Draw(t, "values")
		card := rapid.SampledFrom([]string{
			"<p>%s</p>", "<li>%s</li>", "<div><p>Size</p><p>%s</p><p>Add to cart</p></div>", "<h3>Tee</h3><p>%s</p>",
		}).Draw(t, "card")
		picks := rapid.SliceOfN(rapid.IntRange(0, 2), 2, 12).Draw(t, "picks")
		page := func() string {
			html := "<html><title>Shop</title>"
			for _, pick := range picks {
				html += fmt.Sprintf(card, values[pick])
			}
			return html
		}
		older := page()
		at := rapid.IntRange(0, len(picks)-1).Draw(t, "at")
		picks[at] = (picks[at] + rapid.IntRange(1, 2).Draw(t, "step")) % 3
		if len(compare(t, older, page())) == 0 {
			t.Fatalf("no change from %s to %s", older, page())
		}
	})
}
