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

	"krawl/internal/platform/netguard"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/version"
	"krawl/internal/text/document"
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
	bodyPools []bodyPool
	userAgent string
	timeout   time.Duration
}

// Config holds what the operator may set.
type Config struct {
	Rate float64 // page requests a second to one host; 0 is no limit
	// UserAgent, if set, replaces Krawl's own, for robots.txt too. The rules for Krawl still apply.
	UserAgent string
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
		bodyPools: newBodyPools(),
		userAgent: userAgent,
		timeout:   pageTimeout,
	}
}

// Close drops the connections that are kept for reuse, and stops the expiry of cached robots.txt rules.
func (r *Reader) Close() {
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
		return r.readOnce(ctx, url, options)
	})
}

func (r *Reader) readOnce(ctx context.Context, url string, options Options) (*Page, error) {
	ctx, deadline := withPausableDeadline(ctx, r.timeout)
	defer deadline.stop()
	v := newVisit(r, deadline, options.Permit)
	page, err := v.load(ctx, url, options.Validators)
	if err != nil {
		return nil, err
	}
	page.Hint.Whole = options.Whole
	if err := parsePage(page, url); err != nil {
		return nil, err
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
func parsePage(page *Page, requested string) error {
	if len(page.Body) == 0 {
		return &readError{message: "the site sent an empty page", cause: document.ErrEmpty}
	}
	doc, err := document.Read(page.Body, page.Hint)
	if errors.Is(err, document.ErrNeedsScripts) {
		return &BlockedError{Reason: "it is empty until its scripts run, and Krawl does not run scripts"}
	}
	if err != nil {
		return err
	}
	page.Document = doc
	return checkBlocked(page, requested)
}

// MaskSecrets returns a page's bytes without the secrets of the URLs that led to it.
// A binary format, such as PDF, stays as it is, since it finds its parts by their offsets.
func MaskSecrets(body []byte, urls ...string) []byte {
	if document.IsBinary(body) {
		return body
	}
	return secret.MaskEchoes(body, urls...)
}
