package document

import (
	"strconv"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// minArticle is the least text, in bytes, that is believed to be a whole article.
	minArticle = 400
	// maxScoring bounds the sum of all nodes' depths in a page that is scored
	// as an article, since scoring walks each subtree again at every level.
	maxScoring = 1_000_000
)

// keepMain cuts a page that is free of furniture down to its main content. Only
// an article is cut hard: elsewhere, short sections and lists are the content.
func keepMain(root *html.Node, meta pageMeta) {
	weights := weigh(root)
	if (meta.article || !meta.published.IsZero()) && scoringCost(root, 0) <= maxScoring && keepArticle(root, weights, meta) {
		return
	}
	prose := weights[root].text - weights[root].linked
	if main := mainOf(root); main != nil && (weights[main].text-weights[main].linked)*3 > prose {
		main.Parent.RemoveChild(main)
		removeWhere(root, func(*html.Node) bool { return true })
		root.AppendChild(main)
		return
	}
	// With no <main> to say where the content is, runs of links are taken for menus.
	if prose*4 > weights[root].text {
		removeWhere(root, func(n *html.Node) bool { return isLinkRun(n, weights[n]) })
	}
}

// mainOf returns the smallest element that holds every <main>, if there is any.
func mainOf(root *html.Node) (main *html.Node) {
	for child := range root.ChildNodes() {
		found := child
		if !isMain(child) {
			found = mainOf(child)
		}
		if found != nil && main != nil {
			return root
		}
		if found != nil {
			main = found
		}
	}
	return main
}

func isLinkRun(n *html.Node, w weight) bool {
	if tag := n.DataAtom; tag != atom.Ul && tag != atom.Div || w.landmark || w.linked*10 < w.text*9 {
		return false
	}
	links := 0
	for d := range n.Descendants() {
		if d.DataAtom == atom.A {
			if links++; links == 3 {
				return n.Parent.DataAtom != atom.Td && n.Parent.DataAtom != atom.Li
			}
		}
	}
	return false
}

func scoringCost(n *html.Node, depth int) int {
	cost := depth * (1 + len(n.Data)/100)
	for child := range n.ChildNodes() {
		cost += scoringCost(child, depth+1)
	}
	return cost
}

// keepArticle removes the text that is no part of the page's article, and
// reports whether it found one. Readability only chooses; the blocks still come
// from the page's own tree, with the tables, code and lists that it would drop.
func keepArticle(root *html.Node, weights map[*html.Node]weight, meta pageMeta) bool {
	chosen := articleText(root)
	held := map[*html.Node]int{}
	var count func(*html.Node) int
	count = func(n *html.Node) (ink int) {
		if chosen[n] {
			return inkOf(n.Data)
		}
		for child := range n.ChildNodes() {
			ink += count(child)
		}
		if ink > 0 {
			held[n] = ink
		}
		return ink
	}
	total := count(root)
	if total < minArticle {
		return false
	}
	var walk func(n *html.Node, inside bool)
	walk = func(n *html.Node, inside bool) {
		inside = !holdsAll(n, held, total) && (inside || held[n] == total)
		for child := n.FirstChild; child != nil; {
			next, w := child.NextSibling, weights[child]
			switch tag := child.DataAtom; {
			case child.Type == html.TextNode:
				if !chosen[child] && inkOf(child.Data) > 0 {
					child.Data = " "
				}
			case tag == atom.Figcaption:
				n.RemoveChild(child)
			case tag == atom.Pre, tag == atom.Table && w.linked*2 < w.text && isDataTable(child):
			case inside && headingLevel(tag) > 1 && w.linked == 0 && held[n] > 0:
			case inside && (tag == atom.Ul || tag == atom.Ol || tag == atom.Dl) && w.linked*3 < w.text && held[n] > 0:
			default:
				walk(child, inside)
			}
			child = next
		}
	}
	walk(root, false)
	return true
}

// holdsAll reports whether one child of n holds the whole article.
func holdsAll(n *html.Node, held map[*html.Node]int, total int) bool {
	for child := range n.ChildNodes() {
		if held[child] == total {
			return true
		}
	}
	return false
}

// articleText returns the text nodes that Readability takes for the article.
// It works on copies, which carry their originals' numbers as an attribute.
func articleText(root *html.Node) map[*html.Node]bool {
	const key = "n"
	var texts []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			n.Attr = []html.Attribute{{Key: key, Val: strconv.Itoa(len(texts))}}
			texts = append(texts, n)
		}
	}
	parser := readability.NewParser()
	article, err := parser.ParseDocument(root, nil)
	if err != nil || article.Node == nil {
		return nil
	}
	chosen := map[*html.Node]bool{}
	for n := range article.Node.Descendants() {
		if i, err := strconv.Atoi(attr(n, key)); err == nil && n.Type == html.TextNode {
			chosen[texts[i]] = true
		}
	}
	return chosen
}
