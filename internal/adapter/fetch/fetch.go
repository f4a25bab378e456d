// Package fetch reads web pages. It obeys robots.txt, limits its rate to each
// host, bounds time and memory, and recognises pages that only block the visitor.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"krawl/internal/adapter/fetch/render"
	"krawl/internal/platform/netguard"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/version"
	"krawl/internal/text/document"
	"krawl/internal/text/selector"
)

const (
	// pageTimeout covers a page's redirects, headers and whole body.
	pageTimeout = 30 * time.Second
	idlePerHost = 4
)

// Reader reads pages from the addresses that its guard allows. It is safe for concurrent use.
type Reader struct {
	guard     *netguard.Guard
	transport *netguard.Transport
	robots    *robotsChecker
	limiter   *hostLimiter
	browser   *render.Browser
	bodyPools []bodyPool
	userAgent string
	timeout   time.Duration
}

// Config holds what the operator may set.
type Config struct {
	Rate float64 // page requests a second to one host; 0 is no limit
	// UserAgent, if set, replaces Krawl's own, for robots.txt too. The rules for Krawl still apply.
	UserAgent string
	Browser   render.Config
}

// Options say how one page is to be read.
type Options struct {
	// Whole keeps all of a page, as document.Hint.Whole does.
	Whole bool
	// Validators from an earlier Page make the read conditional: it ends in
	// ErrNotModified if the site says that they still hold, or sends the same bytes.
	Validators Validators
	// Permit, if set, is acquired for the page. The caller releases it when done with the page.
	Permit *document.Permit

	Selectors *selector.Set
	Headers   Headers
	Render    Rendering
	// WaitFor and Screenshot are those of a render.Request.
	WaitFor    string
	Screenshot bool
}

func (o Options) maskSecrets(body []byte, urls ...string) []byte {
	if document.IsBinary(body) {
		return body
	}
	return secret.MaskTokens(MaskSecrets(body, urls...), o.Headers.tokens())
}

// Validators identify one version of a page. The Reader keeps none, so that a
// caller's validators advance only with what it has stored.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// SHA256 is of the page's bytes, its type and its URL.
	SHA256 string `json:"sha256,omitempty"`
}

// Page is a document and where it was found.
type Page struct {
	URL        string // after redirects, without credentials
	Document   *document.Document
	Validators Validators
	// Body and Hint are what Document was read from.
	Body []byte
	Hint document.Hint
	// MissingFrames are the frames of the page that could not be loaded.
	MissingFrames []MissingFrame

	// Rendered says that Body is the page as a browser drew it.
	Rendered   bool
	Screenshot []byte
	// Plain is a rendered page as it reads without a browser, if it was read so first and has any text.
	Plain *Page
	// RenderError is why a page that has a part drawn by scripts was read without them.
	RenderError error
}

// New returns a Reader whose every connection is checked by guard.
func New(guard *netguard.Guard, config Config) *Reader {
	transport := guard.Transport(idlePerHost)
	userAgent := cmp.Or(config.UserAgent, version.UserAgent())
	return &Reader{
		guard:     guard,
		transport: transport,
		robots:    newRobotsChecker(transport, userAgent),
		limiter:   newHostLimiter(config.Rate),
		browser:   render.New(config.Browser, transport, userAgent),
		bodyPools: newBodyPools(),
		userAgent: userAgent,
		timeout:   pageTimeout,
	}
}

// Close drops the connections that are kept for reuse, and stops the browser and the expiry of robots.txt rules.
func (r *Reader) Close() {
	r.browser.Close()
	r.transport.CloseIdleConnections()
	r.robots.cache.StopAllGoroutines()
}

// Check refuses a URL that could never be read. It makes no connection.
func (r *Reader) Check(ctx context.Context, url string) error {
	_, err := r.guard.Check(ctx, url)
	return err
}

// Read fetches a page, once robots.txt and the host's rate limit allow it. The
// site has 30 seconds in all to send at most document.MaxBytes after decompression.
// A read that fails while the process is frozen is tried again.
//
// An error is a short sentence that never repeats the URL. It wraps a *StatusError if the status
// was not 2xx, ErrBlocked if the site sent a notice in the page's place, and ctx's error if ctx ended.
func (r *Reader) Read(ctx context.Context, url string, options Options) (*Page, error) {
	if options.Permit == nil {
		options.Permit = new(document.Permit)
		defer options.Permit.Release()
	}
	return retryIfFrozen(ctx, func() (*Page, error) {
		options.Permit.Release() // a failed attempt's permit must not be held while the next waits for the site
		return r.readInAnyWay(ctx, url, options)
	})
}

func (r *Reader) readPlain(ctx context.Context, url string, options Options) (*Page, error) {
	ctx, deadline := withPausableDeadline(ctx, r.timeout)
	defer deadline.stop()
	v := newVisit(r, deadline, options)
	page, err := v.load(ctx, url, options.Validators)
	if err != nil {
		return nil, err
	}
	if err := parsePage(page, url, options); err != nil {
		return nil, markIfScripted(page, err)
	}
	return page, nil
}

// checkContentEncoding refuses a compressed body. The transport asks only for
// gzip, and removes the header when it unpacks that.
func checkContentEncoding(response *http.Response) error {
	coding := response.Header.Get("Content-Encoding")
	switch strings.ToLower(coding) {
	case "br", "zstd", "deflate", "compress":
		return fmt.Errorf("the site compressed the page with %s, which was not asked for", coding)
	}
	return nil
}

// parsePage sets a page's Document. requested is the URL that led to it.
func parsePage(page *Page, requested string, options Options) error {
	page.Hint.Whole = options.Whole
	if len(page.Body) == 0 {
		return &readError{message: "the site sent an empty page", cause: document.ErrEmpty}
	}
	doc, err := document.Read(page.Body, page.Hint)
	if errors.Is(err, document.ErrNeedsScripts) {
		return &BlockedError{Reason: "it is empty until its scripts run", needsScripts: true}
	}
	if err != nil {
		return err
	}
	page.Document = doc
	// Only the whole page can show that it is a wall or an error.
	if err := checkBlocked(page, requested); err != nil || options.Selectors == nil {
		return err
	}
	page.Hint.Selectors = options.Selectors
	page.Document, err = document.Read(page.Body, page.Hint)
	if errors.Is(err, selector.ErrNoMatch) {
		return &UnmatchedError{Page: page}
	}
	if err == nil && options.Selectors.Selects() {
		page.Document.NeedsScripts = doc.NeedsScripts && page.Document.IsPartlyEmpty()
	}
	return err
}

// MaskSecrets returns a page's bytes without the secrets of the URLs that led to it.
// A binary format, such as PDF, stays as it is, since it finds its parts by their offsets.
func MaskSecrets(body []byte, urls ...string) []byte {
	if document.IsBinary(body) {
		return body
	}
	return secret.MaskEchoes(body, urls...)
}
