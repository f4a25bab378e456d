// Package secret keeps the credentials in a URL out of everything that Krawl writes.
//
// A URL that is used, to read a page or to send an event, is a string. A URL that
// is shown is a [URL], which holds no secret and so cannot print one.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Placeholder replaces the value of a secret parameter.
const Placeholder = "***"

// URL is a URL with no user name or password, and with [Placeholder] for the value
// of each secret parameter. Two URLs that differ only in their secrets are equal.
type URL struct{ masked string }

var (
	// webScheme allows the backslash with which Markdown escapes the colon.
	webScheme = regexp.MustCompile(`(?i)^\s*https?\\?://`)
	// cutPassword matches a URL that was shortened in the middle of its password.
	cutPassword = regexp.MustCompile(`^[^:\[]*:\d*[^\d…].*…$`)
	urlInText   = regexp.MustCompile(`(?i)https?\\?://[^\s<>"“”]*[^\s<>"“”.,:;!?')]`)
)

// Mask returns a web URL without its secrets, and otherwise spelled as it was.
// Anything else, such as a docs:// URL, stays as it is.
func Mask(raw string) URL {
	scheme := webScheme.FindString(raw)
	if scheme == "" {
		return URL{raw}
	}
	rest := raw[len(scheme):]
	authorityEnd := strings.IndexAny(rest, "/?#")
	if authorityEnd < 0 {
		authorityEnd = len(rest)
	}
	authority := rest[:authorityEnd]
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	if cutPassword.MatchString(host) {
		host = "…"
	}
	return URL{scheme + host + maskParameters(rest[authorityEnd:])}
}

func maskParameters(text string) string {
	return parameterPattern.ReplaceAllStringFunc(text, func(match string) string {
		separator := match[:1]
		name, value, _ := strings.Cut(match[1:], "=")
		if !IsParameter(name, value) {
			return match
		}
		return separator + name + "=" + Placeholder
	})
}

// MaskText masks every web URL in a text, such as an error or a question.
func MaskText(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText.ReplaceAllStringFunc(text, func(raw string) string { return Mask(raw).masked })
}

// IsMasked reports whether raw has [Placeholder] where a secret belongs, as when
// it was copied from a list.
func IsMasked(raw string) bool {
	for name, value := range parameters(raw) {
		if value == Placeholder && isSecretName(name) {
			return true
		}
	}
	return false
}

// Values lists what Mask would hide of a URL, in each spelling in which a server
// that was sent the URL might repeat it.
func Values(raw string) []string {
	var values []string
	u, err := url.Parse(raw)
	if err == nil && u.User != nil {
		password, _ := u.User.Password()
		values = append(values, u.User.String(), password, u.User.Username())
	}
	for name, value := range parameters(raw) {
		if IsParameter(name, value) {
			values = append(values, value, unescape(value))
		}
	}
	return values
}

// minRedactedLength keeps Redact from a value that would match inside ordinary words.
const minRedactedLength = 3

// Redact replaces each of these secret values in a text with [Placeholder].
func Redact(text string, values []string) string {
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, value := range slices.SortedFunc(slices.Values(values), longestFirst) {
		if len(value) >= minRedactedLength {
			text = strings.ReplaceAll(text, value, Placeholder)
		}
	}
	return text
}

// String returns the masked URL.
func (u URL) String() string { return u.masked }

// IsZero reports whether there is no URL.
func (u URL) IsZero() bool { return u.masked == "" }

// MarshalText implements encoding.TextMarshaler.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.masked), nil }

// UnmarshalText masks what it reads.
func (u *URL) UnmarshalText(text []byte) error {
	*u = Mask(string(text))
	return nil
}

// URLsIn returns the web URLs in a text, with their secrets.
func URLsIn(text string) []string {
	return urlInText.FindAllString(text, -1)
}
