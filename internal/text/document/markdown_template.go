package document

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"krawl/internal/text/lang"

	"github.com/yuin/goldmark/text"
)

// unknownValue stands for a value that a site generator would have filled in.
const unknownValue = "…"

// templateSyntaxes lists the tags in braces. An opener comes before those that it starts with.
var templateSyntaxes = []struct {
	opener, closer string
	kind           tagKind
}{
	{"{{<", ">}}", statementTag},
	{"{{%", "%}}", statementTag},
	{"{{", "}}", valueTag},
	{"{%", "%}", statementTag},
	{"{# ", "#}", commentTag},
	{"{#-", "#}", commentTag},
	{"{#\n", "#}", commentTag},
	{"{/*", "*/}", commentTag},
}

var (
	// statementName has the slash of a shortcode's end. It does not match {{</* escaped */>}}, which is shown.
	statementName = regexp.MustCompile(`^[-+]?\s*(/?)\s*([a-zA-Z_#][\w./-]*)`)
	// needsEnd are the statements that are prose about a template unless something ends them.
	needsEnd = lang.Set("if unless for case capture block macro call filter with raw comment highlight")
	// siteValue matches a value that only a site generator has.
	siteValue = regexp.MustCompile(
		`^\{\{-?\s*(site|page|layout|include|config)\.|\|\s*(relative|absolute)_url\b`)
)

// templateTagAt reads a tag of Liquid, Jinja or Hugo, or a comment of MDX.
func (s *tagScanner) templateTagAt(start int) (siteTag, bool) {
	tag, ok := s.bracedTagAt(start)
	if !ok || tag.kind != statementTag {
		return tag, ok
	}
	isShortcode := s.source[start+1] == '{'
	if !isShortcode {
		if needsEnd[tag.name] && !s.ended[tag.name] {
			return siteTag{}, false
		}
		s.isTemplate = true
	}

	endName := "end" + tag.name
	if isShortcode {
		endName = "/" + tag.name
	}
	switch tag.name {
	case "comment":
		return s.enclose(tag, commentTag, endName), true
	case "highlight", "codeblock":
		return s.enclose(tag, codeTag, endName), true
	}
	return tag, true
}

// bracedTagAt reads one tag, without what it may enclose.
func (s *tagScanner) bracedTagAt(start int) (siteTag, bool) {
	for _, syntax := range templateSyntaxes {
		if !bytes.HasPrefix(s.source[start:], []byte(syntax.opener)) {
			continue
		}
		inside := start + len(syntax.opener)
		end, ok := s.endOf(inside, syntax.closer)
		if !ok {
			break
		}
		tag := siteTag{kind: syntax.kind, start: start, end: end}
		if tag.kind != statementTag {
			return tag, true
		}
		if match := statementName.FindSubmatch(s.source[inside:end]); match != nil {
			tag.name = string(match[1]) + string(match[2])
			return tag, true
		}
		break
	}
	return siteTag{}, false
}

// enclose extends a tag to the next one with this name, and gives it a kind. With none, it returns the tag as it is.
func (s *tagScanner) enclose(tag siteTag, kind tagKind, endName string) siteTag {
	for at := tag.end; at-tag.start < maxTagBytes; {
		next, ok := s.endOf(at, "{")
		if !ok {
			break
		}
		if last, ok := s.bracedTagAt(next - 1); ok && last.name == endName {
			return siteTag{kind: kind, start: tag.start, end: last.end, codeStart: tag.end, codeEnd: last.start}
		}
		at = next
	}
	return tag
}

// shownText returns what a reader sees of a tag within a line. A {{ placeholder }} is
// text unless the source is known to be a template, since a page may be about it.
func (s *tagScanner) shownText(tag siteTag) string {
	if tag.kind == codeTag {
		return string(s.source[tag.codeStart:tag.codeEnd])
	}
	if tag.kind != valueTag {
		return s.standIn(tag)
	}
	written := s.source[tag.start:tag.end]
	if s.isTemplate || siteValue.Match(written) {
		return unknownValue
	}
	return string(written)
}

// standIn returns the words that take the place of a tag in its sentence. A tag that encloses its text has none.
func (s *tagScanner) standIn(tag siteTag) string {
	isLoneStatement := tag.kind == statementTag && !s.ended[tag.name] && !strings.HasPrefix(tag.name, "/")
	if tag.kind != emptyTag && !isLoneStatement {
		return ""
	}
	var captions []string
	for _, caption := range s.captions(tag) {
		captions = append(captions, string(s.source[caption.start:caption.end]))
	}
	isShortcode := bytes.HasPrefix(s.source[tag.start:], []byte("{{"))
	if len(captions) == 0 && isShortcode {
		return unknownValue
	}
	return strings.Join(captions, " ")
}

var htmlCodeTag = regexp.MustCompile(`^<(/?)(?:pre|code)[\s>]`)

// htmlWithoutTags returns the lines of an HTML block with no template's tags, except in its code.
func (s *tagScanner) htmlWithoutTags(lines []text.Segment) string {
	var out strings.Builder
	isInCode := false
	at := 0
	for _, line := range lines {
		for at = max(at, line.Start); at < line.Stop; {
			if s.source[at] == '<' {
				if match := htmlCodeTag.FindSubmatch(s.source[at:min(at+len("</code>"), line.Stop)]); match != nil {
					isInCode = len(match[1]) == 0
				}
			}
			if s.source[at] == '{' && !isInCode {
				if tag, ok := s.tagAt(at); ok && tag.end <= lines[len(lines)-1].Stop {
					out.WriteString(s.shownHTML(tag))
					at = tag.end
					continue
				}
			}
			out.WriteByte(s.source[at])
			at++
		}
	}
	return out.String()
}

func (s *tagScanner) shownHTML(tag siteTag) string {
	if tag.kind == codeTag {
		return "<pre>" + html.EscapeString(s.shownText(tag)) + "</pre>"
	}
	return s.shownText(tag)
}

// templatedTarget matches the target of a link or of its definition, as far as its last tag.
var templatedTarget = regexp.MustCompile(`\](?:\(|: )[ \t]*((?:[^\s(){}]*\{[{%][^\n}]+\}\}?)+)`)

// withPlainTargets returns the source with letters in place of the tags in links' targets, whose spaces
// would keep "[a]({{ site.url }}/b)" from being a link. Every offset stays, so text is taken from the source itself.
func withPlainTargets(source []byte) []byte {
	if !bytes.Contains(source, []byte("{{")) && !bytes.Contains(source, []byte("{%")) {
		return source
	}
	plain := bytes.Clone(source)
	for _, match := range templatedTarget.FindAllSubmatchIndex(source, maxParts) {
		for i := match[2]; i < match[3]; i++ {
			plain[i] = 'x'
		}
	}
	return plain
}
