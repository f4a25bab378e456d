package document

import (
	"regexp"
	"strings"
	"unicode"

	"krawl/internal/text/lang"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	centsText = regexp.MustCompile(`^\s*(\d\d)(\s*\p{Sc})?\s*$`)
	// wholeAmount captures the digits that end a text, and any currency sign after them, as in "19€".
	wholeAmount = regexp.MustCompile(`(\d[\d.,]*)\s*(\p{Sc})?\s*$`)
	centsWords  = lang.Set(`cent cents pence decimal decimals fraction`)
)

// joinSplitPrices mends the prices whose cents a shop sets apart, so that $19<sup>99</sup> is not read as $1999.
func joinSplitPrices(root *html.Node) {
	var before, previous *html.Node // the last two texts
	for n := range root.Descendants() {
		if !isVisibleText(n) {
			continue
		}
		if previous != nil && len(n.Data) <= maxPrice && centsText.MatchString(n.Data) {
			joinCents(before, previous, n)
		}
		before, previous = previous, n
	}
	removeWhere(root, isRepeatedPrice)
}

// joinCents moves two digits to the amount before them, if they are its cents. before may be nil.
func joinCents(before, amount, cents *html.Node) {
	text := strings.TrimRightFunc(amount.Data, unicode.IsSpace)
	tail := text[max(0, len(text)-maxPrice):]
	whole := wholeAmount.FindStringSubmatch(tail)
	if whole == nil || !areCentsOf(amount, cents) {
		return
	}
	digits := strings.TrimRight(whole[1], ".,")
	if len(digits) > 2 && strings.ContainsAny(digits[len(digits)-3:], ".,") {
		return // it has its cents
	}
	lead := text[:len(text)-len(whole[0])]
	context := lead
	if isBlank(lead) && before != nil {
		context = before.Data
	}
	parts := centsText.FindStringSubmatch(cents.Data)
	signAfter := whole[2] + parts[2]
	isSignBefore := lang.IsCurrencySign(lang.LastRune(strings.TrimSpace(context)))
	if !isSignBefore && signAfter == "" && !lang.IsCurrencySign(lang.FirstRune(strings.TrimSpace(textAfter(cents)))) {
		return
	}
	point := "."
	if strings.HasSuffix(whole[1], ",") || strings.Contains(digits, ".") ||
		!isSignBefore && !strings.Contains(digits, ",") {
		point = ","
	}
	amount.Data = lead + digits + point + parts[1] + signAfter
	cents.Data = ""
}

// areCentsOf reports whether two digits are marked as cents, or follow an amount with no space.
func areCentsOf(amount, cents *html.Node) bool {
	holder := cents.Parent
	if holder.FirstChild != holder.LastChild && holder == amount.Parent {
		return false
	}
	for word := range strings.FieldsFuncSeq(attr(holder, "class"), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if centsWords[strings.ToLower(word)] {
			return true
		}
	}
	if holder.DataAtom == atom.Sup {
		return true
	}
	isSpaced := unicode.IsSpace(lang.LastRune(amount.Data)) || unicode.IsSpace(lang.FirstRune(cents.Data))
	neighbour := holder.PrevSibling
	follows := neighbour != nil && (neighbour == amount || neighbour == amount.Parent)
	return follows && !isSpaced && !isBlock(holder.DataAtom)
}

// textAfter returns the text of the sibling that follows a text's element.
func textAfter(text *html.Node) string {
	next := text.Parent.NextSibling
	if next != nil && next.Type == html.TextNode && isBlank(next.Data) {
		next = next.NextSibling
	}
	if next == nil {
		return ""
	}
	if first := firstText(next); first != nil {
		return first.Data
	}
	return ""
}

// isRepeatedPrice matches the copy of a price that is drawn for the eye, beside one for screen readers.
func isRepeatedPrice(n *html.Node) bool {
	other := previousElement(n)
	if other == nil || attr(n, "aria-hidden") != "true" {
		return false
	}
	first := firstText(other)
	if first == nil || !isPriceText(first) {
		return false
	}
	return digitsOf(textOf(n)) == digitsOf(textOf(other))
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
