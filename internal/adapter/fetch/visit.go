package fetch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/cookiejar"

	"golang.org/x/net/publicsuffix"

	"krawl/internal/text/document"
)

const (
	maxMetaRedirects = 3
	maxFrames        = 5
	// maxFrameBytes bounds a page's frames together, since they are held while the next is awaited.
	maxFrameBytes = 2 << 20
)

var errFrameLimit = fmt.Errorf("a page's frames may number %d, and have %d MiB", maxFrames, maxFrameBytes>>20)

// MissingFrame is a frame that could not be loaded.
type MissingFrame struct {
	URL string
	Err error
}

// visit is one read of a page, with its redirects and frames. They share their cookies, which are then forgotten.
type visit struct {
	reader    *Reader
	deadline  *pausableDeadline
	permit    *document.Permit
	cookies   http.CookieJar
	transport http.RoundTripper
	options   Options
}

func newVisit(reader *Reader, deadline *pausableDeadline, options Options) *visit {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it cannot fail
	return &visit{
		reader:    reader,
		deadline:  deadline,
		permit:    options.Permit,
		cookies:   cookies,
		transport: reader.transportWith(options.Headers),
		options:   options,
	}
}

// load returns a page without its Document, and holds the permit to parse it.
func (v *visit) load(ctx context.Context, url string, known Validators) (*Page, error) {
	requested := url
	for redirects := range maxMetaRedirects + 1 {
		page, err := v.download(ctx, url, known)
		if err != nil {
			return nil, err
		}
		page.Body = v.options.maskSecrets(page.Body, requested, page.URL)
		page.Validators.SHA256 = digestOf(page)
		if page.Validators.SHA256 == known.SHA256 {
			return nil, ErrNotModified
		}
		references := document.FindReferences(page.Body, page.Hint)
		if redirects > 0 || len(references.Frames) > 0 {
			page.Validators = Validators{} // no one answer vouches for all that the page shows
		}
		if references.Redirect == "" {
			return page, v.loadFrames(ctx, page, references.Frames, requested)
		}
		url = references.Redirect
		known = Validators{}
	}
	return nil, fmt.Errorf("the page sent its visitor on more than %d times", maxMetaRedirects)
}

func digestOf(page *Page) string {
	hash := sha256.New()
	hash.Write([]byte(page.URL + "\n" + page.Hint.ContentType + "\n"))
	hash.Write(page.Body)
	return hex.EncodeToString(hash.Sum(nil))
}

// download gets one body. It gives the permit up while it waits for the site.
func (v *visit) download(ctx context.Context, url string, known Validators) (*Page, error) {
	v.permit.Release()
	response, err := v.get(ctx, url, known)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	isConditional := known.ETag != "" || known.LastModified != ""
	if isConditional && response.StatusCode == http.StatusNotModified {
		return nil, ErrNotModified
	}
	if !isSuccess(response) {
		v.reader.limiter.honourRetryAfter(response)
		return nil, statusError(response, v.deadline.stop)
	}
	if err := checkContentEncoding(response); err != nil {
		return nil, err
	}
	body, err := v.reader.readBody(ctx, v.deadline, response, v.permit)
	if err != nil {
		return nil, explain(ctx, err)
	}
	final := *response.Request.URL
	final.User = nil
	return &Page{
		URL:        final.String(),
		Validators: Validators{ETag: response.Header.Get("ETag"), LastModified: response.Header.Get("Last-Modified")},
		Body:       body,
		Hint:       document.Hint{Name: final.String(), ContentType: response.Header.Get("Content-Type")},
	}, nil
}

// loadFrames adds frames to a page's hint, or to its missing ones. They have a deadline of their own.
func (v *visit) loadFrames(ctx context.Context, page *Page, urls []string, requested string) error {
	if len(urls) == 0 {
		return nil
	}
	v.deadline.pause()
	framesCtx, deadline := withPausableDeadline(ctx, v.reader.timeout/3)
	defer deadline.stop()
	v.deadline = deadline
	size := 0
	for i, url := range urls[:min(len(urls), maxFrames+1)] {
		frame, err := (*Page)(nil), errFrameLimit
		if i < maxFrames {
			frame, err = v.download(framesCtx, url, Validators{})
		}
		if err == nil && size+len(frame.Body) > maxFrameBytes {
			err = errFrameLimit
		}
		if err != nil {
			page.MissingFrames = append(page.MissingFrames, MissingFrame{URL: url, Err: err})
			continue
		}
		size += len(frame.Body)
		body := v.options.maskSecrets(frame.Body, requested, page.URL)
		read := document.Frame{URL: url, ContentType: frame.Hint.ContentType, Body: body}
		page.Hint.Frames = append(page.Hint.Frames, read)
	}
	v.permit.Release()
	if err := v.permit.Acquire(ctx, page.Weight()); err != nil {
		return explain(ctx, err)
	}
	return nil
}

// Weight is the size to acquire a document.Permit for.
func (p *Page) Weight() int {
	weight := document.Weight(p.Body)
	for _, frame := range p.Hint.Frames {
		weight += document.Weight(frame.Body)
	}
	return min(weight, document.MaxBytes)
}
