package websearch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"krawl/internal/platform/textutil"
)

var (
	// wikiClutter is what an article holds besides its statements: footnotes,
	// citations, navigation, notices to readers and editors, and pictures.
	wikiClutter = cascadia.MustCompile(`style, script, link, meta, figure, .thumb, .gallery,
		.reference, .references, .reflist, .refbegin, .mw-references-wrap, li:haschild(cite), .mw-editsection, .toc,
		[role=navigation], [role=note], .navbox, .navbar, .sidebar, .side-box, .hatnote, .metadata, .ambox,
		.shortdescription, .noprint, .sortkey, .error, .mw-empty-elt, .infobox-caption, .mwe-math-element img`)
	wikiHidden = cascadia.MustCompile(`[style*="display:none"], [style*="display: none"]`)
	formula    = cascadia.MustCompile(`math, .texhtml`)
	// wikiInline only styles or links its text.
	wikiInline    = cascadia.MustCompile(`a, span, i, abbr, bdi`)
	cellItems     = cascadia.MustCompile(`td li:not(:last-child)`)
	infoboxLabels = cascadia.MustCompile(`.infobox tr > :first-child`)
	powers        = cascadia.MustCompile(`sup`)
	// displayBlocks are where a formula may be, on a line of its own.
	displayBlocks = cascadia.MustCompile(`p + dl, p + p, p + div`)
	sections      = cascadia.MustCompile(`h2`)
	wikiBody      = cascadia.MustCompile(`body`)
)

// maxGroupName bounds, in characters, what is repeated in each row of an infobox's group.
const maxGroupName = 80

// keptAttributes are those that change how a table, an icon in it or a formula is read.
var keptAttributes = []string{"colspan", "rowspan", "role", "alt", "display", "linethickness", "open", "close"}

// closingSections are the lists of links and books that end an article, in the largest editions.
var closingSections = []string{
	"See also", "References", "Further reading", "External links", "Bibliography",
	"Siehe auch", "Literatur", "Weblinks", "Einzelnachweise",
	"Voir aussi", "Notes et références", "Liens externes", "Bibliographie", "Annexes",
	"Véase también", "Referencias", "Bibliografía", "Enlaces externos",
	"Voci correlate", "Bibliografia", "Altri progetti", "Collegamenti esterni",
	"Ver também", "Referências", "Ligações externas", "Zie ook", "Externe links",
	"Zobacz też", "Przypisy", "Linki zewnętrzne", "См. также", "Примечания", "Литература", "Ссылки",
	"関連項目", "参考文献", "外部リンク", "参见", "參見", "參考文獻", "外部链接", "外部連結",
}

// cleanArticle cuts MediaWiki's HTML down to what states something, at a fraction
// of its size. It returns "" if that is nothing.
func cleanArticle(markup string) string {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil { // it is nested too deeply
		return ""
	}
	body := cascadia.Query(root, wikiBody)
	if body == nil {
		return ""
	}
	dropClutter(body)
	if strings.TrimSpace(htmlquery.InnerText(body)) == "" {
		return ""
	}
	markPowers(body)
	joinFormulasToSentences(body)
	separateCellItems(body)
	nameInfoboxGroups(body)
	dropStyling(body)
	var out strings.Builder
	if html.Render(&out, body) != nil {
		return ""
	}
	return out.String()
}

func dropClutter(body *html.Node) {
	for _, n := range cascadia.QueryAll(body, wikiClutter) {
		remove(n)
	}
	for _, n := range cascadia.QueryAll(body, wikiHidden) {
		// A formula's MathML is hidden behind its picture. Without a cell, those after it would shift.
		hasFormula := cascadia.Query(n, formula) != nil
		isCell := n.DataAtom == atom.Td || n.DataAtom == atom.Th
		if !hasFormula && !isCell {
			remove(n)
		}
	}
	for _, heading := range cascadia.QueryAll(body, sections) {
		if slices.Contains(closingSections, textutil.Flat(htmlquery.InnerText(heading))) {
			dropSection(heading)
		}
	}
}

