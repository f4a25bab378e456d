package notify

import (
	"net/url"
	"path"
	"strings"

	"krawl/internal/platform/secret"
)

// hiddenPath is shown in place of a secret path.
const hiddenPath = "/…"

// Target is where events go, and the name of the format that they are written in.
type Target struct {
	URL, Format string
	// Account is whose it is. It is needed to check or send an email.
	Account string
	// IsDestination says that it is among a lookout's destinations.
	IsDestination bool
}

// Masked returns t's URL without its secrets, of which a chat service's path is one.
func (t Target) Masked() secret.URL {
	u, err := url.Parse(t.URL)
	if err != nil || t.URL == "" || !t.hasSecretPath() {
		return secret.Mask(t.URL)
	}
	return secret.Mask(u.Scheme + "://" + u.Host + hiddenPath)
}

// IsMasked reports whether a URL has a placeholder that [Target.Masked] put there.
func IsMasked(raw string) bool { return strings.HasSuffix(raw, hiddenPath) || secret.IsMasked(raw) }

func (t Target) hasSecretPath() bool {
	return FormatOf(t.Format).secretPath || FormatOf(FormatFor(t.URL)).secretPath
}

// FormatFor returns the name of the format that an address asks for: that of its service, or else the default.
func FormatFor(address string) string {
	if IsMailto(address) {
		return EmailFormat
	}
	for _, format := range formats {
		if format.serviceURL != nil && format.serviceURL.MatchString(address) {
			return format.Name
		}
	}
	return DefaultFormat
}

// secrets lists what Masked hides, for redacting a receiver's answer.
func (t Target) secrets() []string {
	values := secret.Values(t.URL)
	if u, err := url.Parse(t.URL); err == nil && t.hasSecretPath() {
		values = append(values, path.Base(u.Path))
		// Telegram's token is not the last part of its path.
		if _, token, found := strings.Cut(path.Base(path.Dir(u.Path)), ":"); found {
			values = append(values, token)
		}
	}
	return values
}
