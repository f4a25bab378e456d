package document

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

var xmlFormat = &format{
	name:          "feeds and other XML",
	extensions:    []string{".xml", ".rss", ".atom"},
	mediaTypes:    []string{"application/xml", "text/xml", "application/rss+xml", "application/atom+xml"},
	hasCharsetTag: true,
	sniff:         sniffXML,
	parse:         readXML,
}

var (
	xmlStart       = regexp.MustCompile(`(?s)^\s*(<!--.*?-->\s*)*<(\?xml|(rss|feed|rdf:RDF|svg)[\s>])`)
	xmlDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	// lateFeedStart captures the start of a feed, which a server's warning may come before.
	lateFeedStart = regexp.MustCompile(`(?s)^.{0,1000}?(<\?xml\s[^>]*>\s*(<\?.*?\?>\s*)*<(rss|feed|rdf:RDF)[\s>])`)
	feedRoot      = regexp.MustCompile(`<(rss|feed|rdf:RDF)[\s>]`)
)

// sniffXML leaves XHTML to the HTML parser. A feed may have <html> in its entries.
func sniffXML(in *input, declared bool) bool {
	start := head(in.text)
	if isHTMLPage(start) {
		return false
	}
	if (declared || in.declared == nil) && lateFeedStart.MatchString(start) {
		return true
	}
	hasHTML := strings.Contains(start, "<html")
	if xmlStart.MatchString(start) {
		return !hasHTML || feedRoot.MatchString(start)
	}
	return declared && !hasHTML && strings.HasPrefix(strings.TrimSpace(start), "<")
}

func readXML(b *builder, in *input) error {
	// The text is UTF-8 by now, whatever its declaration says.
	text := in.text
	if match := lateFeedStart.FindStringSubmatchIndex(head(text)); match != nil {
		text = text[match[2]:]
	}
	text = strings.TrimPrefix(text, xmlDeclaration.FindString(head(text)))
	// A feed is parsed here too, since gofeed bounds neither its depth nor its elements.
	root, err := parseXML(text)
	if err != nil {
		return err
	}
	switch strings.ToLower(root.name) {
	case "rss", "feed", "rdf":
		return readFeed(b, text)
	case "svg":
		return noTextError{&unsupportedError{what: "an SVG picture"}}
	}
	writeXML(b, root)
	return nil
}

// xmlNode is an element or, if it has no name, text.
type xmlNode struct {
	name       string
	text       string
	attributes []xml.Attr
	children   []*xmlNode
}

// parseXML returns the root element.
func parseXML(text string) (*xmlNode, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	var open []*xmlNode
	elements := 0
	for elements <= maxParts {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, ErrEmpty
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return nil, fmt.Errorf("the XML is damaged or cut short at line %d", line)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements++
			open = append(open, &xmlNode{name: token.Name.Local, attributes: token.Attr})
			if len(open) > maxDepth {
				return nil, errTooDeep
			}
		case xml.CharData:
			if len(open) > 0 {
				open[len(open)-1].appendChild(&xmlNode{text: string(token)})
			}
		case xml.EndElement:
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			if len(open) == 0 {
				return closed, nil
			}
			open[len(open)-1].appendChild(closed)
		}
	}
	return nil, errTooManyParts
}

func (n *xmlNode) appendChild(child *xmlNode) { n.children = append(n.children, child) }

// hasOwnText reports whether n has text outside its child elements.
func (n *xmlNode) hasOwnText() bool {
	return slices.ContainsFunc(n.children, func(child *xmlNode) bool { return !isBlank(child.text) })
}

// allText returns the text of n and its descendants.
func (n *xmlNode) allText() string { return string(n.appendText(nil)) }

func (n *xmlNode) appendText(text []byte) []byte {
	text = append(text, n.text...)
	for _, child := range n.children {
		text = child.appendText(text)
	}
	return text
}

// isShortField reports whether n is a short text with no attributes.
func (n *xmlNode) isShortField() bool {
	return n.hasOwnText() && len(n.attributes) == 0 && len(n.allText()) <= maxLabel
}

func (n *xmlNode) attributeCells() []Cell {
	var cells []Cell
	for _, a := range n.attributes {
		if a.Name.Space == "" && a.Name.Local != "xmlns" {
			cells = appendCell(cells, a.Name.Local, a.Value)
		}
	}
	return cells
}

// writeXML adds an element's attributes and fields as one row. A field that is
// long or repeated is prose or a list, and gets a block of its own.
func writeXML(b *builder, n *xmlNode) {
	cells := n.attributeCells()
	if n.hasOwnText() {
		if len(cells) == 0 {
			b.add(Paragraph, n.allText())
		} else {
			b.addRow(appendCell(cells, n.name, n.allText()))
		}
		return
	}
	uses := map[string]int{}
	for _, child := range n.children {
		uses[child.name]++
	}
	for _, child := range n.children {
		if child.name == "" {
			continue
		}
		if uses[child.name] == 1 && child.isShortField() {
			cells = appendCell(cells, child.name, child.allText())
			continue
		}
		b.addRow(cells)
		cells = nil
		writeXML(b, child)
	}
	b.addRow(cells)
}
