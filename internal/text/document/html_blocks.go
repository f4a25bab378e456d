package document

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"krawl/internal/text/lang"
)

// writeBlocks adds all the text below root. The caller has removed what is not wanted.
func writeBlocks(b *builder, root *html.Node) {
	w := blockWriter{b: b, layout: &layout{}}
	w.write(root)
}

// blockWriter gathers inline text into blocks.
type blockWriter struct {
	b         *builder
	layout    *layout
	hint      Hint
	readFrame func([]byte, Hint) (*Document, error)
	base      *url.URL // nil for a piece of HTML in another format

	kind Kind // Paragraph, Item or Control
	part part
	link *Link // that the writer is inside of

	pending    strings.Builder // inline text that is not yet a block
	words      wordPlaces      // of pending
	links      []Link          // in pending
	hidden     []*html.Node    // that stood in pending, and are written after it
	breaks     []int           // the offset in pending of each <br>
	afterBreak bool            // a <br> has come since the last text
}

func (w *blockWriter) write(root *html.Node) {
	w.writeChildren(root)
	w.flush()
}

// flush ends the current block.
func (w *blockWriter) flush() {
	text := w.pending.String()
	entries := splitEntries(text, w.breaks)
	if entries == nil && text != "" {
		w.label(text, w.links, w.words)
		w.b.addProse(w.kind, text, w.words)
	}
	for _, entry := range entries {
		isElsewhere := func(link Link) bool { return !strings.Contains(entry, link.Text) }
		links := w.links[:min(len(w.links), maxSharedLinks)]
		w.label(entry, slices.DeleteFunc(slices.Clone(links), isElsewhere), w.words)
		w.b.addProse(w.kind, entry, w.words)
	}
	w.pending.Reset()
	w.words = wordPlaces{}
	w.links = nil
	w.breaks = w.breaks[:0]
	w.afterBreak = false

	hidden := w.hidden
	w.hidden = nil
	for _, n := range hidden {
		w.writeLabelled(n)
	}
}

// maxSharedLinks bounds the links of a paragraph that are shared out among its entries.
const maxSharedLinks = 200

// label gives the next block its region and its links.
func (w *blockWriter) label(text string, links []Link, words wordPlaces) {
	if w.link != nil && len(links) == 0 {
		links = []Link{*w.link}
	}
	w.b.links = links
	w.b.region = partRegions[w.part]
	if w.part != barPart && w.part != menuPart {
		return
	}
	// A bar or a menu may hold a notice too.
	const maxCaption, maxEntry = 16, 40 // bytes
	text = strings.TrimSpace(text)
	isLink := w.kind == Control || words.inLinks && !words.outsideLinks
	mayBeNotice := strings.ContainsFunc(text, unicode.IsDigit) || strings.HasSuffix(text, ".")
	isShort := len(text) <= maxEntry*max(len(links), 1)
	isCaption := text != "" && len(text) <= maxCaption && w.part == barPart
	if isLink && isShort && w.part == menuPart || (isLink || isCaption) && !mayBeNotice {
		w.b.region = Navigation
	}
}

var partRegions = [...]Region{
	contentPart:   Content,
	marginPart:    Margin,
	menuPart:      Margin,
	barPart:       Margin,
	largeMenuPart: Navigation,
	promptPart:    Navigation,
	advertPart:    Advert,
}

func (w *blockWriter) writeChildren(n *html.Node) {
	cards := cardRun{outline: w.b.outline}
	for child := range n.ChildNodes() {
		if isBlock(child.DataAtom) {
			w.flush()
		}
		start := len(w.b.blocks)
		switch {
		case w.layout.hidden[child] && !isBlock(child.DataAtom):
			w.hidden = append(w.hidden, child)
		case w.layout.hidden[child] || w.layout.parts[child] > w.part:
			w.writeLabelled(child)
		default:
			w.writeNode(child)
		}
		cards.note(w.b.blocks, start)
	}
	cards.finish(w.b)
}

// writeLabelled writes an element that is hidden or in another part of the page. Its headings end with it.
func (w *blockWriter) writeLabelled(n *html.Node) {
	w.flush()
	outerPart := w.part
	wasHidden := w.b.hidden
	outline := w.b.outline
	w.part = max(w.part, w.layout.parts[n])
	w.b.hidden = wasHidden || w.layout.hidden[n]
	if w.layout.apart[n] {
		w.b.outline.close(1)
	}
	w.writeNode(n)
	w.flush()
	w.part = outerPart
	w.b.hidden = wasHidden
	w.b.outline = outline
}

