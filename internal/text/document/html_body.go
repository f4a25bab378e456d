package document

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// minLongText is the least prose, in bytes, of a page that is one long text, as terms or an article are.
const minLongText = 4000

// labelAroundBody makes margins of all that surrounds a page's long text, and reports whether it has one.
func (l *layout) labelAroundBody(root *html.Node) bool {
	prose := map[*html.Node]int{}
	total := l.measureContent(root, prose)
	if total < minLongText {
		return false
	}
	for n := root; !isMain(n) && n.DataAtom != atom.Article; {
		var body *html.Node
		for child := range n.ChildNodes() {
			if prose[child]*10 >= total*9 && !hasTag(child, atom.P, atom.Ul, atom.Ol, atom.Table, atom.Pre) {
				body = child
			}
		}
		if body == nil {
			break
		}
		for child := range n.ChildNodes() {
			if child != body {
				l.labelOutside(child)
			}
		}
		n = body
	}
	return true
}

// labelOutside labels an element beside a long text. Its menus are the site's, whatever else they hold.
func (l *layout) labelOutside(n *html.Node) {
	switch {
	case l.parts[n] != contentPart:
	case hasTag(n, atom.Header, atom.Footer):
		l.parts[n] = barPart
	case hasTag(n, atom.Div, atom.Section) && !l.stats[n].landmark:
		l.parts[n] = marginPart
	default:
		return
	}
	for d := range n.Descendants() {
		if l.parts[d] == menuPart && l.stats[d].links > 1 {
			l.parts[d] = largeMenuPart
		}
	}
}

// measureContent returns the bytes of prose below n that are in no other part, and records them for each element.
func (l *layout) measureContent(n *html.Node, prose map[*html.Node]int) (size int) {
	if n.Type == html.TextNode {
		return visibleBytes(n.Data)
	}
	if l.parts[n] != contentPart || isHyperlink(n) {
		return 0
	}
	for child := range n.ChildNodes() {
		size += l.measureContent(child, prose)
	}
	if size >= minLongText*9/10 {
		prose[n] = size
	}
	return size
}
