package document

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// siteInline is a site generator's tag within a line.
type siteInline struct {
	ast.BaseInline
	tag siteTag
}

var kindSiteInline = ast.NewNodeKind("SiteInline")

func (*siteInline) Kind() ast.NodeKind { return kindSiteInline }

func (n *siteInline) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// siteInlineParser parses a siteInline.
type siteInlineParser struct{}

func (siteInlineParser) Trigger() []byte { return []byte("<{") }

func (siteInlineParser) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	_, segment := reader.PeekLine()
	tag, ok := scannerOf(pc).tagAt(segment.Start)
	lastLine := block.Lines().At(block.Lines().Len() - 1)
	// ${{ a }} is of a workflow's file, and no site generator's.
	if !ok || tag.end > lastLine.Stop || (tag.kind == valueTag && reader.PrecendingCharacter() == '$') {
		return nil
	}
	for segment.Stop < tag.end {
		reader.AdvanceLine()
		_, segment = reader.PeekLine()
	}
	reader.Advance(tag.end - segment.Start)
	return &siteInline{tag: tag}
}

// attributesParser drops a list of attributes, such as a heading's {#id} or a link's {: .button}.
type attributesParser struct{}

const attribute = `(?:[#.][^\s{}]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+))`

var attributeList = regexp.MustCompile(
	`^\\?\{(?::\s*(?:no_)?toc\s*|(?::\s*|\s*)` + attribute + `(?:\s+(?:` + attribute + `|[\w-]+))*\s*)\}`)

// Trigger has the backslash with which MDX needs the brace escaped.
func (attributesParser) Trigger() []byte { return []byte(`{\`) }

func (attributesParser) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	const maxListBytes = 500
	line, _ := reader.PeekLine()
	list := attributeList.Find(line[:min(len(line), maxListBytes)])
	if list == nil {
		return nil
	}
	// Anywhere else, {#fff} or {a=1} may be prose.
	isKramdown := list[1] == ':'
	followsMarkup := strings.ContainsRune(")]*`:", reader.PrecendingCharacter())
	endsLine := util.IsBlank(line[len(list):])
	hasSelector := bytes.ContainsAny(bytes.TrimLeft(list, `\{ `)[:1], "#.")
	isOfBlock := endsLine && hasSelector && (block.Kind() == ast.KindHeading || startsLine(block))
	if !isKramdown && !followsMarkup && !isOfBlock {
		return nil
	}
	reader.Advance(len(list))
	return &siteInline{tag: siteTag{kind: commentTag}}
}

// startsLine reports whether the next node of a block that is being parsed is the first of its line.
func startsLine(block ast.Node) bool {
	last, isText := block.LastChild().(*ast.Text)
	return !block.HasChildren() || (isText && last.SoftLineBreak())
}
