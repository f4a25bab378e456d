package document

import (
	"strings"
	"testing"

	"krawl/internal/text/selector"
)

func leavesOf(parts []Part) (leaves []Part) {
	for _, part := range parts {
		if len(part.Items) == 0 {
			leaves = append(leaves, part)
		}
		leaves = append(leaves, leavesOf(part.Items)...)
	}
	return leaves
}

func selectedText(t *testing.T, page, selectorText string) string {
	t.Helper()
	set, err := selector.Compile([]string{selectorText}, nil)
	if err != nil {
		t.Fatalf("%s: %v", selectorText, err)
	}
	doc, err := Read([]byte(page), Hint{Whole: true, Selectors: set})
	if err != nil {
		t.Fatalf("%s: %v", selectorText, err)
	}
	return doc.Text
}

func TestEachPartsSelectorPicksItAlone(t *testing.T) {
	for page, wanted := range map[string]int{
		`<html><title>T</title><nav><a href="/">w1</a></nav><script>w0</script><p hidden>w0</p>
			<div id="a1"><p class="x">w2</p><p class="x y">w3</p><div><p>w4 <b>bold</b></p><p id="z">w5</p></div></div>
			<x-card><h2>w6</h2><ul><li>w7<li>w8</ul></x-card><table><tr><td>Tea<td>w9<tr><td>Tea pot<td>wA</table>`: 10,
		`{"a": {"it's": "w1", "b c": ["w2", {"d\\": "w3"}]}, "": "w4"}`: 4,
	} {
		leaves := leavesOf(PartsOf([]byte(page), Hint{}).Items)
		if len(leaves) != wanted {
			t.Errorf("got %+v, want %d parts", leaves, wanted)
		}
		for _, leaf := range leaves {
			at := strings.Index(leaf.Text, "w")
			if got := selectedText(
				t,
				page,
				leaf.Selector,
			); !strings.Contains(got, leaf.Text[at:at+2]) ||
				strings.Count(got, "w") != 1 {
				t.Errorf("%s picks %q, want %q", leaf.Selector, got, leaf.Text)
			}
		}
	}
}

func TestACardIsPickedByItsNameWhereverItMoves(t *testing.T) {
	const kettle = `<li class="item"><h3>Kettle</h3><p>$40</p></li>`
	const toaster = `<li class="item"><h3>Toaster</h3><p>$25</p></li>`
	price := leavesOf(PartsOf([]byte("<html><ul>"+kettle+toaster), Hint{}).Items)[1]
	if got := selectedText(t, "<html><ul>"+toaster+kettle, price.Selector); strings.TrimSpace(got) != "$40" {
		t.Errorf("%s picks %q", price.Selector, got)
	}
}

func TestPartsOfALongPageAreCut(t *testing.T) {
	parts := PartsOf([]byte("<html>"+strings.Repeat("<p>A line.", 20_000)), Hint{})
	if len(parts.Items) != maxListedParts || !parts.IsCut {
		t.Errorf("got %d parts", len(parts.Items))
	}
}
