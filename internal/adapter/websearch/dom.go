package websearch

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func remove(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

// unwrap replaces a node with its children.
func unwrap(n *html.Node) {
	for n.FirstChild != nil {
		child := n.FirstChild
		remove(child)
		n.Parent.InsertBefore(child, n)
	}
	remove(n)
}

func previousElement(n *html.Node) *html.Node {
	previous := n.PrevSibling
	for previous != nil && previous.Type != html.ElementNode {
		previous = previous.PrevSibling
	}
	return previous
}

func hasClass(n *html.Node, class string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return a.Key == "class" && slices.Contains(strings.Fields(a.Val), class)
	})
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }
