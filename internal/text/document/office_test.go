package document_test

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"krawl/internal/text/document"
)

// zipOf takes the name and the content of each part in turn.
func zipOf(t testing.TB, parts ...string) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(parts); i += 2 {
		part, err := archive.Create(parts[i])
		if err != nil {
			t.Fatal(err)
		}
		_, _ = part.Write([]byte(parts[i+1]))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// tableOf writes a table of Word or PowerPoint.
func tableOf(rows ...string) string {
	table := "<tbl>"
	for _, row := range rows {
		table += "<tr><tc><p><r><t>" + strings.ReplaceAll(
			row,
			",",
			"</t></r></p></tc><tc><p><r><t>",
		) + "</t></r></p></tc></tr>"
	}
	return table + "</tbl>"
}

func TestWord(t *testing.T) {
	body := `<?xml version="1.0"?><w:document xmlns:w="w"><w:body>
		<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Leave</w:t></w:r></w:p>
		<w:p><w:r><w:t xml:space="preserve">You get </w:t></w:r><w:del><w:r><w:delText>20</w:delText></w:r></w:del>
		<w:r><w:rPr><w:strike/></w:rPr><w:t>25</w:t></w:r><w:ins><w:r><w:t>27 days.</w:t></w:r></w:ins></w:p>
		<w:p><w:pPr><w:numPr/></w:pPr><w:r><w:t>Ask first</w:t></w:r></w:p>` +
		tableOf("Grade,Days", "A,30") + `</w:body></w:document>`
	file := zipOf(t,
		"word/document.xml", body,
		"word/styles.xml", `<styles><style styleId="berschrift1"><name val="heading 1"/></style></styles>`,
		"word/footnotes.xml", `<footnotes><footnote><p><r><t>Since May.</t></r></p></footnote></footnotes>`)
	want := []string{"# Leave", "You get 27 days.", "- Ask first", "| Grade: A; Days: 30", "Since May."}
	checkBlocks(t, "download", []blocksCase{{name: "handbook", content: file, want: want}})
}

func TestPowerPoint(t *testing.T) {
	slide := func(title, rest string) string {
		return `<sld>` + rest + `<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr>` +
			`<p><r><t>` + title + `</t></r></p></sp></sld>`
	}
	file := zipOf(t,
		"ppt/presentation.xml", `<p xmlns:r="r"><sldId id="1" r:id="b"/><sldId id="2" r:id="a"/></p>`,
		"ppt/_rels/presentation.xml.rels",
		`<r><Relationship Id="a" Target="slides/1.xml"/><Relationship Id="b" Target="/ppt/slides/2.xml"/></r>`,
		"ppt/slides/1.xml", slide("Prices", tableOf("Plan,Price", "Pro,20")),
		"ppt/slides/2.xml", slide("Aims", `<sp><p><r><t>Grow</t></r></p></sp>`),
		"ppt/slides/_rels/2.xml.rels", `<r><Relationship Id="n" Target="../notesSlides/1.xml"/></r>`,
		"ppt/notesSlides/1.xml", `<notes><sp><p><r><t>Slowly.</t></r></p></sp></notes>`)
	want := []string{"# Aims", "Grow", "Slowly.", "# Prices", "| Plan: Pro; Price: 20"}
	checkBlocks(t, "a.pptx", []blocksCase{{name: "slides in their order", content: file, want: want}})
}

func TestExcel(t *testing.T) {
	book := excelize.NewFile()
	percent, _ := book.NewStyle(&excelize.Style{NumFmt: 9})
	date, _ := book.NewStyle(&excelize.Style{NumFmt: 14})
	_ = book.SetSheetRow("Sheet1", "B2", &[]string{"Plan", "Rebate", "From"})
	_ = book.SetSheetRow("Sheet1", "B3", &[]any{"Pro", 0.15, time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)})
	_ = book.SetCellStyle("Sheet1", "C3", "C3", percent)
	_ = book.SetCellStyle("Sheet1", "D3", "D3", date)
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"# Sheet1", "| Plan: Pro; Rebate: 15%; From: 2026-03-05"}
	checkBlocks(t, "a.xlsx", []blocksCase{{name: "values as they are shown", content: file.String(), want: want}})
}

func TestOpenDocument(t *testing.T) {
	content := func(body string) string { return zipOf(t, "content.xml", "<d><body>"+body+"</body></d>") }
	checkBlocks(t, "a.odt", []blocksCase{
		{
			name: "text",
			content: content(`<text><h outline-level="1">Leave</h><p>You get<s/><span>27</span> days.</p>` +
				`<list><list-item><p>Ask</p></list-item></list></text>`),
			want: []string{"# Leave", "You get 27 days.", "- Ask"},
		},
		{
			name: "sheet",
			content: content(`<spreadsheet><table name="Fees">` +
				`<table-row><c><p>Plan</p></c><c><p>May</p></c><c><p>June</p></c>` +
				`</table-row><table-row><c><p>Pro</p></c><c number-columns-repeated="2"><p>5</p></c>` +
				`<c number-columns-repeated="16000"/></table-row><table-row number-rows-repeated="1000000"><c/></table-row>` +
				`</table></spreadsheet>`),
			want: []string{"# Fees", "| Plan: Pro; May: 5; June: 5"},
		},
	})
}

func TestABadOfficeFileIsRefusedWithItsCause(t *testing.T) {
	sound := zipOf(t, "word/document.xml", "<d><p><r><t>Text</t></r></p></d>")
	huge := "<d>" + strings.Repeat(" ", 41<<20) + "</d>"
	repeats := `<d><body><table><table-row number-rows-repeated="999999999">` +
		`<c number-columns-repeated="9999"><p>x</p></c>` +
		`</table-row></table></body></d>`
	for _, c := range []struct{ name, content, want string }{
		{"a.docx", sound[:len(sound)-30], "damaged"},
		{"a.docx", zipOf(t, "word/document.xml", "<d><p>"), "damaged"},
		{"a.docx", zipOf(t, "word/document.xml", huge), "limit of 40 MiB"},
		{"a.xlsx", zipOf(t, "xl/workbook.xml", huge), "limit of 40 MiB"},
		{"a.odt", zipOf(t, "content.xml", repeats), "more cells than the limit"},
	} {
		_, err := document.Read([]byte(c.content), document.Hint{Name: c.name})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func FuzzOffice(f *testing.F) {
	addSeeds(
		f,
		`<d><body><p><pPr><pStyle val="Heading1"/></pPr><r><t>T</t></r></p>`+tableOf("A,B", "1,2")+`</body></d>`,
		`<d><body><spreadsheet><table><table-row number-rows-repeated="2">`+
			`<c><p>x</p></c></table-row></table></spreadsheet></body></d>`,
	)
	f.Fuzz(func(t *testing.T, content string) {
		readAndCheck(t, zipOf(t, "word/document.xml", content), document.Hint{Name: "a.docx"})
		readAndCheck(t, zipOf(t, "content.xml", content), document.Hint{Name: "a.odt"})
		readAndCheck(t, content, document.Hint{Name: "a.rst"})
	})
}
