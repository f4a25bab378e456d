package document

import (
	"slices"
	"strings"
)

var openDocumentFormat = &format{
	name:       "OpenDocument",
	extensions: []string{".odt", ".ods", ".odp"},
	mediaTypes: []string{
		"application/vnd.oasis.opendocument.text",
		"application/vnd.oasis.opendocument.spreadsheet",
		"application/vnd.oasis.opendocument.presentation",
	},
	binary: true,
	sniff:  sniffOffice("content.xml"),
	parse:  readOpenDocument,
}

func readOpenDocument(b *builder, in *input) error {
	file, err := openOffice(in.file)
	if err != nil {
		return err
	}
	content, err := file.part("content.xml")
	if err != nil {
		return err
	}
	body := content.child("body")
	w := openDocumentWriter{b: b, struck: map[string]bool{}, isSheets: body.child("spreadsheet").exists()}
	for _, style := range content.all("style") {
		line := style.child("text-properties").attr("text-line-through-style")
		w.struck[style.attr("name")] = line != "" && line != "none"
	}
	b.hasOwnHeadings = true
	b.noTitleHeading = w.isSheets
	w.write(body, Paragraph)
	if w.cells > maxCells {
		return errTooManyCells
	}
	return nil
}

type openDocumentWriter struct {
	b        *builder
	struck   map[string]bool // by the name of a style
	isSheets bool
	cells    int // so far, with their repeats
}

func (w *openDocumentWriter) write(n *xmlNode, kind Kind) {
	for _, child := range n.children {
		switch {
		case child.name == "h":
			w.b.addHeading(child.count("outline-level")+1, w.text(child))
		case child.name == "p" && child.attr("style-name") == "Title", child.attr("class") == "title":
			w.b.addHeading(1, w.text(child))
		case child.name == "p":
			w.b.add(kind, w.text(child))
		case child.name == "list-item":
			w.write(child, Item)
		case child.name == "table" && w.isSheets:
			addSheet(w.b, child.attr("name"), w.rows(child))
		case child.name == "table":
			addTable(w.b, w.rows(child))
		case child.name != "tracked-changes":
			w.write(child, kind)
		}
	}
}

func (w *openDocumentWriter) text(n *xmlNode) string {
	var text strings.Builder
	w.writeText(&text, n)
	return oneLine(text.String())
}

func (w *openDocumentWriter) writeText(text *strings.Builder, n *xmlNode) {
	if w.struck[n.attr("style-name")] || n.name == "annotation" || n.name == "note-citation" {
		return
	}
	isBreak := slices.Contains([]string{"s", "tab", "line-break", "p", "h"}, n.name)
	if isBreak {
		text.WriteByte(' ')
	}
	text.WriteString(n.text)
	for _, child := range n.children {
		w.writeText(text, child)
	}
	if isBreak {
		text.WriteByte(' ')
	}
}

// rows returns a table's cells. Like cells and rows are written once with a count, the empty ones up to the sheet's
// edge.
func (w *openDocumentWriter) rows(table *xmlNode) (rows [][]string) {
	for _, tr := range table.all("table-row") {
		row := w.row(tr)
		for range tr.count("number-rows-repeated") {
			rows = appendRow(rows, row)
			w.cells += len(row)
			if len(row) == 0 || w.cells > maxCells {
				break
			}
		}
		if w.cells > maxCells {
			return nil
		}
	}
	return rows
}

func (w *openDocumentWriter) row(tr *xmlNode) (row []string) {
	gap := 0 // the empty cells since the last value
	for _, cell := range tr.children {
		if !cell.exists() {
			continue
		}
		count := min(cell.count("number-columns-repeated"), maxCells)
		text := w.text(cell)
		if text == "" {
			gap = min(gap+count, maxCells)
			continue
		}
		if len(row) > maxCells {
			break
		}
		row = append(row, make([]string, gap)...)
		row = append(row, slices.Repeat([]string{text}, count)...)
		gap = 0
	}
	return row
}
