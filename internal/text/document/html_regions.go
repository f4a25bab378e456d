package document

import (
	"strings"

	"krawl/internal/text/lang"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// part is what an element is to its page. It decides the Region of the blocks inside it.
type part uint8

const (
	contentPart part = iota
	marginPart
	// barPart is the page's header or footer, and menuPart a menu.
	// Only their links, controls and captions are Navigation.
	barPart
	menuPart
	// largeMenuPart has so many links that its other words are their captions.
	largeMenuPart
	promptPart // for consent to cookies, or for feedback
	advertPart
)

// Tags, roles and names only label an element, and never hide the text in it.
var (
	marginRoles = lang.Set(`banner contentinfo complementary dialog alertdialog`)
	menuRoles   = lang.Set(`navigation search menu menubar toolbar`)
	marginWords = lang.Set(`sidebar footer masthead topbar popup modal newsletter related recommended comments
		commentlist disqus ad ads advert advertisement sponsored outbrain taboola`)
	menuWords = lang.Set(`nav navbar navigation menu breadcrumb breadcrumbs pagination pager toc share sharing
		sharedaddy social skiplink editsection`)
	consentWords = lang.Set(`cookie cookies cookiebar consent gdpr`)
	promptWords  = lang.Set(`banner bar cookiebar notice popup modal dialog consent`)
	// contentWords cancel the words after them in a class: "has-sidebar", "tag-social", "card-footer".
	contentWords = lang.Set(`has with no is tag category card plan price pricing embed`)
)

const (
	minLargeMenuLinks = 8
	maxFeedbackPrompt = 200 // bytes
	minMenuLinks      = 3
	maxCookiePrompt   = 1500 // bytes
	// maxLoneMargin is the most bytes of prose in a margin that has nearly all the page's. With more it is the content.
	maxLoneMargin = 300
)

// layout says what the elements of a page are. One that is not listed is what its parent is.
type layout struct {
	stats  pageStats
	page   textStats
	parts  map[*html.Node]part
	hidden map[*html.Node]bool
	// apart has the elements that the headings before them do not apply to.
	apart map[*html.Node]bool
}

func newLayout(root *html.Node) *layout {
	l := &layout{
		stats:  measurePage(root),
		parts:  map[*html.Node]part{},
		hidden: findHidden(root),
		apart:  map[*html.Node]bool{},
	}
	l.page = l.stats[root]
	l.label(root, position{})
	l.labelAdverts(root)
	return l
}

// position says what an element is inside of.
type position struct {
	inContent bool // <main>, <article> or <section>
	inBar     bool // the page's header or footer
}

func (l *layout) label(n *html.Node, at position) {
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode || hasTag(child, atom.Pre, atom.Code) {
			continue
		}
		inside := at
		inside.inContent = at.inContent || isMain(child) || hasTag(child, atom.Article, atom.Section)
		if found := l.partOf(child, at); found != contentPart {
			own := l.stats[child]
			switch {
			case found == menuPart && own.links >= minLargeMenuLinks && own.linked*3 > own.total:
				found = largeMenuPart
			case found == marginPart && isBar(child) && !at.inContent:
				found = barPart
			}
			l.parts[child] = found
			l.apart[child] = !at.inContent && hasTag(child, atom.Header, atom.Footer, atom.Aside, atom.Nav)
			inside.inBar = at.inBar || isBar(child)
		}
		isData := child.DataAtom == atom.Table && isDataTable(child)
		if !isData && l.parts[child] < largeMenuPart {
			l.label(child, inside)
		}
	}
}

func isBar(n *html.Node) bool {
	role := attr(n, "role")
	return hasTag(n, atom.Header, atom.Footer) || role == "banner" || role == "contentinfo" ||
		strings.Contains(namesOf(n), "footer")
}

// partOf weighs the signs against n's share of the page's prose: the weaker the sign, the smaller n must be.
func (l *layout) partOf(n *html.Node, at position) part {
	own := l.stats[n]
	isNearlyAll := own.unlinked()*10 > l.page.unlinked()*9 || own.total >= l.page.total
	isSmall := own.unlinked()*2 < l.page.unlinked() && !own.landmark
	switch {
	case isNearlyAll && own.unlinked() > maxLoneMargin:
		return contentPart
	case n.DataAtom == atom.Nav, menuRoles[attr(n, "role")], at.inBar && isLinkRun(n, own):
		return menuPart
	case !isBlock(n.DataAtom) || headingLevel(n.DataAtom) > 0:
		return contentPart
	}
	names := namesOf(n)
	switch {
	case !at.inContent && !own.landmark && own.total < maxCookiePrompt && isCookiePrompt(n, names):
		return promptPart
	case own.total < maxFeedbackPrompt && isSmall && strings.Contains(names, "feedback") && hasButton(n):
		return promptPart
	case isSmall && hasWordIn(names, menuWords):
		return menuPart
	case isMargin(n, own, at), isSmall && hasWordIn(names, marginWords):
		return marginPart
	}
	return contentPart
}

// isMargin goes by n's tag or ARIA role.
func isMargin(n *html.Node, stats textStats, at position) bool {
	switch n.DataAtom {
	case atom.Dialog:
		return true
	case atom.Header:
		return !at.inContent && !stats.landmark
	case atom.Footer:
		return !at.inContent
	case atom.Aside: // in documentation, a note or a warning
		return !at.inContent || stats.linked*4 > stats.total
	}
	return marginRoles[attr(n, "role")]
}

func isCookiePrompt(n *html.Node, names string) bool {
	return hasWordIn(names, consentWords) && hasWordIn(names, promptWords) &&
		strings.Contains(strings.ToLower(textOf(n)), "cookie")
}

func hasButton(n *html.Node) bool {
	for d := range n.Descendants() {
		if d.DataAtom == atom.Button {
			return true
		}
	}
	return false
}

// namesOf returns n's classes and id. A section's id is left out, since it is made from its heading.
func namesOf(n *html.Node) string {
	class := attr(n, "class")
	isSection := n.DataAtom == atom.Section || strings.Contains(class, "section")
	if isSection && opensWithHeading(n) {
		return class
	}
	// Framer generates its classes, and keeps the designer's names in an attribute.
	return class + " " + attr(n, "id") + " " + attr(n, "data-framer-name")
}

func opensWithHeading(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && child.FirstChild != nil {
			return headingLevel(child.DataAtom) > 0
		}
	}
	return false
}

// hasWordIn reports whether any class in a list has a word from the set.
func hasWordIn(classes string, set map[string]bool) bool {
	isSeparator := func(r rune) bool { return !isLetterOrDigit(r) }
	for class := range strings.FieldsSeq(strings.ToLower(classes)) {
		for word := range strings.FieldsFuncSeq(class, isSeparator) {
			if contentWords[word] {
				break
			}
			if set[word] {
				return true
			}
		}
	}
	return false
}

// isLinkRun matches a list or a box of several links and little else.
func isLinkRun(n *html.Node, stats textStats) bool {
	isNearlyAllLinks := stats.linked*10 >= stats.total*9
	return hasTag(n, atom.Ul, atom.Div) && isNearlyAllLinks && stats.links >= minMenuLinks && !stats.landmark
}
