package fetch

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"krawl/internal/adapter/fetch/render"
	"krawl/internal/text/document"
	"krawl/internal/text/selector"
)

// Rendering says when a page is read in a browser.
type Rendering uint8

// The values of Rendering.
const (
	RenderNever Rendering = iota
	RenderIfNeeded
	RenderAlways
)

// readInAnyWay reads a page plainly or in the browser, as the options and the page require.
func (r *Reader) readInAnyWay(ctx context.Context, url string, options Options) (*Page, error) {
	if options.Render == RenderAlways {
		page, err := r.readRendered(ctx, url, options)
		if !errors.Is(err, render.ErrNotHTML) {
			return page, err
		}
	}
	plain, plainErr := r.readPlain(ctx, url, options)
	if options.Render != RenderIfNeeded || !needsBrowser(plain, plainErr) {
		return plain, plainErr
	}
	options.Validators = Validators{}
	page, err := r.readRendered(ctx, url, options)
	_, isUnavailable := errors.AsType[*render.UnavailableError](err)
	switch {
	case err == nil:
		page.Plain = plain
		return page, nil
	case plain != nil:
		plain.RenderError = err
		plain.Validators = Validators{} // so that the browser is tried again
		return plain, options.Permit.Acquire(ctx, plain.Weight())
	case errors.Is(err, render.ErrNotHTML):
		return nil, plainErr
	case isUnavailable:
		return nil, &readError{message: plainErr.Error() + "; " + err.Error(), cause: plainErr}
	}
	return nil, err
}

// scriptedError is the failure of a page that its scripts may mend.
type scriptedError struct{ error }

func (e scriptedError) Unwrap() error { return e.error }

func needsBrowser(page *Page, err error) bool {
	if err != nil {
		return errors.As(err, new(scriptedError))
	}
	return page.Document.NeedsScripts
}

// markIfScripted returns the error of a page that could not be parsed or was blocked.
func markIfScripted(page *Page, err error) error {
	blocked, isBlocked := errors.AsType[*BlockedError](err)
	hasScripts := bytes.Contains(page.Body, []byte("<script"))
	if isBlocked && blocked.needsScripts || errors.Is(err, selector.ErrNoMatch) && hasScripts {
		return scriptedError{err}
	}
	return err
}

func (r *Reader) readRendered(ctx context.Context, url string, options Options) (*Page, error) {
	options.Permit.Release()
	request := render.Request{
		URL:        url,
		WaitFor:    options.WaitFor,
		Screenshot: options.Screenshot,
		MaxBytes:   document.MaxBytes,
		Allow:      r.allowNavigation,
	}
	if len(options.Headers.Values) > 0 {
		request.IsOwn = func(url string) bool { return OriginOf(url) == options.Headers.Origin }
		request.Own = r.transportWith(options.Headers)
	}
	rendered, err := r.browser.Render(ctx, request)
	if ctx.Err() != nil {
		return nil, explain(ctx, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	if rendered.Status >= http.StatusMultipleChoices {
		return nil, &StatusError{Code: rendered.Status}
	}
	page := &Page{
		URL:        rendered.URL,
		Body:       options.maskSecrets([]byte(rendered.HTML), url, rendered.URL),
		Hint:       document.Hint{Name: rendered.URL, ContentType: "text/html; charset=utf-8"},
		Rendered:   true,
		Screenshot: rendered.Screenshot,
	}
	page.Validators.SHA256 = digestOf(page)
	if page.Validators.SHA256 == options.Validators.SHA256 {
		return nil, ErrNotModified
	}
	if err := options.Permit.Acquire(ctx, page.Weight()); err != nil {
		return nil, explain(ctx, err)
	}
	return page, parsePage(page, url, options)
}

// allowNavigation holds each page that the browser goes to to the address guard, robots.txt and the rate limit.
func (r *Reader) allowNavigation(ctx context.Context, url string) error {
	u, err := r.guard.Check(ctx, url)
	if err != nil {
		return err
	}
	return r.waitForTurn(ctx, u)
}

// PrintPDF prints an HTML document in the browser. Without one, its error is a *render.UnavailableError.
func (r *Reader) PrintPDF(ctx context.Context, html string) ([]byte, error) {
	return r.browser.PrintPDF(ctx, html)
}
