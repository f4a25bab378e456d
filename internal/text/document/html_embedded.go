package document

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Frame is a page that another page shows inside itself.
type Frame struct {
	URL         string // as References gives it
	ContentType string
	Body        []byte
}

// References are the other pages that a browser would load with a page, with no script.
type References struct {
	// Redirect is where the page sends its visitor at once, by a meta refresh.
	Redirect string
	// Frames are on the page's own host.
	Frames []string
}

// maxRedirectDelay is in seconds. A page that waits longer is meant to be read.
const maxRedirectDelay = 10

var refreshContent = regexp.MustCompile(`(?i)^\s*(\d+)[.\d]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)`)

// FindReferences scans the bytes of the page at a URL. It finds none in other formats than HTML.
func FindReferences(data []byte, hint Hint) References {
	var found References
	base, err := url.Parse(hint.Name)
	if err != nil || declaredFormat(baseName(hint.Name), hint.ContentType) != htmlFormat || !mayRefer(data) {
		return found
	}
	host := base.Host
	tokenizer := html.NewTokenizer(bytes.NewReader(data))
	for kind := tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		n := referringElement(tokenizer)
		switch n.DataAtom {
		case atom.Base:
			base = resolve(base, attr(n, "href"))
		case atom.Meta:
			found.addRedirect(base, n)
		case atom.Iframe, atom.Frame:
			target := resolve(base, attr(n, "src"))
			isOwn := attr(n, "src") != "" && target.Host == host && !isNotDisplayed(n)
			if isOwn && !slices.Contains(found.Frames, target.String()) {
				found.Frames = append(found.Frames, target.String())
			}
		}
	}
	if found.Redirect == hint.Name {
		found.Redirect = "" // it only reloads
	}
	return found
}

// mayRefer is far quicker than the tokenizer.
func mayRefer(data []byte) bool {
	for _, sign := range []string{"frame ", "FRAME ", "frame\n", "efresh", "EFRESH"} {
		if bytes.Contains(data, []byte(sign)) {
			return true
		}
	}
	return false
}

// referringElement returns the current tag, with its attributes only if it can refer to a page.
func referringElement(tokenizer *html.Tokenizer) *html.Node {
	name, hasMore := tokenizer.TagName()
	n := html.Node{DataAtom: atom.Lookup(name)}
	for hasMore && hasTag(&n, atom.Base, atom.Meta, atom.Iframe, atom.Frame) {
		var key, value []byte
		key, value, hasMore = tokenizer.TagAttr()
		n.Attr = append(n.Attr, html.Attribute{Key: string(key), Val: string(value)})
	}
	return &n
}

func (r *References) addRedirect(base *url.URL, meta *html.Node) {
	match := refreshContent.FindStringSubmatch(attr(meta, "content"))
	if match == nil || r.Redirect != "" || !strings.EqualFold(attr(meta, "http-equiv"), "refresh") {
		return
	}
	if delay, err := strconv.Atoi(match[1]); err == nil && delay <= maxRedirectDelay {
		r.Redirect = resolve(base, match[2]).String()
	}
}

// resolve returns where a reference leads. One that is no URL leads to the page itself.
func resolve(base *url.URL, reference string) *url.URL {
	target, err := base.Parse(strings.TrimSpace(reference))
	if err != nil {
		return base
	}
	return target
}

// baseOf returns the URL that a page's links are relative to.
func baseOf(root *html.Node, name string) *url.URL {
	base, err := url.Parse(name)
	if err != nil || !base.IsAbs() {
		base = &url.URL{Path: "/"}
	}
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Base:
			return resolve(base, attr(n, "href"))
		case atom.Body:
			return base
		}
	}
	return base
}

// frameOf returns what a frame shows, if the page itself or the hint has it.
func (w *blockWriter) frameOf(n *html.Node) (Frame, bool) {
	if w.base == nil {
		return Frame{}, false
	}
	if page := attr(n, "srcdoc"); page != "" && !w.hint.isFrame {
		return Frame{URL: w.base.String(), ContentType: "text/html; charset=utf-8", Body: []byte(page)}, true
	}
	target := resolve(w.base, attr(n, "src")).String()
	i := slices.IndexFunc(w.hint.Frames, func(f Frame) bool { return f.URL == target })
	if i < 0 {
		return Frame{}, false
	}
	frame := w.hint.Frames[i]
	// Each is read once, however often the page shows it.
	w.hint.Frames = slices.Delete(slices.Clone(w.hint.Frames), i, i+1)
	return frame, true
}

// writeFrame adds the blocks of a frame. One that cannot be read is like a picture, and adds none.
func (w *blockWriter) writeFrame(n *html.Node) {
	frame, ok := w.frameOf(n)
	if !ok {
		return
	}
	w.flush()
	hint := Hint{Name: frame.URL, ContentType: frame.ContentType, Whole: w.hint.Whole, isFrame: true}
	if doc, err := w.readFrame(frame.Body, hint); err == nil {
		w.b.addDocument(doc)
	}
}
