package document

import (
	"regexp"
	"strings"

	"krawl/internal/text/lang"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An advert is known by the label that its visitors see, which the law requires of a paid one.
var (
	paidLabel = regexp.MustCompile(`^(sponsored( (content|links?|posts?|listings?|products?|results?|by .*))?|` +
		`advertisement|ad|promoted|anzeige|gesponsert|sponsorisé|publicité|publicidad|publicidade|patrocinado|` +
		`sponsorizzato|advertentie|реклама|広告|广告)$`)
	suggestionLabel = regexp.MustCompile(`^(you (may|might)( also)? (like|enjoy|be interested in)|` +
		`(recommended|picked|suggested) for you|more like this|frequently bought together|recently viewed|` +
		`(customers|people|others) (who .* )?also (bought|viewed|liked|read)|` +
		`(related|similar|recommended|suggested) (products|items|articles|posts|stories|jobs)|` +
		`das könnte (ihnen|dir|sie|dich) auch (gefallen|interessieren)|ähnliche (produkte|artikel)|` +
		`kunden kauften auch|vous aimerez aussi|produits similaires|también te puede (gustar|interesar)|` +
		`potrebbe interessarti anche|` +
		`productos relacionados|похожие товары|猜你喜欢|おすすめ商品)$`) //nolint:misspell // Spanish
	// suggestionWords are in the class of a box of links to other things.
	suggestionWords = lang.Set(`recommendations related upsell upsells outbrain taboola adsbygoogle`)
)

// The most bytes in a label, in a paid box, and in what may stand beside a label, such as "See all".
const (
	maxAdvertLabel = 60
	maxPaidBox     = 500
	maxBesideLabel = 12
)

func (l *layout) labelAdverts(root *html.Node) {
	for n := range root.Descendants() {
		switch {
		case n.Type == html.ElementNode && l.isBoxOfSuggestions(n):
			l.parts[n] = advertPart
		case n.Type == html.TextNode && len(strings.TrimSpace(n.Data)) <= maxAdvertLabel:
			l.labelBoxOf(n)
		}
	}
}

// isBoxOfSuggestions needs more than a name: the box must be mostly links, each to a thing with a picture or a price.
func (l *layout) isBoxOfSuggestions(n *html.Node) bool {
	own := l.stats[n]
	isLinks := own.links > 1 && own.linked*2 >= own.total
	if !isLinks || own.landmark || own.total*2 > l.page.total || !hasWordIn(namesOf(n), suggestionWords) {
		return false
	}
	for d := range n.Descendants() {
		if d.DataAtom == atom.Img || isPriceText(d) {
			return true
		}
	}
	return false
}

// labelBoxOf marks the box that a text labels as an advert, if it does.
func (l *layout) labelBoxOf(text *html.Node) {
	words := strings.ToLower(strings.Trim(text.Data, " \t\n:.…·-–—()[]"))
	isPaid := paidLabel.MatchString(words)
	if !isPaid && !suggestionLabel.MatchString(words) {
		return
	}
	size := visibleBytes(text.Data)
	label := text
	isHeading := false
	for label.Parent != nil && l.stats[label.Parent].total == size {
		label = label.Parent
		if hasTag(label, atom.A, atom.Li, atom.Td, atom.Th, atom.Dt, atom.Dd, atom.Option, atom.Label, atom.Button) {
			return // it is a value or a choice
		}
		isHeading = isHeading || headingLevel(label.DataAtom) > 0
	}
	if label == text || label.Parent == nil || isInSentence(label) {
		return
	}
	box := label.Parent
	// The label may share a line with "See all", or with an entry's age.
	if own := l.stats[box]; own.total <= size+maxBesideLabel && box.Parent != nil {
		if isPaid && isEntry(box.Parent) || !isPaid && own.unlinked() == size {
			box = box.Parent
		}
	}
	if l.isWholeAdvert(box, text, isPaid) {
		l.parts[box] = advertPart
		return
	}
	// In terms of service, "Advertisement" heads a section of the content.
	if next := nextElement(label); isHeading && !isPaid && next != nil && !l.stats[next].landmark {
		l.parts[label] = advertPart
		l.parts[next] = advertPart
	}
}

// isWholeAdvert reports whether a box holds an advert with its label, and none of the page's own content.
func (l *layout) isWholeAdvert(box, label *html.Node, isPaid bool) bool {
	own := l.stats[box]
	if own.landmark || hasTag(box, atom.Body, atom.Html) || own.total == l.page.total {
		return false
	}
	if isPaid && own.total > maxPaidBox {
		return false
	}
	if firstText(box) != label {
		return isPaid && isEntry(box)
	}
	sameHeadings := 0
	for d := range box.Descendants() {
		if headingLevel(d.DataAtom) > 0 && d.DataAtom == label.Parent.DataAtom && d.Parent == label.Parent.Parent {
			sameHeadings++
		}
	}
	return sameHeadings <= 1
}

// isEntry reports whether n is one of a list of things.
func isEntry(n *html.Node) bool {
	if hasTag(n, atom.Li, atom.Article) {
		return true
	}
	isLike := func(other *html.Node) bool {
		return other != nil && other.DataAtom == n.DataAtom && firstClass(other) == firstClass(n)
	}
	return firstClass(n) != "" && (isLike(nextElement(n)) || isLike(previousElement(n)))
}

func firstClass(n *html.Node) string {
	first, _, _ := strings.Cut(attr(n, "class"), " ")
	return first
}