// dropSection removes a heading, which may be in a wrapper, and what follows up to the next of its rank.
func dropSection(heading *html.Node) {
	start := heading
	if heading.Parent != nil && hasClass(heading.Parent, "mw-heading") {
		start = heading.Parent
	}
	for start.NextSibling != nil && !startsSection(start.NextSibling) {
		remove(start.NextSibling)
	}
	remove(start)
}

func startsSection(n *html.Node) bool { return sections.Match(n) || cascadia.Query(n, sections) != nil }

// separateCellItems puts commas in a list that will be read as one value.
func separateCellItems(body *html.Node) {
	for _, item := range cascadia.QueryAll(body, cellItems) {
		last := item.LastChild
		if last != nil && last.Type == html.TextNode {
			last.Data = strings.TrimRight(last.Data, " \n")
		}
		item.AppendChild(textNode(","))
	}
}

// nameInfoboxGroups turns "• Total" under "Area" into "Area, Total", so that its row can be quoted alone.
func nameInfoboxGroups(body *html.Node) {
	group := ""
	for _, cell := range cascadia.QueryAll(body, infoboxLabels) {
		label, inGroup := strings.CutPrefix(textutil.Flat(htmlquery.InnerText(cell)), "•")
		if !inGroup {
			group = textutil.Cut(label, maxGroupName)
			continue
		}
		if group == "" {
			continue
		}
		for cell.FirstChild != nil {
			remove(cell.FirstChild)
		}
		cell.AppendChild(textNode(group + ", " + label))
	}
}

// ordinalEnding matches the raised letters of 1st or XIXe, which are no power.
var ordinalEnding = regexp.MustCompile(`^(st|nd|rd|th|er|re|[eoa]s?|ème)$`)

// markPowers keeps r<sup>2</sup> from reading as r2. The footnote marks are gone by now.
func markPowers(body *html.Node) {
	for _, sup := range cascadia.QueryAll(body, powers) {
		text := textutil.Flat(htmlquery.InnerText(sup))
		if text == "" || ordinalEnding.MatchString(text) || strings.HasPrefix(text, "[") {
			continue
		}
		if strings.ContainsAny(strings.TrimLeft(text, "−-"), " +−/") {
			text = "(" + text + ")"
		}
		sup.Parent.InsertBefore(textNode("^"+text), sup)
		remove(sup)
	}
}

// joinFormulasToSentences moves a formula that is set on a line of its own into the
// sentence that leads up to it, so that neither is quoted without the other.
func joinFormulasToSentences(body *html.Node) {
	for _, block := range cascadia.QueryAll(body, displayBlocks) {
		paragraph := previousElement(block)
		if paragraph == nil || !isOnlyFormula(block) {
			continue
		}
		if strings.HasSuffix(textutil.Flat(htmlquery.InnerText(paragraph)), ".") {
			continue // its sentence has ended
		}
		remove(block)
		makeInline(block)
		paragraph.AppendChild(textNode(" "))
		paragraph.AppendChild(block)
	}
}

var blockTags = []atom.Atom{atom.P, atom.Dl, atom.Dd, atom.Div}

// makeInline turns the block elements at and below n into spans.
func makeInline(n *html.Node) {
	if slices.Contains(blockTags, n.DataAtom) {
		n.Data = "span"
		n.DataAtom = atom.Span
	}
	for child := range n.ChildNodes() {
		makeInline(child)
	}
}

func isOnlyFormula(block *html.Node) bool {
	return cascadia.Query(block, formula) != nil && !hasWordsOutsideFormulas(block)
}

func hasWordsOutsideFormulas(n *html.Node) bool {
	if n.Type == html.TextNode {
		return hasWords(n.Data)
	}
	return !formula.Match(n) && slices.ContainsFunc(slices.Collect(n.ChildNodes()), hasWordsOutsideFormulas)
}

// dropStyling removes the comments, attributes and inline tags that do not change the text.
func dropStyling(body *html.Node) {
	for _, n := range slices.Collect(body.Descendants()) {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			return !slices.Contains(keptAttributes, a.Key)
		})
		if n.Type == html.CommentNode || wikiInline.Match(n) {
			unwrap(n)
		}
	}
}
