package document

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var wordFormat = &format{
	name:       "Word",
	extensions: []string{".docx"},
	mediaTypes: []string{"application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
	binary:     true,
	sniff:      sniffOffice("word/document.xml"),
	parse:      readWord,
}

// wordParts hold a document's text. The headers and footers are numbered from 1, and there are seldom more than three.
var wordParts = []string{
	"document", "footnotes", "endnotes", "header1", "header2", "header3", "footer1", "footer2", "footer3",
}

func readWord(b *builder, in *input) error {
	file, err := openOffice(in.file)
	if err != nil {
		return err
	}
	styles, err := file.part("word/styles.xml")
	if err != nil {
		return err
	}
	b.hasOwnHeadings = true
	w := wordWriter{b: b, styles: map[string]*xmlNode{}}
	for _, style := range styles.all("style") {
		w.styles[style.attr("styleId")] = style
	}
	for _, name := range wordParts {
		part, err := file.part("word/" + name + ".xml")
		if err != nil {
			return err
		}
		w.write(part)
		b.outline.close(1)
	}
	return nil
}

type wordWriter struct {
	b      *builder
	styles map[string]*xmlNode // by id
}

func (w wordWriter) write(n *xmlNode) {
	for _, child := range n.children {
		switch child.name {
		case "p":
			w.writeParagraph(child)
		case "tbl":
			addTable(w.b, drawingRows(child))
		case "del", "moveFrom":
		default:
			w.write(child)
		}
	}
}

func (w wordWriter) writeParagraph(p *xmlNode) {
	properties := p.child("pPr")
	styleID := properties.child("pStyle").attr("val")
	style := cmp.Or(w.styles[styleID], &xmlNode{})
	level := wordHeadingLevel(properties, style, styleID)
	switch {
	case level > 0:
		w.b.addHeading(level, runText(p))
	case properties.child("numPr").exists() || style.child("pPr", "numPr").exists():
		w.b.add(Item, runText(p))
	default:
		w.b.add(Paragraph, runText(p))
	}
}

// headingStyle matches the name of a built-in style, which is English whatever the language of Word.
var headingStyle = regexp.MustCompile(`(?i)^(?:heading ?([1-9])|title)$`)

// wordHeadingLevel returns 1 for the title, 2 and so on for headings, and 0 for any other paragraph.
func wordHeadingLevel(properties, style *xmlNode, styleID string) int {
	if match := headingStyle.FindStringSubmatch(cmp.Or(style.child("name").attr("val"), styleID)); match != nil {
		level, _ := strconv.Atoi(match[1])
		return level + 1
	}
	const bodyText = 9
	outline := cmp.Or(properties.child("outlineLvl").attr("val"), style.child("pPr", "outlineLvl").attr("val"))
	if level, err := strconv.Atoi(outline); err == nil && level >= 0 && level < bodyText {
		return level + 2
	}
	return 0
}

// runText returns the text below an element of Word or PowerPoint, less what is deleted, struck out or hidden.
func runText(n *xmlNode) string {
	var text strings.Builder
	writeRuns(&text, n)
	return oneLine(text.String())
}

func writeRuns(text *strings.Builder, n *xmlNode) {
	for _, child := range n.children {
		switch child.name {
		case "t":
			text.WriteString(child.allText())
		case "tab", "br", "cr":
			text.WriteByte(' ')
		case "noBreakHyphen":
			text.WriteByte('-')
		case "del", "moveFrom", "Fallback", "pPr", "rt": // a fallback repeats a text box
		case "p":
			text.WriteByte(' ')
			writeRuns(text, child)
			text.WriteByte(' ')
		case "r":
			writeRun(text, child)
		default:
			writeRuns(text, child)
		}
	}
}

func writeRun(text *strings.Builder, run *xmlNode) {
	properties := run.child("rPr")
	isOn := func(name string) bool {
		switched := properties.child(name)
		return switched.exists() && switched.attr("val") != "0" && switched.attr("val") != "false"
	}
	isStruckOnSlide := properties.attr("strike") == "sngStrike" || properties.attr("strike") == "dblStrike"
	if isOn("strike") || isOn("dstrike") || isOn("vanish") || isStruckOnSlide {
		return
	}
	isRaised := properties.child("vertAlign").attr("val") == "superscript"
	if isRaised && isExponent(text.String(), run.child("t").allText()) {
		text.WriteByte('^')
	}
	writeRuns(text, run)
}

// drawingRows returns the cells of a table of Word or PowerPoint. A cell that spans rows is repeated in each.
func drawingRows(table *xmlNode) (rows [][]string) {
	var above []string
	for _, tr := range table.all("tr") {
		row := make([]string, min(spanColumns, tr.child("trPr", "gridBefore").count("val")), spanColumns)
		if !tr.child("trPr", "gridBefore").exists() {
			row = row[:0]
		}
		for _, cell := range tr.all("tc") {
			text := runText(cell)
			merge := cell.child("tcPr", "vMerge")
			continuesAbove := merge.exists() && merge.attr("val") != "restart" || cell.attr("vMerge") != ""
			if continuesAbove && len(row) < len(above) {
				text = above[len(row)]
			}
			span := min(spanColumns, cell.child("tcPr", "gridSpan").count("val"))
			row = append(row, text)
			row = append(row, make([]string, span-1)...)
		}
		above = row
		rows = append(rows, cleanRow(row))
	}
	return rows
}
