package research

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/text/selector"
)

// Reading says how a request's urls are read.
type Reading struct {
	Select   []string          `json:"select,omitempty" doc:"The parts to read: CSS selectors, XPath (starting with / or a bracket) or JSONPath (starting with $)."`
	Exclude  []string          `json:"exclude,omitempty" doc:"The parts to leave out, in the same forms."`
	Headers  map[string]string `json:"headers,omitempty" doc:"Sent only to the origin that all urls share. Values are shown as ***, and *** keeps one."`
	Render   string            `json:"render,omitempty" enum:"auto,always,never" doc:"When to use a browser. auto, the default, is when the page needs one."`
	WaitFor  string            `json:"wait_for,omitempty" doc:"A CSS selector that the browser waits for."`
	Follow   string            `json:"follow,omitempty" enum:"sitemap,links,next" doc:"Also read the pages of a sitemap, those linked under the URL's folder, or the next pages of a list."`
	MaxPages *int              `json:"max_pages,omitempty" doc:"The most pages to read when following: 50 by default, up to 1,000."`
}

// The values of Reading.Follow.
const (
	FollowSitemap = "sitemap"
	FollowLinks   = "links"
	FollowNext    = "next"
)

var pagesLimit = limit{field: "read.max_pages", defaultValue: 50, maxValue: 1000}

// PageLimit is MaxPages, or its default.
func (r Reading) PageLimit() int { return pagesLimit.orDefault(r.MaxPages) }

// Reading returns the request's read, which it need not have.
func (r Request) Reading() Reading { return *cmp.Or(r.Read, &Reading{}) }

// AddHeader adds one that a person typed as "Name: value". Its error does not repeat it.
func (r *Reading) AddHeader(line string) error {
	name, value, found := strings.Cut(line, ":")
	if !found {
		return errors.New(`write each header as "Name: value"`)
	}
	if r.Headers == nil {
		r.Headers = map[string]string{}
	}
	r.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	return nil
}

// Selectors returns nil if there are none.
func (r Reading) Selectors() (*selector.Set, error) {
	set, err := selector.Compile(r.Select, r.Exclude)
	if bad, ok := errors.AsType[*selector.Error](err); ok {
		return nil, apierr.Invalid(fmt.Sprintf("read.%s[%d]", bad.List, bad.Index), "%s", bad.Err)
	}
	return set, err
}

func (r Reading) rendering() fetch.Rendering {
	switch {
	case r.Render == "never":
		return fetch.RenderNever
	case r.Render == "always" || r.WaitFor != "":
		return fetch.RenderAlways
	}
	return fetch.RenderIfNeeded
}

// fetchOptions returns the options that all of a request's urls are read with.
func (r Request) fetchOptions() (fetch.Options, error) {
	read := r.Reading()
	selectors, err := read.Selectors()
	options := fetch.Options{Selectors: selectors, Render: read.rendering(), WaitFor: read.WaitFor}
	if len(r.URLs) > 0 {
		options.Headers = fetch.Headers{Origin: fetch.OriginOf(r.URLs[0]), Values: read.Headers}
	}
	return options, err
}

// checkReading also gives the headers their canonical names.
func checkReading(req *Request) error {
	read := req.Read
	if read == nil {
		return nil
	}
	_, selectorsErr := read.Selectors()
	switch {
	case len(req.URLs) == 0:
		return apierr.Invalid("read", "it applies to urls; give some, or leave it out")
	case selectorsErr != nil:
		return selectorsErr
	case !slices.Contains([]string{"", "auto", "always", "never"}, read.Render):
		return apierr.Invalid("read.render", "it must be auto, always or never")
	case !slices.Contains([]string{"", FollowSitemap, FollowLinks, FollowNext}, read.Follow):
		return apierr.Invalid("read.follow", "it must be sitemap, links or next")
	case read.MaxPages != nil && read.Follow == "":
		return apierr.Invalid("read.max_pages", "it needs follow; give that, or leave this out")
	}
	return cmp.Or(pagesLimit.check(read.MaxPages), read.checkWaitFor(), read.checkHeaders(req.URLs))
}

func (r *Reading) checkWaitFor() error {
	if r.WaitFor == "" {
		return nil
	}
	if r.Render == "never" {
		return apierr.Invalid("read.wait_for", "it needs the browser; leave it out, or do not set render to never")
	}
	if err := selector.CheckCSS(r.WaitFor); err != nil {
		return apierr.Invalid("read.wait_for", "%s", err)
	}
	return nil
}

func (r *Reading) checkHeaders(urls []string) error {
	if len(r.Headers) == 0 {
		return nil
	}
	headers, err := fetch.CheckHeaders(r.Headers)
	if err != nil {
		return apierr.Invalid("read.headers", "%s", err)
	}
	for name, value := range headers {
		if value == secret.Placeholder {
			return apierr.Invalid("read.headers", "give the value of %s, and not ***: "+
				"a stored value is kept only while the urls stay on its origin", name)
		}
	}
	for _, url := range urls {
		if fetch.OriginOf(url) != fetch.OriginOf(urls[0]) {
			return apierr.Invalid("read.headers",
				"all urls must have one scheme, host and port, so that the headers reach no other site")
		}
	}
	r.Headers = headers
	return nil
}
