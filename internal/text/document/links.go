package document

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// wordPlaces records where the words of a block stand.
type wordPlaces struct{ inLinks, outsideLinks bool }

// note records a piece of a block's text. Outside links, separators and a list's numbers are no words.
func (p *wordPlaces) note(text string, isInLink bool) {
	if isInLink {
		p.inLinks = p.inLinks || !isBlank(text)
		return
	}
	if p.outsideLinks || !strings.ContainsFunc(text, isLetterOrDigit) {
		return
	}
	isNumbering := !p.inLinks && strings.Trim(text, "0123456789.) \n") == ""
	p.outsideLinks = !isNumbering
}

// isHyperlink is false for an <a> that only names a place.
func isHyperlink(n *html.Node) bool { return n.DataAtom == atom.A && attr(n, "href") != "" }

// wordPlaces finds where the words of a block stand. An address that is written out is
// taken for words, since it may be what a reader asks for.
func (m markdownWriter) wordPlaces(block ast.Node) wordPlaces {
	var words wordPlaces
	m.noteWords(&words, block, false)
	return words
}

func (m markdownWriter) noteWords(words *wordPlaces, parent ast.Node, isInLink bool) {
	for n := parent.FirstChild(); n != nil && !words.outsideLinks; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			var text strings.Builder
			m.writeText(&text, n)
			words.note(text.String(), isInLink)
		case *ast.AutoLink:
			words.outsideLinks = true
		case *ast.Image:
			// Its description is no part of the text.
		default:
			m.noteWords(words, n, isInLink || n.Kind() == ast.KindLink)
		}
	}
}
