package document

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// removeUnreadable removes what a browser never shows as text, and what it shows struck out.
func removeUnreadable(root *html.Node) {
	struck := struckSelectors(root)
	removeWhere(root, func(n *html.Node) bool {
		return isUnreadable(n) || n.Type == html.ElementNode && (isStruck(n) || struck.Match(n))
	})
}

func isUnreadable(n *html.Node) bool {
	if hasTag(n.Parent, atom.Iframe, atom.Noframes) {
		return true
	}
	if n.Type != html.ElementNode {
		return n.Type != html.TextNode
	}
	switch n.DataAtom {
	case atom.Template:
		return attr(n, "shadowrootmode") == ""
	case atom.Title: // an SVG picture's is its name
		return n.Namespace == ""
	case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Noembed, atom.Canvas, atom.Video, atom.Audio,
		atom.Datalist, atom.Rt, atom.Rp, atom.Annotation, atom.AnnotationXml, atom.Desc:
		return true
	case atom.A:
		return isPermalink(n)
	}
	return n.Namespace == "svg" && n.Data == "metadata"
}

// isPermalink matches the "#" or "¶" link beside a heading.
func isPermalink(link *html.Node) bool {
	only := link.FirstChild
	if only == nil || only != link.LastChild || !strings.HasPrefix(attr(link, "href"), "#") {
		return false
	}
	return strings.Trim(only.Data, "#¶§\u200b ") == ""
}

// isStruck leaves out a table's cells, since those after a missing one would move under the wrong names.
func isStruck(n *html.Node) bool {
	if hasTag(n, atom.S, atom.Strike, atom.Del) {
		return true
	}
	isStyled := strings.Contains(attr(n, "style"), "line-through") || hasClass(n, "line-through") ||
		hasClass(n, "text-decoration-line-through")
	return isStyled && !isCell(n)
}

// maxStruckRules bounds the rules that each element is matched with.
const maxStruckRules = 20

// struckSelectors returns the selectors of the page's own style rules that strike text out.
func struckSelectors(root *html.Node) cascadia.SelectorGroup {
	var selectors cascadia.SelectorGroup
	for n := range root.Descendants() {
		if n.DataAtom != atom.Style || n.FirstChild == nil || !strings.Contains(n.FirstChild.Data, "line-through") {
			continue
		}
		for rule := range strings.SplitSeq(n.FirstChild.Data, "}") {
			selector, declarations, _ := strings.Cut(rule, "{")
			if !strings.Contains(declarations, "line-through") || len(selectors) >= maxStruckRules {
				continue
			}
			group, _ := cascadia.ParseGroup(selector) // one that does not parse matches nothing
			selectors = append(selectors, group...)
		}
	}
	return selectors
}

func hasClass(n *html.Node, name string) bool {
	class := attr(n, "class")
	return strings.Contains(class, name) && slices.Contains(strings.Fields(class), name)
}

// findHidden returns the elements that a page hides, and gives no sign that a click or its loading will show.
func findHidden(root *html.Node) map[*html.Node]bool {
	hidden := map[*html.Node]bool{}
	opened := map[string]bool{} // the ids that controls refer to
	for n := range root.Descendants() {
		for _, a := range n.Attr {
			if a.Key == "aria-controls" || a.Key == "href" || strings.HasSuffix(a.Key, "target") {
				opened[strings.TrimPrefix(a.Val, "#")] = true
			}
		}
		if n.Type == html.ElementNode && isNotDisplayed(n) {
			hidden[n] = true
		}
	}
	for n := range hidden {
		if id := attr(n, "id"); id != "" && (opened[id] || streamedID.MatchString(id)) || isPanel(n) {
			delete(hidden, n)
		}
	}
	return hidden
}

// streamedID is the id under which React sends a part of a page that was not ready at first.
var streamedID = regexp.MustCompile(`^\w*S:[0-9a-f]+$`)

func isNotDisplayed(n *html.Node) bool {
	// Pages hide themselves until their scripts have run, and a table needs all its cells and rows.
	if len(n.Attr) == 0 || hasTag(n, atom.Html, atom.Body, atom.Td, atom.Th, atom.Tr, atom.Tbody) {
		return false
	}
	if value, ok := lookupAttr(n, "hidden"); ok {
		return value != "until-found"
	}
	// "hidden md:block" and "d-none d-lg-block" are shown on a wide screen.
	class := attr(n, "class")
	if hasClass(n, "hidden") && !strings.Contains(class, ":") ||
		hasClass(n, "d-none") && strings.Count(class, "d-") == 1 {
		return true
	}
	style := strings.ReplaceAll(strings.ToLower(attr(n, "style")), " ", "")
	return strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
}

// isPanel matches a tab, or a block under the button or heading that opens it.
func isPanel(n *html.Node) bool {
	if role := attr(n, "role"); role == "tabpanel" || role == "region" {
		return true
	}
	opener := previousElement(n)
	if opener == nil || !hasTag(n, atom.Div, atom.Section, atom.Dd, atom.Ul, atom.P) {
		return false
	}
	_, expands := lookupAttr(opener, "aria-expanded")
	isQuestion := strings.HasSuffix(strings.TrimSpace(lastTextOf(opener)), "?")
	return expands || isQuestion || hasTag(opener, atom.Button, atom.Dt) || hasTag(firstElement(opener), atom.Button)
}
