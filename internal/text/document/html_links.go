package document

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// PageLinks are where a page leads. Each is an absolute URL without a fragment.
type PageLinks struct {
	All []string
	// Next is the following page of a list, or "".
	Next string
}

// nextLabel matches the words of a link to the following page, for sites that do not mark it with rel.
var nextLabel = regexp.MustCompile(`(?i)^(go to )?(next( page| results)?|older( posts| entries)?|weiter|` +
	`nächste( seite)?|(page )?suivante?|siguiente|avanti|próxima|volgende|далее|次へ|下一页|[›→>])?[\s›»→>]*$`)

// FindLinks scans the bytes of the page at a URL. It finds none in other formats than HTML.
func FindLinks(data []byte, hint Hint) PageLinks {
	base, err := url.Parse(hint.Name)
	if err != nil || declaredFormat(baseName(hint.Name), hint.ContentType) != htmlFormat {
		return PageLinks{}
	}
	s := linkScanner{base: base, seen: map[string]bool{}}
	tokenizer := html.NewTokenizer(bytes.NewReader(data))
	for tokenizer.Next() != html.ErrorToken {
		s.scan(tokenizer.Token())
	}
	return PageLinks{All: s.all, Next: cmp.Or(s.markedNext, s.labelledNext)}
}

type linkScanner struct {
	base *url.URL
	all  []string
	seen map[string]bool

	markedNext, labelledNext string
	// openTarget and openText are of the link that is being scanned.
	openTarget, openText string
}

func (s *linkScanner) scan(token html.Token) {
	const maxLabelBytes = 100
	n := &html.Node{Attr: token.Attr}
	switch {
	case token.Type == html.TextToken && s.openTarget != "" && len(s.openText) < maxLabelBytes:
		s.openText += token.Data
	case token.Type == html.EndTagToken && token.DataAtom == atom.A:
		s.noteLabel(s.openText)
		s.openTarget = ""
	case attr(n, "href") == "":
	case token.DataAtom == atom.Base:
		s.base = resolve(s.base, attr(n, "href"))
	case token.DataAtom == atom.A || token.DataAtom == atom.Link:
		s.addLink(n, token.DataAtom == atom.A)
	}
}

func (s *linkScanner) addLink(n *html.Node, isAnchor bool) {
	if strings.HasPrefix(attr(n, "href"), "#") {
		return
	}
	target, _, _ := strings.Cut(resolve(s.base, attr(n, "href")).String(), "#")
	if s.markedNext == "" && slices.Contains(strings.Fields(strings.ToLower(attr(n, "rel"))), "next") {
		s.markedNext = target
	}
	if !isAnchor {
		return
	}
	s.openTarget = target
	s.openText = ""
	s.noteLabel(attr(n, "aria-label"))
	if !s.seen[target] {
		s.seen[target] = true
		s.all = append(s.all, target)
	}
}

func (s *linkScanner) noteLabel(label string) {
	label = strings.TrimSpace(label)
	isLast := label == "»" || label == ">>" // these often lead to the last page
	if label != "" && !isLast && s.labelledNext == "" && nextLabel.MatchString(label) {
		s.labelledNext = s.openTarget
	}
}
