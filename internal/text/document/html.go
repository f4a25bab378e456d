package document

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var htmlFormat = &format{
	name:          "HTML",
	extensions:    []string{".html", ".htm", ".xhtml"},
	mediaTypes:    []string{"text/html", "application/xhtml+xml"},
	hasCharsetTag: true,
	sniff:         sniffHTML,
	parse:         readHTML,
}

var (
	pageStart = regexp.MustCompile(
		`(?is)^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype\s+html|html|head|body)[\s>]`)
	fragmentStart = regexp.MustCompile(
		`(?i)^\s*<(!--|(p|div|h[1-6]|table|ul|ol|title|meta|article|section|main|script|style)[\s>])`)
	tagOrEntity = regexp.MustCompile(`<[a-zA-Z!/]|&#?\w+;`)
)

// isHTMLPage reports whether text opens as a whole page, which is HTML whatever it was declared to be.
func isHTMLPage(text string) bool { return pageStart.MatchString(head(text)) }

// sniffHTML also takes markup that was declared as XML, and that sniffXML has refused.
func sniffHTML(in *input, declared bool) bool {
	if isHTMLPage(in.text) || fragmentStart.MatchString(head(in.text)) {
		return true
	}
	return (declared || in.declared == xmlFormat) && tagOrEntity.MatchString(in.text)
}

func readHTML(b *builder, in *input) error {
	root, err := parseHTML(in.text)
	if err != nil {
		return err
	}
	meta := readMeta(root)
	b.title = meta.title
	b.published = meta.published
	w := blockWriter{b: b, hint: in.hint, readFrame: in.readFrame, base: baseOf(root, in.hint.Name)}
	if in.hint.Selectors != nil {
		root, b.unmatched, err = in.hint.Selectors.HTML(root)
		if err != nil {
			return err
		}
	}
	if in.hint.Selectors.Selects() {
		writeSelectedHTML(&w, root)
		return nil
	}
	data := readStructuredData(root)
	removeUnreadable(root)
	joinSplitPrices(root)
	w.layout = newLayout(root)
	if !w.layout.hasContent(root) {
		if isEmptyShell(root) && !data.hasOffer() {
			return emptyPageError(in.text)
		}
		clear(w.layout.parts) // it has nothing else, like a table of contents
	}
	b.isLongText = in.hint.Whole && w.layout.labelAroundBody(root)
	w.layout.promptOf(root, &b.prompt)

	isArticle := !in.hint.Whole && w.layout.keepArticle(root, meta)
	if !isArticle {
		spellOut(root, w.layout.stats)
	}
	if !isArticle && !in.hint.Whole {
		w.layout.dropNavigation(root)
	}
	w.write(root)
	if !slices.ContainsFunc(b.blocks, isShown) && !data.hasOffer() {
		return emptyPageError(in.text)
	}
	b.noTitleHeading = b.outline.firstLevel > 1 && b.outline.firstLevelRepeats
	if !isArticle {
		data.write(b)
	}
	return nil
}

func isShown(block Block) bool { return !block.Hidden }

// hasContent reports whether n shows text or a frame outside its margins and menus, or a price in them.
func (l *layout) hasContent(n *html.Node) bool {
	switch {
	case n.Type == html.TextNode:
		return !isBlank(n.Data)
	case l.hidden[n]:
		return false
	case l.parts[n] != contentPart:
		return priceTag.MatchString(textOf(n))
	}
	for child := range n.ChildNodes() {
		if l.hasContent(child) {
			return true
		}
	}
	return hasTag(n, atom.Iframe, atom.Frame)
}

// isEmptyShell reports whether a page with no content has a place for some: a <main>, or both a menu and a footer.
func isEmptyShell(root *html.Node) bool {
	var hasMenu, hasFooter bool
	for n := range root.Descendants() {
		hasMenu = hasMenu || hasTag(n, atom.Nav, atom.Header)
		hasFooter = hasFooter || n.DataAtom == atom.Footer
		if isMain(n) {
			return true
		}
	}
	return hasMenu && hasFooter
}

// dropNavigation removes what is of no use to research, though no markup calls it navigation:
// runs of links outside the content, and the buttons of a page that sells nothing.
func (l *layout) dropNavigation(root *html.Node) {
	var hasPrice, hasMain bool
	for n := range root.Descendants() {
		hasPrice = hasPrice || isPriceText(n)
		hasMain = hasMain || isMain(n)
	}
	hasProse := l.page.unlinked()*4 > l.page.total
	var drop func(n *html.Node, dropsLinks bool)
	drop = func(n *html.Node, dropsLinks bool) {
		for _, child := range slices.Collect(n.ChildNodes()) {
			isMenu := dropsLinks && isLinkRun(child, l.stats[child]) && !hasTag(n, atom.Td, atom.Li)
			if isMenu || !hasPrice && isPlainButton(child) {
				n.RemoveChild(child)
				continue
			}
			drop(child, dropsLinks && !isMain(child) || l.parts[child] != contentPart)
		}
	}
	drop(root, hasMain || hasProse)
}

// isPlainButton leaves out a button that is disabled, and one that holds the heading of a section that it opens.
func isPlainButton(n *html.Node) bool {
	_, expands := lookupAttr(n, "aria-expanded")
	return n.DataAtom == atom.Button && !isDisabled(n) && !expands && headingLevel(n.Parent.DataAtom) == 0
}

func emptyPageError(text string) error {
	if strings.Contains(text, "<script") || strings.Contains(text, "<noscript") {
		return ErrNeedsScripts
	}
	return ErrEmpty
}
