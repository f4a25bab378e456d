package document

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"krawl/internal/text/lang"
)

func attr(n *html.Node, key string) string {
	value, _ := lookupAttr(n, key)
	return value
}

func lookupAttr(n *html.Node, key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

// hasTag reports whether n is an element with one of the tags.
func hasTag(n *html.Node, tags ...atom.Atom) bool {
	return n != nil && slices.Contains(tags, n.DataAtom)
}

// firstElement returns the first child of n that is an element, or nil.
func firstElement(n *html.Node) *html.Node {
	if child := n.FirstChild; child == nil || child.Type == html.ElementNode {
		return child
	}
	return nextElement(n.FirstChild)
}

// nextElement returns the next sibling of n that is an element, or nil.
func nextElement(n *html.Node) *html.Node {
	n = n.NextSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}

// previousElement returns the element before n, or nil if there is none or text stands between them.
func previousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	if n != nil && n.Type == html.TextNode && isBlank(n.Data) {
		n = n.PrevSibling
	}
	if n == nil || n.Type != html.ElementNode {
		return nil
	}
	return n
}

// firstText returns the first text node at or below n that is not blank, or nil.
func firstText(n *html.Node) *html.Node {
	if isVisibleText(n) {
		return n
	}
	for d := range n.Descendants() {
		if isVisibleText(d) {
			return d
		}
	}
	return nil
}

// lastTextOf returns the text of the last node below n.
func lastTextOf(n *html.Node) string {
	for n.LastChild != nil {
		n = n.LastChild
	}
	return n.Data
}

// isInSentence reports whether n is an inline element with text beside it.
func isInSentence(n *html.Node) bool {
	return !isBlock(n.DataAtom) && (isVisibleText(n.PrevSibling) || isVisibleText(n.NextSibling))
}

// isVisibleText reports whether n is a text node that is not blank.
func isVisibleText(n *html.Node) bool { return n != nil && n.Type == html.TextNode && !isBlank(n.Data) }

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || attr(n, "role") == "main" }

// removeWhere detaches the nodes below n that match, outermost first.
func removeWhere(n *html.Node, match func(*html.Node) bool) {
	for child := n.FirstChild; child != nil; {
		next := child.NextSibling
		if match(child) {
			n.RemoveChild(child)
		} else {
			removeWhere(child, match)
		}
		child = next
	}
}

func removeChildren(n *html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
}

// headingLevel returns 1 to 6 for a heading, and 0 for any other tag.
func headingLevel(tag atom.Atom) int {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(tag.String()[1] - '0')
	}
	return 0
}

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu,
		atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td,
		atom.Textarea, atom.Th, atom.Tr, atom.Ul:
		return true
	}
	return headingLevel(tag) > 0
}

// hasStructure reports whether n holds a heading, a table, code or a definition list.
func hasStructure(n *html.Node) bool {
	for d := range n.Descendants() {
		if hasTag(d, atom.Table, atom.Pre, atom.Dl) || headingLevel(d.DataAtom) > 0 {
			return true
		}
	}
	return false
}

// textOf returns the text below n, with a line break wherever a browser starts a line.
func textOf(n *html.Node) string {
	var text strings.Builder
	writeText(&text, n)
	return text.String()
}

func writeText(text *strings.Builder, n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.DataAtom == atom.Br:
			text.WriteByte('\n')
		case isBlock(child.DataAtom):
			endLine(text)
			writeText(text, child)
			endLine(text)
		default:
			text.WriteString(exponentMark(child, text.String()))
			writeText(text, child)
		}
	}
}

func endLine(text *strings.Builder) {
	if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
		text.WriteByte('\n')
	}
}

// exponentMark returns "^" if n is an exponent after the text before, so that 10<sup>6</sup> does not read as 106.
func exponentMark(n *html.Node, before string) string {
	if n.DataAtom != atom.Sup {
		return ""
	}
	if first := firstText(n); first != nil && isExponent(before, first.Data) {
		return "^"
	}
	return ""
}

// isExponent reports whether a raised text is a number that follows a digit.
func isExponent(before, raised string) bool {
	first := lang.FirstRune(raised)
	return unicode.IsDigit(lang.LastRune(before)) && (unicode.IsDigit(first) || first == '-' || first == '−')
}

// textStats measures the text of an element, in visible bytes.
type textStats struct {
	total    int
	linked   int // the part of total that is in links
	links    int
	landmark bool // the element is or holds the page's <main> or an <h1>
}

func (s textStats) unlinked() int { return s.total - s.linked }

// pageStats holds the textStats of each element of a page.
type pageStats map[*html.Node]textStats

func measurePage(root *html.Node) pageStats {
	stats := pageStats{}
	stats.measure(root)
	return stats
}

func (p pageStats) measure(n *html.Node) textStats {
	if n.Type == html.TextNode {
		return textStats{total: visibleBytes(n.Data)}
	}
	sum := textStats{landmark: n.DataAtom == atom.H1 || isMain(n)}
	for child := range n.ChildNodes() {
		inner := p.measure(child)
		sum.total += inner.total
		sum.linked += inner.linked
		sum.links += inner.links
		sum.landmark = sum.landmark || inner.landmark
	}
	if n.DataAtom == atom.A && attr(n, "href") != "" {
		sum.linked = sum.total
		sum.links = 1
	}
	p[n] = sum
	return sum
}
