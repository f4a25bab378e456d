package research

import (
	"cmp"
	"context"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/websearch"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
)

// webSearcher is the Searcher of an outside search service.
type webSearcher struct {
	webReader
	service websearch.Service
}

func (s *webSearcher) Name() string { return s.service.Name() }

func (s *webSearcher) Search(ctx context.Context, query websearch.Query) ([]Hit, error) {
	return s.service.Search(ctx, query)
}

// webReader reads the hits of search services, and the urls of a request.
type webReader struct {
	pages   *fetch.Reader
	options fetch.Options // of every read
}

func (r webReader) Read(ctx context.Context, hit Hit, options ReadOptions) (*Page, error) {
	page, err := r.read(ctx, hit, options)
	if err != nil {
		return nil, err
	}
	if page.Document.Published.IsZero() {
		page.Document.Published = hit.Published
	}
	return &Page{Original: page}, nil
}

func (r webReader) read(ctx context.Context, hit Hit, options ReadOptions) (*fetch.Page, error) {
	if hit.Text != "" {
		return parseRecord(hit)
	}
	own := r.options
	own.Whole = options.Whole
	own.Validators = options.Validators
	own.Permit = options.Permit
	if options.WasRendered && own.Render == fetch.RenderIfNeeded {
		own.Render = fetch.RenderAlways
	}
	return r.pages.Read(ctx, hit.URL, own)
}

// parseRecord makes a page of a hit that came with its text.
func parseRecord(hit Hit) (*fetch.Page, error) {
	hint := document.Hint{Name: "record.txt"}
	if hit.HTML {
		hint = document.Hint{Name: "record.html", ContentType: "text/html; charset=utf-8"}
	} else if strings.Contains(hit.Text, "\n#") {
		hint = document.Hint{Name: "record.md"}
	}
	body := []byte(hit.Text)
	doc, err := document.Read(body, hint)
	if err != nil {
		return nil, err
	}
	doc.Title = cmp.Or(textutil.Short(hit.Title, 300), secret.Mask(hit.URL).String())
	return &fetch.Page{URL: hit.URL, Document: doc, Body: body, Hint: hint}, nil
}
