package delivery

import (
	"context"
	"net/url"
	"path"
	"strings"

	"krawl/internal/chat"
	"krawl/internal/fault"
)

// CheckURL refuses a URL that events may not be sent to, as the value of field.
// It may look a name up, so call it before the transaction that uses the URL.
func (s *Service) CheckURL(ctx context.Context, field, raw string) error {
	if _, err := s.config.Guard.Check(ctx, raw); err != nil {
		return fault.Invalid(field, "%s", err)
	}
	return nil
}

// address is a webhook URL, taken apart.
type address struct {
	full string // where a delivery goes
	base string // its endpoint's URL: no credentials, query or fragment
	// pattern is base in one spelling, so that HTTPS://Host:443 and https://host/ are one endpoint.
	pattern  string
	origin   string // pattern up to its path
	hasQuery bool
}

func parseAddress(raw string) (address, error) {
	raw = strings.TrimSpace(raw)
	u, err := url.Parse(raw)
	if err != nil {
		return address{}, fault.Invalid("webhook_url", "the URL cannot be read")
	}
	base := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	origin := u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	// Resolving drops dot segments, by which a path could pass for one below another.
	clean := base.ResolveReference(base).EscapedPath()
	return address{
		full: raw, base: base.String(), origin: origin, hasQuery: u.RawQuery != "",
		pattern: origin + "/" + strings.TrimPrefix(clean, "/"),
	}, nil
}

// wider lists the patterns that cover a, longest first.
func (a address) wider() []string {
	const deepest = 32 // bounds the lookups that one URL can cause
	var patterns []string
	for i := len(a.origin); i < len(a.pattern) && len(patterns) < deepest; i++ {
		if a.pattern[i] == '/' {
			patterns = append([]string{a.pattern[:i+1] + "*"}, patterns...)
		}
	}
	return patterns
}

// isOwnURL reports whether a delivery to raw speaks for the whole endpoint with
// this pattern, rather than for one path or query under it.
func isOwnURL(raw, pattern string) bool {
	a, err := parseAddress(raw)
	return err == nil && !a.hasQuery && a.pattern == pattern
}

// pingURL is where an endpoint is tested: its URL, less a closing wildcard.
func pingURL(endpointURL string) string {
	if base, wild := strings.CutSuffix(endpointURL, "/*"); wild {
		return base + "/"
	}
	return endpointURL
}

// Target is where events go, and the webhook_format that they are written in.
type Target struct{ URL, Format string }

// chat returns the service that t is a URL of, or nil.
func (t Target) chat() *chat.Service { return chat.Services[t.Format] }

// Shown returns t's URL without its secrets: a password, or a chat service's path.
func (t Target) Shown() string {
	switch u, err := url.Parse(t.URL); {
	case err != nil, t.URL == "":
	case t.chat() != nil:
		return u.Scheme + "://" + u.Host + "/…"
	case u.User != nil:
		return u.Redacted()
	}
	return t.URL
}

// redact removes from a chat service's answer the end of t's path, which is its
// token or its topic.
func (t Target) redact(text string) string {
	const shortest = 4 // a shorter one is no secret, and would match ordinary words
	if t.chat() == nil {
		return text
	}
	if u, err := url.Parse(t.URL); err == nil && len(path.Base(u.Path)) >= shortest {
		return strings.ReplaceAll(text, path.Base(u.Path), "…")
	}
	return text
}
