package document

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/selector"
)

// lineTags make a line of their own. An element with none of them inside is one part.
var lineTags = []atom.Atom{
	atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Caption, atom.Dd, atom.Details, atom.Div, atom.Dl,
	atom.Dt, atom.Fieldset, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
	atom.Header, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table,
	atom.Tr, atom.Ul,
}

var groupNames = map[atom.Atom]string{
	atom.Header: "Header", atom.Footer: "Footer", atom.Nav: "Menu", atom.Aside: "Sidebar", atom.Main: "Main content",
	atom.Table: "Table", atom.Tbody: "Rows", atom.Ul: "List", atom.Ol: "List", atom.Dl: "List", atom.Form: "Form",
}

var (
	// lastingName leaves out the ids and classes that a site's build generates, which tend to have digits.
	lastingName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*$`)
	plainTag    = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	// lastingLabel is a name such as a product's, which CSS can quote as it is.
	lastingLabel = regexp.MustCompile(`^\pL[\pL &'’.-]+$`)
)

const (
	maxLabelBytes = 80
	// maxLabelledSiblings bounds the work of showing that no sibling has a label too.
	maxLabelledSiblings = 200
)

type partFinder struct {
	partBudget
	// matches counts the elements that each of selectorsOf picks.
	matches   map[string]int
	hasLines  map[*html.Node]bool
	positions map[*html.Node]int
	// rawTexts are the elements' texts as :contains sees them.
	rawTexts map[*html.Node]string
}

func htmlParts(root *html.Node) Parts {
	f := &partFinder{
		matches:   map[string]int{},
		hasLines:  map[*html.Node]bool{},
		positions: map[*html.Node]int{},
		rawTexts:  map[*html.Node]string{},
	}
	f.survey(root)
	items := f.childParts(root, "")
	for len(items) == 1 && len(items[0].Items) > 0 { // to choose the whole page is to choose nothing
		items = items[0].Items
	}
	return Parts{Items: flattenBelow(items, maxPartDepth), IsCut: f.isCut}
}

func (f *partFinder) survey(parent *html.Node) {
	counts := map[string]int{}
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode {
			continue
		}
		counts[n.Data]++
		f.positions[n] = counts[n.Data]
		for _, name := range selectorsOf(n) {
			f.matches[name]++
		}
		f.survey(n)
		f.hasLines[parent] = f.hasLines[parent] || f.hasLines[n] || slices.Contains(lineTags, n.DataAtom)
	}
}

// selectorsOf returns the selectors that describe an element without its place, the most lasting first.
func selectorsOf(n *html.Node) (names []string) {
	if id := attr(n, "id"); lastingName.MatchString(id) {
		names = append(names, "#"+id)
	}
	for _, key := range []string{"itemprop", "data-testid"} {
		if value := attr(n, key); lastingName.MatchString(value) {
			names = append(names, fmt.Sprintf("[%s=%s]", key, value))
		}
	}
	if !plainTag.MatchString(n.Data) {
		return names
	}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		if lastingName.MatchString(class) {
			names = append(names, n.Data+"."+class)
		}
	}
	return append(names, n.Data)
}

func (f *partFinder) childParts(parent *html.Node, path string) (parts []Part) {
	for n := range parent.ChildNodes() {
		if f.isCut || n.Type != html.ElementNode || !isOnPage(n) || !plainTag.MatchString(n.Data) {
			continue
		}
		part := Part{Selector: f.selectorOf(n, path)}
		if len(part.Selector) > selector.MaxBytes {
			continue
		}
		if f.hasLines[n] {
			part.Items = f.childParts(n, part.Selector)
		}
		switch {
		case len(part.Items) == 1 && !hasOwnText(n):
			parts = append(parts, part.Items[0])
		case len(part.Items) > 0:
			part.Text = groupName(n, part.Items)
			parts = append(parts, part)
		default:
			part.Text = textutil.Short(textutil.Flat(shownText(n)), maxPartChars)
			part.IsHeading = len(n.Data) == 2 && n.Data[0] == 'h'
			if part.Text != "" && f.take() {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

func isOnPage(n *html.Node) bool {
	return n.DataAtom != atom.Head && !isUnreadable(n) && !isNotDisplayed(n)
}

func hasOwnText(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && strings.TrimSpace(child.Data) != "" {
			return true
		}
	}
	return false
}

func shownText(n *html.Node) string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		} else if child.Type == html.ElementNode && isOnPage(child) {
			if child.DataAtom == atom.Td || child.DataAtom == atom.Th || child.DataAtom == atom.Br {
				text.WriteString(" · ")
			}
			text.WriteString(shownText(child))
		}
	}
	return strings.TrimPrefix(strings.TrimLeft(text.String(), "\n\t"), " · ")
}

func groupName(n *html.Node, items []Part) string {
	if items[0].IsHeading {
		return "All of “" + textutil.Short(items[0].Text, 60) + "”"
	}
	return cmp.Or(groupNames[n.DataAtom], "Group")
}

// selectorOf prefers what survives a reshuffle: a name that only this element has, and then its label.
func (f *partFinder) selectorOf(n *html.Node, parentPath string) string {
	for _, name := range selectorsOf(n) {
		if f.matches[name] == 1 {
			return name
		}
	}
	path := n.Data
	if parentPath != "" {
		path = parentPath + " > " + n.Data
	}
	var siblings []*html.Node
	for other := range n.Parent.ChildNodes() {
		if other != n && other.Type == html.ElementNode && other.Data == n.Data {
			siblings = append(siblings, other)
		}
		if len(siblings) > maxLabelledSiblings {
			return fmt.Sprintf("%s:nth-of-type(%d)", path, f.positions[n])
		}
	}
	if len(siblings) == 0 {
		return path
	}
	label := labelOfElement(n)
	hasLabel := func(other *html.Node) bool { return strings.Contains(f.rawText(other), strings.ToLower(label)) }
	if label != "" && !slices.ContainsFunc(siblings, hasLabel) {
		return fmt.Sprintf(`%s:contains("%s")`, path, label)
	}
	return fmt.Sprintf("%s:nth-of-type(%d)", path, f.positions[n])
}

// labelOfElement returns the first text of a card or a row, if that is a name, and more text follows it.
func labelOfElement(n *html.Node) string {
	label := ""
	for child := range n.Descendants() {
		if child.Type != html.TextNode || strings.TrimSpace(child.Data) == "" {
			continue
		}
		if label != "" {
			return label
		}
		label = strings.TrimSpace(child.Data)
		if child.Parent == n || len(label) > maxLabelBytes || !lastingLabel.MatchString(label) {
			return ""
		}
	}
	return ""
}

func (f *partFinder) rawText(n *html.Node) string {
	if _, isKnown := f.rawTexts[n]; !isKnown {
		var text strings.Builder
		for child := range n.Descendants() {
			if child.Type == html.TextNode {
				text.WriteString(child.Data)
			}
		}
		f.rawTexts[n] = strings.ToLower(text.String())
	}
	return f.rawTexts[n]
}

// flattenBelow replaces the groups that lie deeper than depth with their items.
func flattenBelow(parts []Part, depth int) (flat []Part) {
	for _, part := range parts {
		part.Items = flattenBelow(part.Items, depth-1)
		if depth <= 0 && len(part.Items) > 0 {
			flat = append(flat, part.Items...)
		} else {
			flat = append(flat, part)
		}
	}
	return flat
}