func (w *blockWriter) writeNode(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.pending.WriteString(n.Data)
		w.words.note(n.Data, w.link != nil)
		w.afterBreak = w.afterBreak && isBlank(n.Data)
	case n.DataAtom == atom.Br && w.afterBreak: // two in a row end a paragraph
		w.flush()
	case n.DataAtom == atom.Br:
		w.breaks = append(w.breaks, w.pending.Len())
		w.pending.WriteByte('\n')
		w.afterBreak = true
	case isBlock(n.DataAtom):
		w.writeBlock(n)
	case n.DataAtom == atom.Button && !isWordOfSentence(n):
		w.flush()
		w.writeContainer(n, Control)
	case hasTag(n, atom.Iframe, atom.Frame):
		w.writeFrame(n)
	case isHyperlink(n) && w.link == nil:
		w.writeLink(n)
	default:
		w.pending.WriteString(exponentMark(n, w.pending.String()))
		w.writeChildren(n)
	}
}

// isWordOfSentence reports whether text goes on after an element in lower case, or with a stop.
func isWordOfSentence(n *html.Node) bool {
	if !isVisibleText(n.PrevSibling) || !isVisibleText(n.NextSibling) {
		return false
	}
	next := lang.FirstRune(strings.TrimSpace(n.NextSibling.Data))
	return unicode.IsLower(next) || unicode.IsPunct(next)
}

func (w *blockWriter) writeLink(n *html.Node) {
	link := w.linkOf(n)
	if hasTag(n.PrevSibling, atom.A) { // a style sheet sets them apart
		w.pending.WriteByte(' ')
	}
	w.link = &link
	w.writeChildren(n)
	w.link = nil
	if w.pending.Len() > 0 && link.Text != "" {
		w.links = append(w.links, link)
	}
}

func (w *blockWriter) linkOf(n *html.Node) Link {
	link := Link{Text: truncateLabel(oneLine(textOf(n)))}
	if href := attr(n, "href"); w.hint.Whole && strings.HasPrefix(href, "#") {
		link.URL = href
	} else if w.hint.Whole {
		link.URL = resolve(w.base, href).String()
	}
	return link
}

// linksIn returns the links below n.
func (w *blockWriter) linksIn(n *html.Node) (links []Link) {
	for d := range n.Descendants() {
		if isHyperlink(d) {
			links = append(links, w.linkOf(d))
		}
	}
	return links
}

func (w *blockWriter) writeBlock(n *html.Node) {
	level := headingLevel(n.DataAtom)
	switch {
	case level > 0 && !isUnclosedHeading(n):
		w.takeHidden(n)
		w.label(textOf(n), w.linksIn(n), wordPlaces{inLinks: true})
		w.b.addHeading(level, textOf(n))
	case n.DataAtom == atom.Pre:
		w.takeHidden(n)
		w.label("", nil, wordPlaces{})
		w.b.add(Code, strings.Map(printable, textOf(n)))
	case n.DataAtom == atom.Table && isDataTable(n):
		w.takeHidden(n)
		w.label("", nil, wordPlaces{})
		w.writeTable(n)
	case n.DataAtom == atom.Dl:
		w.writeDefinitions(n)
	case n.DataAtom == atom.Li:
		w.writeContainer(n, Item)
	case n.DataAtom == atom.Option:
		w.writeContainer(n, Control)
	default:
		w.writeContainer(n, w.kind)
	}
	w.flush()
}

// takeHidden moves what is hidden below n out of it, to be written after it.
func (w *blockWriter) takeHidden(n *html.Node) {
	if len(w.layout.hidden) == 0 {
		return
	}
	removeWhere(n, func(d *html.Node) bool {
		if w.layout.hidden[d] {
			w.hidden = append(w.hidden, d)
		}
		return w.layout.hidden[d]
	})
}

// writeContainer adds the text of n as blocks of the given kind.
func (w *blockWriter) writeContainer(n *html.Node, kind Kind) {
	outer := w.kind
	w.kind = kind
	w.writeChildren(n)
	w.flush()
	w.kind = outer
}

// isUnclosedHeading recognises a heading that holds the paragraphs, lists or tables that should follow it.
func isUnclosedHeading(heading *html.Node) bool {
	for child := range heading.ChildNodes() {
		if child.PrevSibling != nil && hasTag(child, atom.P, atom.Ul, atom.Table) {
			return true
		}
	}
	return false
}
