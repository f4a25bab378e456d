package selector

import (
	"slices"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// HTML returns the tree of what a Set keeps of a page, and the selectors in select that match nothing.
// It takes the page's tree apart.
func (s *Set) HTML(root *html.Node) (kept *html.Node, unmatched []string, err error) {
	f := htmlFinder{root: root, budget: newBudget()}
	m, err := match(s, f.find)
	if err != nil {
		return nil, nil, err
	}
	for n := range m.excluded {
		if n.Parent != nil {
			n.Parent.RemoveChild(n)
		}
	}
	if !s.Selects() {
		return root, nil, nil
	}
	page := newPage()
	for _, n := range outermost(root, m.selected) {
		page.add(n)
	}
	for _, value := range f.values {
		if m.selected[value] {
			page.add(value)
		}
	}
	return page.root, m.unmatched, nil
}

type htmlFinder struct {
	root   *html.Node
	budget *budget
	values []*html.Node // the results of XPath that are no nodes of the page, as text
}

func (f *htmlFinder) find(s selector) ([]*html.Node, error) {
	if s.css != nil {
		return f.findCSS(s.css)
	}
	if !s.isXPath {
		return nil, nil
	}
	results, err := evaluate(s.text, htmlquery.CreateXPathNavigator(f.root), f.budget)
	var nodes []*html.Node
	for _, result := range results {
		if result.node != nil {
			nodes = append(nodes, result.node.(*htmlquery.NodeNavigator).Current())
			continue
		}
		value := &html.Node{Type: html.TextNode, Data: result.value}
		f.values = append(f.values, value)
		nodes = append(nodes, value)
	}
	return nodes, err
}

func (f *htmlFinder) findCSS(group cascadia.SelectorGroup) ([]*html.Node, error) {
	var nodes []*html.Node
	for n := range f.root.Descendants() {
		if time.Now().After(f.budget.deadline) {
			return nil, errTooSlow
		}
		if n.Type == html.ElementNode && group.Match(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes, nil
}

// outermost lists the selected nodes that are in no other, in the order of the page.
func outermost(n *html.Node, selected map[*html.Node]bool) []*html.Node {
	if selected[n] && n.Parent != nil {
		return []*html.Node{n}
	}
	var nodes []*html.Node
	for child := range n.ChildNodes() {
		if selected[n] {
			nodes = append(nodes, child)
		} else {
			nodes = append(nodes, outermost(child, selected)...)
		}
	}
	return nodes
}

// page is a new page, made of the selected parts of another.
type page struct {
	root, body *html.Node
	// tables are the bodies of those that take the selected rows, by the tables that had them.
	tables map[*html.Node]*html.Node
}

func newPage() *page {
	root := &html.Node{Type: html.DocumentNode}
	body := appendElement(appendElement(root, atom.Html), atom.Body)
	return &page{root: root, body: body, tables: map[*html.Node]*html.Node{}}
}

func appendElement(parent *html.Node, tag atom.Atom) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	parent.AppendChild(n)
	return n
}

// Out of their places, these would not be read, or not as lines of their own.
var readAsPlain = []atom.Atom{atom.Td, atom.Th, atom.Title, atom.Script, atom.Option, atom.Html, atom.Body}

func (p *page) add(n *html.Node) {
	var parent *html.Node
	switch n.DataAtom {
	case atom.Tr:
		parent = p.tableFor(n)
	case atom.Tbody, atom.Thead, atom.Tfoot:
		parent = p.tableFor(n).Parent
	default:
		parent = appendElement(p.body, atom.Div)
	}
	if slices.Contains(readAsPlain, n.DataAtom) {
		n.DataAtom = atom.Div
		n.Data = atom.Div.String()
	}
	moveTo(parent, n)
}

func moveTo(parent, n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	parent.AppendChild(n)
}

var headerRow = cascadia.MustCompile("tr:has(th):not(:has(td))")

// tableFor returns the body of a table for some rows, which has the names of their columns.
func (p *page) tableFor(rows *html.Node) *html.Node {
	old := rows
	for old.DataAtom != atom.Table && old.Parent != nil {
		old = old.Parent
	}
	if p.tables[old] == nil {
		p.tables[old] = appendElement(appendElement(p.body, atom.Table), atom.Tbody)
		if header := headerRow.MatchFirst(old); header != nil && header != rows {
			moveTo(p.tables[old], header)
		}
	}
	return p.tables[old]
}
