package notify

import (
	"slices"
	"strings"

	"krawl/webhook"
)

// Notice is an event, with what a message for people needs besides.
type Notice struct {
	webhook.Event
	// PublicURL is the base of links to the dashboard. With none there are no such links.
	PublicURL string
}

// link leads to the event's report, or else to its lookout.
func (n Notice) link() string {
	base := strings.TrimSuffix(n.PublicURL, "/")
	switch {
	case base == "" || n.LookoutID == "":
		return ""
	case n.ResultID != "":
		return base + "/ui/results/" + n.ResultID
	}
	return base + "/ui/lookouts/" + n.LookoutID
}

// Digests returns one digest of some events or, if one message cannot hold them all, as many as it takes.
func (f *Format) Digests(events []webhook.Event, publicURL string) []webhook.Event {
	digest := webhook.Event{Type: webhook.Digest, Events: events}
	if len(events) == 1 || f.holds(Notice{Event: digest, PublicURL: publicURL}) {
		return []webhook.Event{digest}
	}
	half := len(events) / 2
	return slices.Concat(f.Digests(events[:half], publicURL), f.Digests(events[half:], publicURL))
}

func (f *Format) holds(n Notice) bool {
	if f.text != nil {
		_, isWhole := f.text.writeLines(linesOf(n))
		return isWhole
	}
	body, err := f.render(n)
	return err == nil && len(body) < f.maxBytes
}
