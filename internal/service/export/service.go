package export

import (
	"bytes"
	"context"
	"errors"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/fetch/render"
	"krawl/internal/platform/apierr"
	"krawl/internal/service/run"
)

// printStyle is for a report on paper.
const printStyle = `<style>@page { margin: 2cm } body { font: 11pt/1.5 sans-serif; overflow-wrap: anywhere }
h1 { font-size: 18pt } pre { white-space: pre-wrap }</style>`

// File is a result in some format.
type File struct {
	ContentType string
	// Name is what to save it as. It is empty for one that is to be shown.
	Name string
	Data []byte
}

// Service gives results in the formats that people keep.
type Service struct {
	Runs    *run.Service
	Browser *fetch.Reader
}

// Export returns one of an account's results as markdown, html, zip or pdf.
func (s *Service) Export(ctx context.Context, account, id, format string) (File, error) {
	result, err := s.Runs.Result(ctx, account, id)
	if err != nil {
		return File{}, err
	}
	name := "krawl-" + result.ID + "." + format
	switch format {
	case "markdown":
		return File{ContentType: "text/markdown; charset=utf-8", Data: []byte(result.Markdown)}, nil
	case "html":
		page, err := result.HTMLPage(result.Query)
		return File{ContentType: "text/html; charset=utf-8", Data: []byte(page)}, err
	case "zip":
		var out bytes.Buffer
		err := WriteZip(&out, result, func(n int) ([]byte, error) { return s.Runs.SourceText(ctx, account, id, n) })
		return File{ContentType: "application/zip", Name: name, Data: out.Bytes()}, err
	case "pdf":
		pdf, err := s.print(ctx, result)
		return File{ContentType: "application/pdf", Name: name, Data: pdf}, err
	}
	return File{}, apierr.Invalid("format", "it must be markdown, html, zip or pdf")
}

func (s *Service) print(ctx context.Context, result run.Result) ([]byte, error) {
	page, err := result.HTMLPage(result.Query)
	if err != nil {
		return nil, err
	}
	pdf, err := s.Browser.PrintPDF(ctx, page+printStyle)
	if errors.As(err, new(*render.UnavailableError)) {
		return nil, apierr.Invalid("format", "a PDF needs the server's --browser, and %s", err)
	}
	return pdf, err
}
