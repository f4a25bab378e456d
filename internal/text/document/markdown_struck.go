package document

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// doubleTildes takes only ~~ for the mark of struck text, since a single tilde is as often "about" or a range.
type doubleTildes struct{ parser.InlineParser }

func newDoubleTildes() doubleTildes { return doubleTildes{extension.NewStrikethroughParser()} }

func (p doubleTildes) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return p.InlineParser.Parse(block, reader, pc)
}

var strikeTag = regexp.MustCompile(`^<(del|s|strike)(\s[^>]*)?>$`)

// maxStruckNodes bounds the search for the end of a struck text.
const maxStruckNodes = 50

// endOfStruck returns the tag that closes n, if n opens struck text as <del> does, or else nil.
func (m markdownWriter) endOfStruck(n *ast.RawHTML) ast.Node {
	match := strikeTag.FindSubmatch(n.Segments.Value(m.source))
	if match == nil {
		return nil
	}
	next := n.NextSibling()
	for i := 0; next != nil && i < maxStruckNodes; i++ {
		if tag, ok := next.(*ast.RawHTML); ok && string(tag.Segments.Value(m.source)) == "</"+string(match[1])+">" {
			return next
		}
		next = next.NextSibling()
	}
	return nil
}
