package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"krawl/internal/text/lang"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

var pdfFormat = &format{
	name:       "PDF",
	extensions: []string{".pdf"},
	binary:     true,
	// Sites send error pages under a PDF's name, and those are read as text.
	hasCharsetTag: true,
	sniff:         sniffPDF,
	parse:         readPDF,
}

const maxPDFPages = 1000

var (
	pdfStart = regexp.MustCompile(`^\x{feff}?\s*%PDF-\d`)

	errPDFPages = fmt.Errorf("the PDF has more pages than the limit of %d", maxPDFPages)
	errPDFText  = fmt.Errorf("the PDF has more text than the limit of %d MiB or %d lines", MaxBytes>>20, maxParts)
)

func sniffPDF(in *input, _ bool) bool { return pdfStart.Match(head(in.data)) }

func readPDF(b *builder, in *input) error {
	// PDFium would repair such a file, and return a part of its text as if it were the whole.
	if isTruncatedPDF(in.file) {
		return errors.New("the PDF is cut short: its end is missing")
	}
	var content pdfContent
	err := sharedPDFEngine.run(func(engine pdfium.Pdfium) error {
		var err error
		content, err = extractPDF(engine, in)
		return explainPDF(err)
	})
	if err != nil {
		return err
	}
	b.title = content.title
	writePDF(b, content.pages)
	b.outline.close(1)
	for _, field := range content.fields {
		b.addRow([]Cell{field})
	}
	if len(b.blocks) == 0 {
		return noTextError{errors.New("the PDF has no text: it may be a scan, and Krawl does not read pictures")}
	}
	return nil
}

func isTruncatedPDF(file *io.SectionReader) bool {
	const trailerSize, maxPadding = 4096, 1 << 20
	data := readRange(file, max(file.Size()-maxPadding, 0), file.Size())
	data = bytes.TrimRight(data, "\x00 \r\n")
	trailer := data[max(0, len(data)-trailerSize):]
	return !bytes.Contains(trailer, []byte("%%EOF"))
}

// explainPDF replaces the library's message, which may hold a stack trace.
func explainPDF(err error) error {
	switch {
	case err == nil, errors.Is(err, errPDFPages), errors.Is(err, errPDFText):
		return err
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return noTextError{errors.New("the PDF is encrypted, and cannot be read without its password")}
	case errors.Is(err, pdferrors.ErrFormat), errors.Is(err, pdferrors.ErrPage):
		return errors.New("the PDF is damaged")
	}
	return fmt.Errorf("the PDF is damaged, or needs more memory than the limit of %d MiB", pdfMemory>>20)
}

// pdfContent is what PDFium finds in a file.
type pdfContent struct {
	title  string
	pages  [][]pdfLine
	fields []Cell
}

func extractPDF(engine pdfium.Pdfium, in *input) (pdfContent, error) {
	request := &requests.OpenDocument{File: &in.data}
	if in.file.Size() > MaxBytes {
		request = &requests.OpenDocument{FileReader: in.file, FileReaderSize: in.file.Size()}
	}
	file, err := engine.OpenDocument(request)
	if err != nil {
		return pdfContent{}, err
	}
	pages, err := extractPages(engine, file.Document)
	if err != nil {
		return pdfContent{}, err
	}
	fields, err := extractFields(engine, file.Document, len(pages))
	if err != nil {
		return pdfContent{}, err
	}
	return pdfContent{title: extractTitle(engine, file.Document), pages: pages, fields: fields}, nil
}

func extractPages(engine pdfium.Pdfium, file references.FPDF_DOCUMENT) ([][]pdfLine, error) {
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPDFPages {
		return nil, errPDFPages
	}
	var pages [][]pdfLine
	var size, lineCount int
	for index := range count.PageCount {
		lines, err := extractLines(engine, file, index)
		if err != nil {
			return nil, err
		}
		lineCount += len(lines)
		for _, line := range lines {
			size += len(line.text)
		}
		if size > MaxBytes || lineCount > maxParts {
			return nil, errPDFText
		}
		pages = append(pages, lines)
	}
	return pages, nil
}

func extractTitle(engine pdfium.Pdfium, file references.FPDF_DOCUMENT) string {
	title, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: file, Tag: "Title"})
	if err != nil || isPlaceholder(title.Value) {
		return ""
	}
	return title.Value
}

var placeholderTitles = lang.Set(`untitled .doc .docx .dvi .indd .odt .pdf .ppt .pptx .qxd .tex .xls .xlsx`)

// isPlaceholder recognises the titles that programs fill in, such as the source file's name.
func isPlaceholder(title string) bool {
	title = strings.ToLower(strings.TrimSpace(title))
	return placeholderTitles[title] || placeholderTitles[path.Ext(title)]
}
