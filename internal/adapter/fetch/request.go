package fetch

import (
	"context"
	"net/http"
	"net/url"
)

const (
	maxRedirects = 10
	acceptHeader = "text/html, application/xhtml+xml, text/markdown;q=0.9, text/plain;q=0.9, */*;q=0.5"
)

// get requests a page and follows its redirects. Each request waits for robots.txt and the rate limit.
func (v *visit) get(ctx context.Context, rawURL string, known Validators) (*http.Response, error) {
	r := v.reader
	u, err := r.guard.Check(ctx, rawURL)
	if err != nil {
		return nil, err
	}
	request, err := r.newRequest(ctx, u, known)
	if err != nil {
		return nil, explain(ctx, err)
	}
	if err := r.waitUntilAllowed(ctx, v.deadline, u); err != nil {
		return nil, err
	}
	var redirectErr error // kept apart, since the client's own error would quote the URL
	client := http.Client{
		Transport: v.transport,
		Jar:       v.cookies,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if err := checkRedirect(next, via); err != nil {
				return err
			}
			redirectErr = r.waitUntilAllowed(ctx, v.deadline, next.URL)
			return redirectErr
		},
	}
	response, err := client.Do(request)
	if redirectErr != nil {
		return nil, redirectErr
	}
	if err != nil {
		return nil, explain(ctx, err)
	}
	return response, nil
}

func (r *Reader) newRequest(ctx context.Context, u *url.URL, known Validators) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", r.userAgent)
	request.Header.Set("Accept", acceptHeader)
	if known.ETag != "" {
		request.Header.Set("If-None-Match", known.ETag)
	}
	if known.LastModified != "" {
		request.Header.Set("If-Modified-Since", known.LastModified)
	}
	return request, nil
}

// waitUntilAllowed checks robots.txt and waits for the host's rate limit. Neither counts against the deadline.
func (r *Reader) waitUntilAllowed(ctx context.Context, deadline *pausableDeadline, u *url.URL) error {
	deadline.pause()
	defer deadline.resume()
	return r.waitForTurn(ctx, u)
}

func (r *Reader) waitForTurn(ctx context.Context, u *url.URL) error {
	if err := r.robots.check(ctx, u); err != nil {
		return err
	}
	if err := r.limiter.wait(ctx, u); err != nil {
		return explain(ctx, err)
	}
	return nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errRedirects
	}
	// The client would pass on the previous URL, whose query may be a secret.
	next.Header.Del("Referer")
	return nil
}
