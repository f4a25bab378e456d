package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"
)

const (
	robotsPath    = "/robots.txt"
	robotsTimeout = 10 * time.Second
	maxRobotsSize = 500 << 10 // the least that RFC 9309 allows

	robotsCacheAge     = time.Hour
	robotsCacheBytes   = 8 << 20
	robotsCacheOrigins = 4096
)

// ErrDisallowed reports a page that its site does not want Krawl to read.
var ErrDisallowed = errors.New("the site's robots.txt does not allow this page to be read")

var errAbandoned = errors.New("the read that asked for robots.txt has ended")

// robotsChecker downloads and caches each origin's robots.txt, by RFC 9309. A failed
// download is not cached, so a site is read again as soon as it is back.
type robotsChecker struct {
	client    *http.Client
	userAgent string
	timeout   time.Duration
	cache     *otter.Cache[string, rules] // by origin
	// downloads is used in place of the cache's loader, whose waiters cannot be cancelled.
	downloads singleflight.Group
}

func newRobotsChecker(transport http.RoundTripper, userAgent string) *robotsChecker {
	return &robotsChecker{
		client:    &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		userAgent: userAgent,
		timeout:   robotsTimeout,
		cache: otter.Must(&otter.Options[string, rules]{
			MaximumWeight: robotsCacheBytes,
			// The least weight bounds the number of origins.
			Weigher: func(_ string, r rules) uint32 {
				return uint32(max(r.size(), robotsCacheBytes/robotsCacheOrigins))
			},
			ExpiryCalculator: otter.ExpiryWriting[string, rules](robotsCacheAge),
		}),
	}
}

// check returns nil if u may be read.
func (c *robotsChecker) check(ctx context.Context, u *url.URL) error {
	if u.Path == robotsPath {
		return nil
	}
	siteRules, err := c.rulesFor(ctx, u)
	if ctx.Err() != nil {
		return explain(ctx, ctx.Err())
	}
	if err != nil {
		return fmt.Errorf("%w (when asked for robots.txt, which must be checked first)", err)
	}
	if !siteRules.allow(u) {
		return ErrDisallowed
	}
	return nil
}

// rulesFor returns the rules of u's origin. Concurrent callers share one download.
func (c *robotsChecker) rulesFor(ctx context.Context, u *url.URL) (rules, error) {
	origin := u.Scheme + "://" + canonicalHost(u)
	file := url.URL{Scheme: u.Scheme, Host: u.Host, Path: robotsPath}
	load := func() (any, error) { return c.load(ctx, origin, file.String()) }
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case result := <-c.downloads.DoChan(origin, load):
			// If the caller that started the download has gone, another starts it again.
			if !errors.Is(result.Err, errAbandoned) {
				return result.Val.(rules), result.Err
			}
		}
	}
	return nil, ctx.Err()
}

func (c *robotsChecker) load(ctx context.Context, origin, fileURL string) (rules, error) {
	if cached, ok := c.cache.GetIfPresent(origin); ok {
		return cached, nil
	}
	// A read that joins this one after a freeze has not seen the freeze, so it would not try again itself.
	text, err := retryIfFrozen(ctx, func() (string, error) { return c.download(ctx, fileURL) })
	if ctx.Err() != nil {
		return nil, errAbandoned
	}
	if err != nil {
		return nil, err
	}
	parsed := parseRules(text)
	c.cache.Set(origin, parsed)
	return parsed, nil
}

// download returns no text if the site has no robots.txt, and an error if that is not known.
func (c *robotsChecker) download(ctx context.Context, fileURL string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fileURL, nil)
	if err != nil {
		return "", networkError(err)
	}
	request.Header.Set("User-Agent", c.userAgent)
	response, err := c.client.Do(request)
	if errors.Is(err, errRedirects) {
		return "", nil
	}
	if err != nil {
		return "", networkError(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return "", &StatusError{Code: response.StatusCode}
	}
	if !isSuccess(response) {
		return "", nil
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxRobotsSize))
	if err != nil {
		return "", networkError(err)
	}
	text := string(body)
	if len(text) == maxRobotsSize { // drop the line that was cut, since half a rule would match too much
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	return text, nil
}
