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
	// Whole keeps all of a page but its boilerplate, as document.Hint.Whole does.
	Whole bool
	// Validators from an earlier Page make the read conditional: it ends in
	// ErrNotModified if the site says that they still hold.
	Validators Validators
	// Permit, if set, is acquired for the page. The caller releases it when done with the page.
	Permit *document.Permit
}

// Validators identify one version of a page. The Reader keeps none, so that a
// caller's validators advance only with what it has stored.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
}

// Page is a document and where it was found.
type Page struct {
	URL        string // after redirects, without credentials
	Document   *document.Document
	Validators Validators
	// Body and Hint are what Document was read from.
	Body []byte
	Hint document.Hint
	// Outer is set if Body has more than the site's first answer, since frames or a
	// meta refresh were followed. It is that first answer.
	Outer []byte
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
	response, err := r.get(ctx, deadline, url, options.Validators)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	isConditional := options.Validators != Validators{}
	if isConditional && response.StatusCode == http.StatusNotModified {
		return nil, ErrNotModified
	}
	if !isSuccess(response) {
		r.limiter.honourRetryAfter(response)
		return nil, statusError(response, deadline.stop)
	}
	if err := checkContentEncoding(response); err != nil {
		return nil, err
	}
	body, err := r.readBody(ctx, deadline, response, options.Permit)
	if err != nil {
		return nil, explain(ctx, err)
	}
	return parsePage(response, MaskSecrets(body, url, response.Request.URL.String()), options.Whole)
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

func parsePage(response *http.Response, body []byte, whole bool) (*Page, error) {
	if len(body) == 0 {
		return nil, &readError{message: "the site sent an empty page", cause: document.ErrEmpty}
	}
	final := *response.Request.URL
	final.User = nil
	hint := document.Hint{Name: final.String(), ContentType: response.Header.Get("Content-Type"), Whole: whole}
	doc, err := document.Read(body, hint)
	if errors.Is(err, document.ErrNeedsScripts) {
		return nil, fmt.Errorf("%w: it is empty until its scripts run, and Krawl does not run scripts", ErrBlocked)
	}
	if err != nil {
		return nil, err
	}
	if err := checkBlocked(doc); err != nil {
		return nil, err
	}
	return &Page{
		URL:        final.String(),
		Document:   doc,
		Validators: Validators{ETag: response.Header.Get("ETag"), LastModified: response.Header.Get("Last-Modified")},
		Body:       body,
		Hint:       hint,
	}, nil
}

// MaskSecrets returns a page's bytes without the secrets of the URLs that led to it.
// A binary format, such as PDF, stays as it is, since it finds its parts by their offsets.
func MaskSecrets(body []byte, urls ...string) []byte {
	if document.IsBinary(body) {
		return body
	}
	return secret.MaskEchoes(body, urls...)
}
