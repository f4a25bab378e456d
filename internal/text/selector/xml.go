package selector

import (
	"errors"
	"html"
	"regexp"
	"strings"

	"github.com/antchfx/xmlquery"
)

var (
	declaration = regexp.MustCompile(`^\s*<\?xml[^>]*>`)
	// elementPath matches the CSS that means something in XML: names, each inside the one before.
	elementPath = regexp.MustCompile(`^[\w-]+(\s*[ >]\s*[\w-]+)*$`)
	asXPath     = strings.NewReplacer("//>//", "/", ">//", "/", "//>", "/", ">", "/")
)

// XML is [Set.HTML] for XML in UTF-8, which it returns as text.
func (s *Set) XML(text string) (kept string, unmatched []string, err error) {
	root, err := xmlquery.Parse(strings.NewReader(declaration.ReplaceAllString(text, "")))
	if err != nil {
		return "", nil, errors.New("the XML is not well-formed, so selectors cannot be applied to it")
	}
	f := xmlFinder{root: root, budget: newBudget()}
	m, err := match(s, f.find)
	if err != nil {
		return "", nil, err
	}
	for n := range m.excluded {
		xmlquery.RemoveFromTree(n)
	}
	if !s.Selects() {
		return root.OutputXML(false), nil, nil
	}
	var out strings.Builder
	out.WriteString(`<?xml version="1.0"?><selection>`)
	for _, n := range append([]*xmlquery.Node{root}, f.values...) {
		writeSelectedXML(&out, n, m.selected)
	}
	out.WriteString("</selection>")
	return out.String(), m.unmatched, nil
}

func writeSelectedXML(out *strings.Builder, n *xmlquery.Node, selected map[*xmlquery.Node]bool) {
	switch {
	case selected[n] && n.Type == xmlquery.ElementNode:
		out.WriteString(n.OutputXML(true))
	case selected[n]:
		out.WriteString("<value>" + html.EscapeString(n.InnerText()) + "</value>")
	default:
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			writeSelectedXML(out, child, selected)
		}
	}
}

type xmlFinder struct {
	root   *xmlquery.Node
	budget *budget
	values []*xmlquery.Node
}

func (f *xmlFinder) find(s selector) ([]*xmlquery.Node, error) {
	expression := s.text
	if elementPath.MatchString(s.text) {
		expression = "//" + asXPath.Replace(strings.Join(strings.Fields(s.text), "//"))
	} else if !s.isXPath {
		return nil, nil
	}
	results, err := evaluate(expression, xmlquery.CreateXPathNavigator(f.root), f.budget)
	var nodes []*xmlquery.Node
	for _, result := range results {
		if result.node != nil {
			nodes = append(nodes, result.node.(*xmlquery.NodeNavigator).Current())
			continue
		}
		value := &xmlquery.Node{Type: xmlquery.TextNode, Data: result.value}
		f.values = append(f.values, value)
		nodes = append(nodes, value)
	}
	return nodes, err
}
