package document_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"krawl/internal/text/document"

	"golang.org/x/text/encoding/unicode"
)

func fileOf(name string, data []byte) document.File {
	return document.File{Name: name, Content: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
}

func TestPartsOfALongTableHaveEveryRowOnce(t *testing.T) {
	const rows = 11_000
	var table strings.Builder
	table.WriteString("Name,Note\n")
	for i := range rows {
		fmt.Fprintf(&table, "é%d,%s\n", i, strings.Repeat("x", 1000))
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table.String())
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{table.String(), utf16} {
		file := fileOf("a.csv", []byte(text))
		next := 0
		for part := range document.CountParts(file.Name, int64(len(text))) {
			doc, err := file.Read(part)
			if err != nil {
				t.Fatal(err)
			}
			for _, block := range doc.Blocks {
				if !strings.HasPrefix(block.Text, fmt.Sprintf("Name: é%d; Note: ", next)) {
					t.Fatalf("row %d is %.40q", next, block.Text)
				}
				next++
			}
		}
		if next != rows {
			t.Errorf("%d rows were read", next)
		}
	}
}

func TestOfficeFileMayBeLargeWithPictures(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	picture, _ := archive.CreateHeader(&zip.FileHeader{Name: "word/media/a.png", Method: zip.Store})
	_, _ = picture.Write(make([]byte, document.MaxBytes))
	body, _ := archive.Create("word/document.xml")
	_, _ = io.WriteString(body, "<document><body><p><r><t>The quay is long.</t></r></p></body></document>")
	archive.Close()
	doc, err := fileOf("a.docx", data.Bytes()).Read(0)
	if err != nil || doc.Text != "The quay is long." {
		t.Errorf("got %v, %v", doc, err)
	}
	if _, err := fileOf(
		"a.html",
		bytes.Repeat([]byte("<p>"), document.MaxBytes),
	).Read(
		0,
	); !errors.Is(
		err,
		document.ErrTooLarge,
	) {
		t.Errorf("a page past the limit: %v", err)
	}
}
