package delivery

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
)

// maxWildcardDepth bounds the lookups that one URL can cause.
const maxWildcardDepth = 32

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// address is a receiver's URL, taken apart.
type address struct {
	full string // where a delivery goes
	base string // its endpoint's URL: no credentials, query or fragment
	// pattern is base in one spelling, so that HTTPS://Host:443 and https://host/ are one endpoint.
	pattern string
	origin  string // pattern up to its path
	user    *url.Userinfo
	query   []string // each name=value, as it was spelled
}

func parseAddress(raw string) (address, error) {
	raw = strings.TrimSpace(raw)
	u, err := url.Parse(raw)
	if err != nil {
		return address{}, apierr.Invalid("webhook_url", "the URL cannot be read")
	}
	a := address{
		full:  raw,
		user:  u.User,
		query: strings.FieldsFunc(u.RawQuery, func(r rune) bool { return r == '&' }),
	}
	base := &url.URL{Scheme: u.Scheme, Opaque: u.Opaque, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
	a.base = base.String()
	if u.Opaque != "" {
		// A URL with no host or path has one spelling, and no wildcard above it.
		a.origin = strings.ToLower(a.base)
		a.pattern = a.origin
		return a, nil
	}
	a.origin = u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPorts[u.Scheme])
	// Resolving drops dot segments, by which a path could pass for one below another.
	cleanPath := base.ResolveReference(base).EscapedPath()
	a.pattern = a.origin + "/" + strings.TrimPrefix(cleanPath, "/")
	return a, nil
}

func isWildcard(pattern string) bool { return strings.HasSuffix(pattern, "/*") && !hasQuery(pattern) }

// hasQuery reports whether a pattern is that of a chat destination, which is known by its query too.
func hasQuery(pattern string) bool { return strings.Contains(pattern, "?") }

// withQuery returns a with its query in its base and its pattern.
func (a address) withQuery() address {
	if len(a.query) > 0 {
		a.base += "?" + strings.Join(a.query, "&")
		a.pattern += "?" + strings.Join(slices.Sorted(slices.Values(a.query)), "&")
		a.query = nil
	}
	return a
}

// addressOfEndpoint returns the address of the endpoint that is made for a target.
func addressOfEndpoint(a address, to Target) address {
	if to.IsDestination && notify.FormatOf(to.Format).ForPeople {
		return a.withQuery()
	}
	return a
}

// patterns lists those that cover a, the best match first.
func (a address) patterns() []string {
	return append(slices.Compact([]string{a.withQuery().pattern, a.pattern}), a.wildcardParents()...)
}

// wildcardParents lists the patterns that end in /* and cover a, the longest first.
func (a address) wildcardParents() []string {
	var parents []string
	for i := len(a.origin); i < len(a.pattern) && len(parents) < maxWildcardDepth; i++ {
		if a.pattern[i] == '/' {
			parents = append(parents, a.pattern[:i+1]+"*")
		}
	}
	slices.Reverse(parents)
	return parents
}

// subpath returns the part of a's path that the * matches in a pattern that covers a.
func (a address) subpath(pattern string) string {
	if !isWildcard(pattern) {
		return ""
	}
	return strings.TrimPrefix(a.pattern, strings.TrimSuffix(pattern, "*"))
}

// urlFor returns a's URL with its credentials and query, and with subpath in place of the * if it ends in /*.
func (a address) urlFor(subpath string) string {
	if isWildcard(a.base) {
		return a.addUserAndQuery(strings.TrimSuffix(a.base, "*") + subpath)
	}
	return a.addUserAndQuery(a.base)
}

func (a address) addUserAndQuery(base string) string {
	if a.user != nil {
		base = strings.Replace(base, "://", "://"+a.user.String()+"@", 1)
	}
	if len(a.query) > 0 {
		base += "?" + strings.Join(a.query, "&")
	}
	return base
}

// movedTo returns a's URL under another endpoint. It keeps its credentials and its
// query, except where the endpoint's URL has its own.
func (a address) movedTo(to address, subpath string) string {
	kept := a.queryWhere(func(name, _ string) bool { return !to.hasParameter(name) })
	to.query = append(kept, to.query...)
	to.user = cmp.Or(to.user, a.user)
	return to.urlFor(subpath)
}

func (a address) hasParameter(name string) bool {
	return slices.ContainsFunc(a.query, func(pair string) bool {
		other, _, _ := strings.Cut(pair, "=")
		return other == name
	})
}

// baseWithCredentials returns a's URL without the parameters that are no secret, which may belong to one task.
func (a address) baseWithCredentials() string {
	a.query = a.queryWhere(secret.IsParameter)
	return a.addUserAndQuery(a.base)
}

// withoutCredentials leaves out what only a's own receiver may see.
func (a address) withoutCredentials() address {
	a.user = nil
	a.query = a.queryWhere(func(name, value string) bool { return !secret.IsParameter(name, value) })
	return a
}

// withoutSameAs leaves out the user and the parameters that another address has too.
func (a address) withoutSameAs(other address) address {
	if a.user.String() == other.user.String() {
		a.user = nil
	}
	inOther := func(pair string) bool { return slices.Contains(other.query, pair) }
	a.query = slices.DeleteFunc(slices.Clone(a.query), inOther)
	return a
}

func (a address) queryWhere(keep func(name, value string) bool) []string {
	var kept []string
	for _, pair := range a.query {
		name, value, _ := strings.Cut(pair, "=")
		if keep(name, value) {
			kept = append(kept, pair)
		}
	}
	return kept
}

// isOwnURL reports whether raw is the very URL of the endpoint with this pattern, and not
// one path or query under it. Only an answer from that URL applies to the whole endpoint.
func isOwnURL(pattern, raw string) bool {
	a, err := parseAddress(raw)
	if err != nil {
		return false
	}
	return a.withQuery().pattern == pattern
}

// covers reports whether an endpoint with this pattern could take a URL.
func covers(pattern, raw string) bool {
	a, err := parseAddress(raw)
	if err != nil {
		return false
	}
	return slices.Contains(a.patterns(), pattern)
}
