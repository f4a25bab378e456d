package document

import (
	"slices"
	"strconv"
	"strings"

	"krawl/internal/text/lang"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// minArticle is the least text, in bytes, that is taken for a whole article.
	minArticle = 250
	// maxScoringCost bounds the sum of all nodes' depths in a page that is scored
	// as an article, since scoring walks each subtree again at every level.
	maxScoringCost = 1_000_000
)

// asideWords are words in the class of something that accompanies an article.
var asideWords = lang.Set(`caption credit credits byline dateline timestamp author meta tags gallery slideshow print
	promo subscribe signup`)

// article is the part of a page that Readability chose. Blocks still come from
// the page's own tree, which has the tables, code and lists that Readability drops.
type article struct {
	chosen map[*html.Node]int // the bytes of chosen text at or below each node
	size   int                // of all the chosen text
	stats  pageStats
	title  string
}

// keepArticle removes what is no part of the page's article, and reports whether the page is one.
func (l *layout) keepArticle(root *html.Node, meta pageMeta) bool {
	if meta.published.IsZero() && !meta.article {
		return false
	}
	type place struct{ node, parent, next *html.Node }
	var removed []place
	removeWhere(root, func(n *html.Node) bool {
		isAround := l.parts[n] != contentPart || l.hidden[n] || isPlainButton(n) || hasTag(n, atom.Select, atom.Svg)
		if isAround {
			removed = append(removed, place{node: n, parent: n.Parent, next: n.NextSibling})
		}
		return isAround
	})
	if cutToArticle(root, measurePage(root), meta) {
		return true
	}
	for _, p := range slices.Backward(removed) {
		p.parent.InsertBefore(p.node, p.next)
	}
	return false
}

func cutToArticle(root *html.Node, stats pageStats, meta pageMeta) bool {
	dated := !meta.published.IsZero()
	if scoringCost(root, 0) > maxScoringCost {
		return false
	}
	chosen := chooseArticleText(root)
	a := article{chosen: chosen, size: chosen[root], stats: stats, title: meta.title}
	// Site generators call any page an article, so one with no date must also be most of the page.
	if !dated && a.size*3 < stats[root].unlinked()*2 {
		return false
	}
	if a.size < minArticle || a.countLostFacts(root) > 1 {
		return false
	}
	a.cut(root, false)
	return true
}

func scoringCost(n *html.Node, depth int) int {
	cost := depth * (1 + len(n.Data)/100)
	for child := range n.ChildNodes() {
		cost += scoringCost(child, depth+1)
	}
	return cost
}

// chooseArticleText returns how many bytes of Readability's article each node holds.
// Readability works on a copy of the tree, so each text node is numbered in an attribute.
func chooseArticleText(root *html.Node) map[*html.Node]int {
	const numberKey = "n"
	var texts []*html.Node
	for n := range root.Descendants() {
		if isVisibleText(n) {
			n.Attr = []html.Attribute{{Key: numberKey, Val: strconv.Itoa(len(texts))}}
			texts = append(texts, n)
		}
	}
	parser := readability.NewParser()
	result, err := parser.ParseDocument(root, nil)
	if err != nil || result.Node == nil {
		return nil
	}
	chosen := map[*html.Node]int{}
	for n := range result.Node.Descendants() {
		number, err := strconv.Atoi(attr(n, numberKey))
		if err != nil || n.Type != html.TextNode {
			continue
		}
		size := visibleBytes(texts[number].Data)
		for holder := texts[number]; holder != nil; holder = holder.Parent {
			chosen[holder] += size
		}
	}
	return chosen
}

// countLostFacts counts the prices and code outside the article, which mark a
// pricing page or documentation.
func (a article) countLostFacts(n *html.Node) int {
	if hasTag(n, atom.A, atom.Table) {
		return 0
	}
	if a.chosen[n] == 0 && (n.DataAtom == atom.Pre || isPriceText(n)) {
		return 1
	}
	count := 0
	for child := range n.ChildNodes() {
		count += a.countLostFacts(child)
	}
	return count
}

// cut blanks the text below n that was not chosen. inBody says whether n's
// parent is, or lies in, the smallest element that holds the whole article.
func (a article) cut(n *html.Node, inBody bool) {
	inBody = inBody || a.isBody(n)
	amongText := inBody && a.chosen[n] > 0
	for child := n.FirstChild; child != nil; {
		next := child.NextSibling
		switch {
		case child.Type == html.TextNode:
			if a.chosen[child] == 0 && !isBlank(child.Data) {
				child.Data = " "
			}
		case a.isCodeOrTable(child):
			// Kept, whether chosen or not.
		case a.isAside(child):
			n.RemoveChild(child)
		case amongText && a.isSubheadingOrList(child):
			// Kept, whether chosen or not.
		default:
			a.cut(child, inBody)
		}
		child = next
	}
}

// isBody reports whether n is the smallest element that holds the whole article.
func (a article) isBody(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if a.chosen[child] >= a.size {
			return false
		}
	}
	return a.chosen[n] == a.size
}

func (a article) isCodeOrTable(n *html.Node) bool {
	if n.DataAtom == atom.Table {
		return a.stats[n].linked*2 < a.stats[n].total && isDataTable(n)
	}
	return n.DataAtom == atom.Pre
}

// isSubheadingOrList does not match those that are made of links.
func (a article) isSubheadingOrList(n *html.Node) bool {
	stats := a.stats[n]
	if headingLevel(n.DataAtom) > 1 {
		return stats.linked == 0
	}
	return hasTag(n, atom.Ul, atom.Ol, atom.Dl) && stats.linked*3 < stats.total
}

// isAside matches what accompanies an article's text: its headline, which the
// title repeats, its captions and its byline.
func (a article) isAside(n *html.Node) bool {
	switch {
	case a.chosen[n]*3 > a.size:
		return false
	case n.DataAtom == atom.H1:
		return strings.Contains(a.title, oneLine(textOf(n)))
	case n.DataAtom == atom.Figcaption:
		return true
	}
	return !isInSentence(n) && hasWordIn(attr(n, "class"), asideWords)
}
