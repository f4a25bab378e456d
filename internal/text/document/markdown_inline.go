package document

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/text/lang"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"golang.org/x/net/html/atom"
)

var (
	escapeOrEntity = regexp.MustCompile("\\\\[!-/:-@\\[-`{-~]|&#?[0-9A-Za-z]{1,32};")
	// markupTag is a tag whose attributes all have values, as "<b and c>" does not.
	markupTag  = regexp.MustCompile(`^</?([a-zA-Z][a-zA-Z0-9]*)\s*(/?>|\s[^=]*=)`)
	inlineTags = lang.Set(`a abbr b big br cite code del em font i img ins kbd mark q s samp small span strike strong
		sub sup tt u var wbr`)
)

// inlineText returns the words of a block without their markup.
func (m markdownWriter) inlineText(block ast.Node) string {
	var out strings.Builder
	m.writeInline(&out, block)
	if _, isTag := block.FirstChild().(*siteInline); isTag && strings.Trim(out.String(), unknownValue+" \n") == "" {
		return ""
	}
	return out.String()
}

func (m markdownWriter) writeInline(out *strings.Builder, parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if tag, ok := n.(*ast.RawHTML); ok {
			if end := m.endOfStruck(tag); end != nil {
				n = end
				continue
			}
		}
		switch n := n.(type) {
		case *ast.Text:
			m.writeText(out, n)
		case *ast.AutoLink:
			out.Write(n.Label(m.source))
		case *ast.RawHTML:
			out.WriteString(tagText(string(n.Segments.Value(m.source)), out.String()))
		case *siteInline:
			out.WriteString(m.tags.shownText(n.tag))
		case *ast.Image, *east.Strikethrough:
			// Neither a picture's description nor struck text is a part of the text.
		case *ast.Emphasis:
			stars := ""
			if n.Level == 1 && m.insideWord(out.String(), n) {
				stars = "*"
			}
			out.WriteString(stars)
			m.writeInline(out, n)
			out.WriteString(stars)
		default:
			m.writeInline(out, n)
		}
	}
}

func (m markdownWriter) writeText(out *strings.Builder, n *ast.Text) {
	text := n.Value(m.source)
	if n.IsRaw() || !bytes.ContainsAny(text, `\&`) {
		out.Write(text)
	} else {
		out.WriteString(escapeOrEntity.ReplaceAllStringFunc(string(text), unescape))
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		out.WriteByte('\n')
	}
}

// insideWord recognises the stars of 2*3*4 and M*A*S*H, which nobody meant as emphasis.
func (m markdownWriter) insideWord(before string, n ast.Node) bool {
	next, ok := n.NextSibling().(*ast.Text)
	if !ok || !isInSpacedWord(lang.LastRune(before)) {
		return false
	}
	r, _ := utf8.DecodeRune(next.Value(m.source))
	return isInSpacedWord(r) || r == '(' || r == ' '
}

// isInSpacedWord leaves out Chinese, Japanese and Korean, where emphasis does start inside a run of letters.
func isInSpacedWord(r rune) bool {
	return isLetterOrDigit(r) && !lang.IsChineseOrJapanese(r) && !unicode.Is(unicode.Hangul, r)
}

func unescape(match string) string {
	if match[0] == '\\' {
		return match[1:]
	}
	// UnescapeString also takes a known prefix, and would make "&copyleft;" into "©left;".
	if text := html.UnescapeString(match); text == ";" || !strings.HasSuffix(text, ";") {
		return text
	}
	return match
}

// tagText is what remains of something that Markdown takes for a tag: all of
// it, if it is prose such as List<String> or <your name>.
func tagText(raw, before string) string {
	if strings.HasPrefix(raw, "<!--") {
		return ""
	}
	match := markupTag.FindStringSubmatch(raw)
	if match == nil {
		return raw
	}
	name := match[1]
	switch {
	case name == "address": // more often a placeholder than a tag
		return raw
	case strings.EqualFold(name, "br"), isBlock(atom.Lookup([]byte(name))):
		return "\n"
	case raw == "<sup>" && unicode.IsDigit(lang.LastRune(before)):
		return "^"
	case inlineTags[name]:
		return ""
	}
	return raw
}
