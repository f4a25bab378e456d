package document_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"krawl/internal/text/document"
)

// makePDF returns a file with a page for each content stream. trailer is added to its trailer dictionary.
func makePDF(trailer string, pages ...string) string {
	const (
		catalog = "<</Type/Catalog/Pages 2 0 R>>"
		font    = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
		page    = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
		stream  = "<</Length %d>>\nstream\n%s\nendstream"
	)
	objects := []string{catalog, "", font} // the page tree is filled in below
	var kids strings.Builder
	for _, content := range pages {
		number := len(objects) + 1
		fmt.Fprintf(&kids, "%d 0 R ", number)
		objects = append(objects, fmt.Sprintf(page, number+1), fmt.Sprintf(stream, len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), &kids)

	var file, offsets strings.Builder
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&offsets, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	xrefOffset := file.Len()
	size := len(objects) + 1
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n%s", size, &offsets)
	fmt.Fprintf(&file, "trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", size, trailer, xrefOffset)
	return file.String()
}

// drawText returns the operators that draw lines of text, from height y down.
func drawText(size, y int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf %d TL 72 %d Td (%s) Tj ET\n", size, size*6/5, y, strings.Join(lines, ") Tj T* ("))
}

func TestPDF(t *testing.T) {
	page := func(number int, body ...string) string {
		return drawText(8, 770, "Acme report") + strings.Join(body, "") + drawText(8, 30, strconv.Itoa(number))
	}
	first := page(1,
		drawText(18, 720, "Bridges"),
		drawText(10, 690,
			"The well-known bridge was opened in 1932 by the mayor of",
			"Sydney, after eight years of work and a very long construc-",
			"tion. It is grey."),
		drawText(10, 640, "Tolls are low.", `\225 Cars pay four dollars.`, `\225 Bicycles pay nothing.`),
		drawText(10, 590,
			"Its arch is made of steel from England, and it is a very well-",
			"known sight, which ships pass under on their way out to the"),
	)
	second := page(2,
		drawText(10, 720, "open sea."),
		drawText(18, 680, "Tunnels"),
		drawText(10, 650, "There is one."),
	)
	want := []string{
		"Acme report",
		"# Bridges",
		"The well-known bridge was opened in 1932 by the mayor of Sydney, " +
			"after eight years of work and a very long construction. It is grey.",
		"Tolls are low.",
		"- Cars pay four dollars.",
		"- Bicycles pay nothing.",
		"Its arch is made of steel from England, and it is a very well-known sight, " +
			"which ships pass under on their way out to the open sea.",
		"# Tunnels",
		"There is one.",
	}
	checkBlocks(t, "download", []blocksCase{{name: "layout", content: makePDF("", first, second), want: want}})
}

func TestUnreadablePDFsSayWhy(t *testing.T) {
	text := drawText(10, 700, "A fact.")
	whole := makePDF("", text)
	key := strings.Repeat("ab", 32)
	encryption := "/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<" + key + ">/U<" + key + ">>>"
	files := map[string]string{
		"cut short":  whole[:len(whole)-40],
		"damaged":    "%PDF-1.4\nnothing\n%%EOF",
		"scan":       makePDF("", "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"),
		"encrypted":  makePDF(encryption, text),
		"more pages": makePDF("", make([]string, 1001)...),
	}
	for want, file := range files {
		_, err := document.Read([]byte(file), document.Hint{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestPDFTables(t *testing.T) {
	table := [][]string{{"Vessel", "Length", "Fee"}, {"Dinghy", "4 m", "$20"}, {"Sailing yacht", "", "$135"}}
	cell := func(row, column int) string {
		return fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", 72+120*column, 680-16*row, table[row][column])
	}
	byRows := drawText(10, 720, "Fees are due in May.")
	byColumns := byRows
	for i := range 9 {
		byRows += cell(i/3, i%3)
		byColumns += cell(i%3, i/3)
	}
	want := []string{
		"Fees are due in May.", "| Vessel: Dinghy; Length: 4 m; Fee: $20", "| Vessel: Sailing yacht; Fee: $135",
	}
	checkBlocks(t, "a.pdf", []blocksCase{
		{name: "drawn by rows", content: makePDF("", byRows), want: want},
		{name: "drawn by columns", content: makePDF("", byColumns), want: want},
	})
}

func TestAFilledPDFForm(t *testing.T) {
	const field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(business_name)/V(Copper Pot)/Rect[72 600 300 620]>>"
	// PDFium rebuilds the table of offsets that these edits spoil.
	form := strings.NewReplacer(
		"/Type/Catalog", "/Type/Catalog/AcroForm<</Fields[9 0 R]>>",
		"/Type/Page/", "/Annots[9 0 R]/Type/Page/",
		"xref\n0", "9 0 obj\n"+field+"\nendobj\nxref\n0",
	).Replace(makePDF("", drawText(10, 720, "Please fill this in.")))
	want := []string{"Please fill this in.", "| business name: Copper Pot"}
	checkBlocks(t, "a.pdf", []blocksCase{{name: "text field", content: form, want: want}})
}
