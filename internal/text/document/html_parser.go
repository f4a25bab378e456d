package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxUnclosed bounds the formatting tags left open. The parser copies each of
// them into every later paragraph, so they multiply the size of a tree.
const maxUnclosed = 3

var (
	errTooManyTags = fmt.Errorf("the page has too many tags: it would make more than the limit of %d elements", maxParts)
	errTagsTooDeep = errors.New("the page's tags are nested too deeply to read")
)

var (
	formattingTags = []atom.Atom{
		atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
		atom.Strong, atom.Tt, atom.U,
	}
	// flatTags do not nest, or hold something other than the page's text.
	flatTags = []atom.Atom{
		atom.Title, atom.Meta, atom.Script, atom.Style, atom.Noscript, atom.Textarea, atom.Iframe, atom.Noembed,
		atom.Noframes, atom.Xmp, atom.P, atom.Br, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
	}
)

// parseHTML returns a tree of bounded size, with its formulas as text.
func parseHTML(text string) (*html.Node, error) {
	root, err := parseLimited(text, &tagLimiter{})
	if errors.Is(err, errTagsTooDeep) {
		// The parser refuses a depth of over 512, which an ordinary page reaches with one unclosed tag in each entry.
		root, err = parseLimited(text, &tagLimiter{flatten: true})
	}
	if err != nil {
		return nil, err
	}
	flattenFormulas(root)
	return root, nil
}

// parseVisibleHTML is parseHTML without what a browser hides.
func parseVisibleHTML(text string) (*html.Node, error) {
	root, err := parseHTML(text)
	if err != nil {
		return nil, err
	}
	removeUnreadable(root)
	joinSplitPrices(root)
	hidden := findHidden(root)
	removeWhere(root, func(n *html.Node) bool { return hidden[n] || hasTag(n, atom.Svg, atom.Select) })
	return root, nil
}

func parseLimited(text string, limiter *tagLimiter) (*html.Node, error) {
	limited, err := limiter.rewrite(text)
	if err != nil {
		return nil, err
	}
	root, err := html.Parse(strings.NewReader(limited))
	if err != nil {
		return nil, errTagsTooDeep
	}
	return root, nil
}

// tagLimiter leaves out the tags that would make a tree far larger than its source. It keeps all text.
type tagLimiter struct {
	flatten  bool        // also leave out the tags that would make the tree deep
	unclosed []atom.Atom // the formatting tags that are open
}

func (l *tagLimiter) rewrite(text string) (string, error) {
	var out strings.Builder
	out.Grow(len(text))
	tokenizer := html.NewTokenizer(strings.NewReader(text))
	elements := 0
	for {
		kind := tokenizer.Next()
		if kind == html.ErrorToken {
			return out.String(), nil
		}
		// TagName overwrites the tokenizer's own copy.
		raw := text[:len(tokenizer.Raw())]
		text = text[len(raw):]
		if kind != html.TextToken && kind != html.EndTagToken {
			elements += 1 + len(l.unclosed) // each may get a copy of those left open
		}
		if elements > maxParts {
			return "", errTooManyTags
		}
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken || kind == html.EndTagToken {
			name, _ := tokenizer.TagName()
			raw = l.replaceTag(raw, atom.Lookup(name), kind == html.EndTagToken)
		}
		out.WriteString(raw)
	}
}

// replaceTag returns what to write in place of a tag.
func (l *tagLimiter) replaceTag(raw string, tag atom.Atom, isEnd bool) string {
	if l.flatten && !slices.Contains(flatTags, tag) {
		if isBlock(tag) {
			return "<p>"
		}
		return ""
	}
	if !slices.Contains(formattingTags, tag) {
		return raw
	}
	if isEnd {
		i := slices.Index(l.unclosed, tag)
		if i < 0 {
			return ""
		}
		l.unclosed = slices.Delete(l.unclosed, i, i+1)
		return raw
	}
	if len(l.unclosed) == maxUnclosed {
		return ""
	}
	l.unclosed = append(l.unclosed, tag)
	return raw
}
