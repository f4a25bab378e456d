package document

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// codeIndent is the indent from which a line is code.
const codeIndent = 4

// siteBlock is markup of a site generator that takes whole lines, such as an import, a tag or a note's
// fence. Its children are the text that it shows: its captions, and the lines that are indented under it.
type siteBlock struct {
	ast.BaseBlock
	end      int // of its own markup, in the source
	captions []byteRange
	// hasContent says that indented lines belong to it, and are not code.
	hasContent bool
	// maxIndent bounds how much further than the block its content is indented, if it is not 0.
	maxIndent int

	indent        int // of its first line
	contentIndent int // 0 until its content has begun
}

var kindSiteBlock = ast.NewNodeKind("SiteBlock")

func (*siteBlock) Kind() ast.NodeKind { return kindSiteBlock }

func (n *siteBlock) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// siteBlockParser parses a siteBlock.
type siteBlockParser struct{}

func (siteBlockParser) Trigger() []byte             { return []byte("ie<{:!?=/[") }
func (siteBlockParser) CanInterruptParagraph() bool { return true }
func (siteBlockParser) CanAcceptIndentedLine() bool { return true }

func (siteBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (siteBlockParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	s := scannerOf(pc)
	line, segment := reader.PeekLine()
	indent, _ := util.IndentWidth(line, reader.LineOffset())
	start := segment.Stop - len(util.TrimLeftSpace(line))
	inParagraph := ast.IsParagraph(pc.LastOpenedBlock().Node)

	var block *siteBlock
	switch first := s.source[start]; {
	case indent >= codeIndent && (s.openElements == 0 || first != '<'):
		// It is code.
	case first == '<' || first == '{':
		block = s.lineOfTags(start, inParagraph)
	case first == '[':
		if parent.Kind() == ast.KindBlockquote && !parent.HasChildren() {
			block = matchFence(alertFence, s.source[start:segment.Stop], start)
		}
	case first == 'i' || first == 'e':
		if parent.Kind() == ast.KindDocument && indent == 0 && !inParagraph {
			block = s.moduleStatement(start)
		}
	case !inParagraph && definitionMarker.Match(line):
		return openDefinition(reader), parser.HasChildren
	default:
		block = noteFence(s.source[start:segment.Stop], start)
	}
	if block == nil {
		return nil, parser.NoChildren
	}

	block.indent = indent
	for _, caption := range block.captions {
		paragraph := ast.NewTextBlock()
		paragraph.Lines().Append(text.NewSegment(caption.start, caption.end))
		block.AppendChild(block, paragraph)
	}
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

func (siteBlockParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	block := node.(*siteBlock)
	line, segment := reader.PeekLine()
	switch {
	case segment.Start < block.end:
		reader.AdvanceToEOL()
		return parser.Continue | parser.NoChildren
	case !block.hasContent:
		return parser.Close
	case util.IsBlank(line):
		reader.AdvanceToEOL()
		return parser.Continue | parser.HasChildren
	}

	indent, _ := util.IndentWidth(line, reader.LineOffset())
	if block.contentIndent == 0 && indent > block.indent {
		block.contentIndent = indent
		if block.maxIndent > 0 {
			block.contentIndent = min(indent, block.indent+block.maxIndent)
		}
	}
	isInCode := pc.LastOpenedBlock().Node.Kind() == ast.KindFencedCodeBlock
	if indent <= block.indent && !isInCode {
		return parser.Close
	}
	offset, padding := util.IndentPosition(line, reader.LineOffset(), min(indent, block.contentIndent))
	reader.AdvanceAndSetPadding(offset, padding)
	return parser.Continue | parser.HasChildren
}

// definitionMarker opens the body of a definition, which may hold notes and further paragraphs.
var definitionMarker = regexp.MustCompile(`^: {1,3}\S`)

func openDefinition(reader text.Reader) *siteBlock {
	line, _ := reader.PeekLine()
	reader.Advance(len(line) - len(bytes.TrimLeft(line[1:], " ")))
	return &siteBlock{hasContent: true, maxIndent: codeIndent}
}

func (s *tagScanner) moduleStatement(start int) *siteBlock {
	end, ok := s.moduleStatementEnd(start)
	if !ok {
		return nil
	}
	return &siteBlock{end: end}
}

// lineOfTags reads tags that have nothing else on their lines. Within a paragraph, a template's
// statements are left to the inline parser, since the sentence may go on after them.
func (s *tagScanner) lineOfTags(start int, inParagraph bool) *siteBlock {
	var tags []siteTag
	for at := start; at < len(s.source) && s.source[at] != '\n'; {
		tag, ok := s.tagAt(at)
		isInline := tag.kind == valueTag || (tag.kind == statementTag && inParagraph)
		if !ok || isInline {
			return nil
		}
		tags = append(tags, tag)
		at = len(s.source) - len(bytes.TrimLeft(s.source[tag.end:], " \t"))
	}

	block := &siteBlock{end: tags[len(tags)-1].end}
	for _, tag := range tags {
		block.captions = append(block.captions, s.captions(tag)...)
		switch tag.kind {
		case codeTag:
			code := ast.NewCodeBlock()
			code.Lines().Append(text.NewSegment(tag.codeStart, tag.codeEnd))
			block.AppendChild(block, code)
		case openingTag:
			block.hasContent = true
			if isComponent(tag.name) {
				s.openElements++
			}
		case closingTag:
			s.openElements = max(s.openElements-1, 0)
		default:
			// It holds nothing.
		}
	}
	return block
}

// Each pattern matches a whole line that opens or closes a note, and captures its title.
var (
	// GitHub's "> [!NOTE]".
	alertFence = regexp.MustCompile(`^\[![a-zA-Z]+\][-+]?(?:\s+(\S.*?))?\s*$`)
	// Docusaurus's ":::tip[Title]", VitePress's "::: tip Title" and their like.
	colonFence = regexp.MustCompile(
		`^:{3,}[ \t]*(?:[a-zA-Z][\w.-]*)?(?:\[(.*)\])?(?:\{[^{}]*\})?(?:[ \t]+([^\s:].*?))??(?:\s*:{3,})?\s*$`)
	// PyMdown's "/// tip | Title".
	slashFence = regexp.MustCompile(`^/{3,}(?: +[\w-]+(?: *\| *(\S.*?))?)?\s*$`)
	// MkDocs's `!!! tip "Title"`, `??? tip` and `=== "Tab"`. An unquoted title needs a known type before it.
	indentedFence = regexp.MustCompile(`^(?:` +
		`(?:!!!|\?\?\?\+?) *[\w-]+(?: inline(?: end)?)?|` +
		`(?:!!!|\?\?\?\+?|===[!+]?)(?: *[\w-]+)* +"(.*)"|` +
		`!!! +(?i:note|tip|info|important|warning|danger|caution|example) +(\S.*?))\s*$`)
)

// noteFence reads a line, which is at this offset, if it opens or closes a note.
func noteFence(line []byte, start int) *siteBlock {
	switch line[0] {
	case ':':
		return matchFence(colonFence, line, start)
	case '/':
		return matchFence(slashFence, line, start)
	}
	block := matchFence(indentedFence, line, start)
	if block != nil {
		block.hasContent = true
		block.maxIndent = codeIndent
	}
	return block
}

func matchFence(pattern *regexp.Regexp, line []byte, start int) *siteBlock {
	match := pattern.FindSubmatchIndex(line)
	if match == nil {
		return nil
	}
	return &siteBlock{end: start, captions: capturedRanges(match, start)}
}
