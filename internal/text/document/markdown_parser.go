package document

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark takes quadratic time over deep nesting, unmatched marks and ragged
// tables. Beyond these limits markup is read as the characters that it is.
const (
	maxNesting = 32
	// maxBlockMarks counts brackets, stars and the like, each of which may scan its whole block.
	maxBlockMarks = 400
	// maxDefinitionLines is the most lines in a paragraph that is searched for link definitions.
	maxDefinitionLines = 2000
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	blocks := append(parser.DefaultBlockParsers(), util.Prioritized(siteBlockParser{}, 850)) // before HTML
	for i, p := range blocks {
		if inner := p.Value.(parser.BlockParser); inner.Trigger() != nil {
			blocks[i].Value = shallowBlocks{inner}
		}
	}
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(siteInlineParser{}, 350)) // before HTML
	inlines = append(inlines, util.Prioritized(newDoubleTildes(), 500))
	for i, p := range inlines {
		inlines[i].Value = boundedInlines{p.Value.(parser.InlineParser)}
	}
	// Backslashes are too common to count as marks, and a list of attributes is short.
	inlines = append(inlines, util.Prioritized(attributesParser{}, 360))
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(
			util.Prioritized(boundedParagraphs{parser.LinkReferenceParagraphTransformer, fewDefinitions}, 100),
			util.Prioritized(boundedParagraphs{extension.NewTableParagraphTransformer(), fewMissingCells}, 200),
		),
	)
})

// shallowBlocks opens no block deeper than maxNesting.
type shallowBlocks struct{ parser.BlockParser }

func (p shallowBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	// A list that has been opened must be given its item.
	if depth > maxNesting && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// boundedInlines stops parsing marks once a block, or the document, has had too many.
type boundedInlines struct{ parser.InlineParser }

// markCount counts the marks tried in the current block, and in the whole document.
type markCount struct {
	block        ast.Node
	inBlock, all int
}

var markCountKey = parser.NewContextKey()

func (p boundedInlines) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	count := pc.ComputeIfAbsent(markCountKey, func() any { return &markCount{} }).(*markCount)
	if count.block != block {
		count.block = block
		count.inBlock = 0
	}
	if count.inBlock == maxBlockMarks || count.all == maxParts {
		return nil
	}
	count.inBlock++
	count.all++
	return p.InlineParser.Parse(block, reader, pc)
}

// CloseBlock lets the link parser turn its unmatched brackets back into text.
func (p boundedInlines) CloseBlock(block ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, reader, pc)
	}
}

// boundedParagraphs skips the paragraphs that would be costly to transform.
type boundedParagraphs struct {
	parser.ParagraphTransformer
	isCheap func(lines *text.Segments, source []byte) bool
}

func (p boundedParagraphs) Transform(n *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if p.isCheap(n.Lines(), reader.Source()) {
		p.ParagraphTransformer.Transform(n, reader, pc)
	}
}

func fewDefinitions(lines *text.Segments, _ []byte) bool { return lines.Len() <= maxDefinitionLines }

// fewMissingCells reports whether padding every row to the widest is cheap.
func fewMissingCells(lines *text.Segments, source []byte) bool {
	var widest, all int
	for i := range lines.Len() {
		line := lines.At(i)
		cells := 1 + bytes.Count(line.Value(source), []byte("|"))
		widest = max(widest, cells)
		all += cells
	}
	return widest*lines.Len() <= 4*all
}
