// Package notify writes events in each webhook_format, and sends them.
//
// A format is declared in a file of its own and listed in formats. The API, the command
// line and the dashboard take their choices from that list.
package notify

import (
	"regexp"
	"slices"
)

// DefaultFormat is the name of the format that is used when none is given.
const DefaultFormat = "krawl"

// formats lists every format, in the order in which they are offered.
var formats = []*Format{
	signedJSON,
	slack,
	discord,
	ntfy,
	teams,
	telegram,
	email,
}

// Format is a way to write events, with the channel that carries them.
type Format struct {
	// Name is the value of webhook_format. It is stored, so it never changes.
	Name string
	// Label is what a form calls the format.
	Label string
	// ForPeople says that a person reads the messages, and so wants only changes and errors.
	ForPeople bool
	// OnlyDestination says that it is no value of webhook_format.
	OnlyDestination bool
	// RateLimit is the service's own limit for one address. It is zero if there is none.
	RateLimit RateLimit

	// secretPath says that the path of an address is a token or a private topic.
	secretPath bool
	// serviceURL, if set, matches the service's own addresses. Their path is secret in any format.
	serviceURL *regexp.Regexp
	// A message is bounded by its text's style, or else by maxBytes.
	text     *textStyle
	maxBytes int
	render   func(Notice) ([]byte, error)
	// newSender returns what checks the format's addresses and sends to them.
	newSender func(Config, *httpClient) Sender
}

// RateLimit is how fast an address may be sent to.
type RateLimit struct {
	PerSecond float64
	Burst     int
}

// Formats lists every format, the default first.
func Formats() []*Format { return slices.Clone(formats) }

// WebhookFormats lists those that webhook_format can name.
func WebhookFormats() []*Format {
	return slices.DeleteFunc(Formats(), func(f *Format) bool { return f.OnlyDestination })
}

// NamesOf lists the names of some formats.
func NamesOf(formats []*Format) []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return names
}

// FormatOf returns the format with this name, or else the default.
func FormatOf(name string) *Format {
	for _, format := range formats {
		if format.Name == name {
			return format
		}
	}
	return signedJSON
}

// Render returns the body of an event's message. It is stored, and every attempt sends the same bytes.
func (f *Format) Render(n Notice) ([]byte, error) { return f.render(n) }
