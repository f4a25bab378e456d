package document

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gtext "github.com/yuin/goldmark/text"
)

var markdownFormat = &format{
	name:        "Markdown",
	extensions:  []string{".md", ".markdown", ".mdown", ".mkd", ".mdx"},
	isDivisible: true,
	mediaTypes:  []string{"text/markdown", "text/x-markdown"},
	// Markdown may open like any other format, so it is tried early, and only if it is declared.
	sniff: func(in *input, declared bool) bool { return declared && !isHTMLPage(in.text) },
	parse: readMarkdown,
}

func readMarkdown(b *builder, in *input) error {
	text := readFrontMatter(b, in.text)
	// The syntax tree of so many lines and cells would not fit in a Permit.
	if strings.Count(text, "\n")+strings.Count(text, "|") > maxParts {
		readText(b, text)
		return nil
	}
	source := []byte(text)
	m := markdownWriter{b: b, source: source, tags: newTagScanner(source)}
	pc := parser.NewContext()
	pc.Set(tagScannerKey, m.tags)
	root := markdownParser().Parse(gtext.NewReader(withPlainTargets(source)), parser.WithContext(pc))
	m.writeBlocks(root, Paragraph)
	return nil
}

// markdownWriter adds the nodes of a syntax tree to a builder.
type markdownWriter struct {
	b      *builder
	source []byte
	tags   *tagScanner
}

func (m markdownWriter) writeBlocks(parent ast.Node, kind Kind) {
	// Each node is detached once it is written, since the tree is far larger than its text.
	for n := parent.FirstChild(); n != nil; n = parent.FirstChild() {
		parent.RemoveChild(parent, n)
		switch n := n.(type) {
		case *ast.Heading:
			m.b.addHeading(n.Level, m.inlineText(n))
		case *ast.Paragraph, *ast.TextBlock:
			m.b.addProse(kind, m.inlineText(n), m.wordPlaces(n))
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			m.b.add(Code, string(n.Lines().Value(m.source)))
		case *ast.HTMLBlock:
			m.writeHTML(n, kind)
		case *ast.ListItem:
			m.writeBlocks(n, Item)
		case *ast.List:
			m.writeList(n)
		case *east.Table:
			m.writeTable(n)
		default:
			m.writeBlocks(n, kind)
		}
	}
}

// writeList keeps the number of a lone item that does not count from one, since
// "1984. It was a cold year" is prose.
func (m markdownWriter) writeList(list *ast.List) {
	item := list.FirstChild()
	isLoneItem := list.ChildCount() == 1 && item.ChildCount() == 1
	if list.Start > 1 && isLoneItem && item.FirstChild().Kind() == ast.KindTextBlock {
		number := strconv.Itoa(list.Start) + string(list.Marker)
		m.b.add(Paragraph, number+" "+m.inlineText(item.FirstChild()))
		return
	}
	m.writeBlocks(list, Item)
}

func (m markdownWriter) writeTable(table *east.Table) {
	rows := make([][]tableCell, 0, table.ChildCount())
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([]tableCell, 0, row.ChildCount())
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			text := strings.ReplaceAll(m.inlineText(cell), `\|`, "|") // escaped even inside code
			cells = append(cells, tableCell{text: oneLine(text), header: row.Kind() == east.KindTableHeader})
		}
		rows = append(rows, cells)
	}
	writeTable(m.b, rows)
}

func (m markdownWriter) writeHTML(block *ast.HTMLBlock, kind Kind) {
	lines := block.Lines()
	if block.HasClosure() {
		lines.Append(block.ClosureLine)
	}
	source := m.tags.htmlWithoutTags(lines.Sliced(0, lines.Len()))
	root, err := parseVisibleHTML(source)
	if err != nil {
		m.b.add(kind, source)
		return
	}
	writeBlocks(m.b, root)
}
