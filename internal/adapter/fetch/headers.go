package fetch

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"krawl/internal/platform/httpheader"
)

// Headers are a client's own, for the requests to one origin.
type Headers struct {
	Origin string // as OriginOf gives it
	Values map[string]string
}

// OriginOf returns the scheme, host and port of a URL in one spelling, or "" if it has none.
func OriginOf(rawURL string) string {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + canonicalHost(u)
}

// CheckHeaders returns a client's headers under their canonical names. Its errors never repeat a value.
func CheckHeaders(headers map[string]string) (map[string]string, error) {
	return httpheader.Check(headers, func(name string) bool {
		return name == "Accept-Encoding" || name == "Range" || strings.HasPrefix(name, "If-")
	})
}

// ChoosesVersion reports whether a header asks for one form of a page, such as a language, and is no credential.
func ChoosesVersion(name string) bool {
	return strings.HasPrefix(name, "Accept") || slices.Contains([]string{"User-Agent", "Referer", "Origin"}, name)
}

// tokens lists the parts of the values that a page must not repeat.
func (h Headers) tokens() []string {
	var tokens []string
	for name, value := range h.Values {
		if ChoosesVersion(name) {
			continue
		}
		for _, field := range strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == ';' }) {
			if _, cookie, found := strings.Cut(field, "="); found && name == "Cookie" {
				field = cookie
			}
			tokens = append(tokens, field)
		}
	}
	return tokens
}

// headerTransport adds the headers to the requests for their origin, until one request has gone to another.
type headerTransport struct {
	next    http.RoundTripper
	headers Headers
	hasLeft atomic.Bool
}

func (t *headerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if OriginOf(request.URL.String()) != t.headers.Origin {
		t.hasLeft.Store(true)
	}
	if t.hasLeft.Load() {
		return t.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	for name, value := range t.headers.Values {
		if ofSite := request.Header.Get(name); name == "Cookie" && ofSite != "" {
			value += "; " + ofSite
		}
		request.Header.Set(name, value)
	}
	return t.next.RoundTrip(request)
}

// transportWith returns the transport of one read.
func (r *Reader) transportWith(headers Headers) http.RoundTripper {
	if len(headers.Values) == 0 {
		return r.transport
	}
	return &headerTransport{next: r.transport, headers: headers}
}
