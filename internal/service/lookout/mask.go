package lookout

import (
	"maps"
	"net/http"
	"slices"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/notify"
	"krawl/internal/platform/secret"
)

// Masked returns the lookout without its feed's token, and with its spec masked. Only a lookout's own
// resource and its edit form have the secrets.
func (l Lookout) Masked() Lookout {
	l.Spec = l.WithoutSecrets()
	l.FeedURL = feedURL(l.ID, secret.Placeholder)
	return l
}

// WithoutSecrets returns the spec with the secrets in its URLs masked.
func (s Spec) WithoutSecrets() Spec {
	s.Query = secret.MaskText(s.Query)
	s.URLs = slices.Clone(s.URLs)
	for i, url := range s.URLs {
		s.URLs[i] = secret.Mask(url).String()
	}
	s.WebhookURL = s.webhook().Masked().String()
	s.Destinations = slices.Clone(s.Destinations)
	for i, d := range s.Destinations {
		s.Destinations[i].URL = d.target("").Masked().String()
	}
	return s
}

// withoutHeaderValues is how every client sees a spec.
func (s Spec) withoutHeaderValues() Spec {
	read := s.Reading()
	if len(read.Headers) == 0 {
		return s
	}
	read.Headers = maps.Clone(read.Headers)
	for name := range read.Headers {
		read.Headers[name] = secret.Placeholder
	}
	s.Read = &read
	return s
}

// restoreHeaders puts back the values that a client sent masked, if they would go to the same origin.
func (s *Spec) restoreHeaders(before Spec) {
	if len(s.URLs) == 0 || len(before.URLs) == 0 || fetch.OriginOf(s.URLs[0]) != fetch.OriginOf(before.URLs[0]) {
		return
	}
	for name, value := range s.Reading().Headers {
		if stored, has := before.Reading().Headers[http.CanonicalHeaderKey(name)]; has && value == secret.Placeholder {
			s.Read.Headers[name] = stored
		}
	}
}

func (s *Spec) restoreDestinations(before, shown []Destination) {
	for i, d := range s.Destinations {
		at := slices.IndexFunc(shown, func(other Destination) bool { return other.URL == d.URL })
		if at >= 0 && notify.IsMasked(d.URL) {
			s.Destinations[i].URL = before[at].URL
			shown[at].URL = ""
		}
	}
}

// restoreSecrets puts back what a client saw masked in a list, and sent back in an edit.
// A URL that lost only its password does not look masked, so it is taken as given.
func (s *Spec) restoreSecrets(before Spec) {
	shown := before.WithoutSecrets()
	if s.Query == shown.Query && secret.IsMasked(s.Query) {
		s.Query = before.Query
	}
	if s.WebhookURL == shown.WebhookURL && notify.IsMasked(s.WebhookURL) {
		s.WebhookURL = before.WebhookURL
	}
	for i, url := range s.URLs {
		at := slices.Index(shown.URLs, url)
		if at < 0 || !secret.IsMasked(url) {
			continue
		}
		s.URLs[i] = before.URLs[at]
		// URLs that differ only in their secrets look alike, so each is used once.
		shown.URLs[at] = ""
	}
	s.restoreHeaders(before)
	s.restoreDestinations(before.Destinations, shown.Destinations)
}
