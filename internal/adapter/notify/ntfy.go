package notify

import (
	"net/http"
	"regexp"
)

var ntfy = &Format{
	Name:      "ntfy",
	Label:     "ntfy",
	ForPeople: true,
	// This is half of the burst that ntfy allows a visitor, since topics share it.
	RateLimit:  RateLimit{PerSecond: 0.2, Burst: 30},
	secretPath: true,
	serviceURL: regexp.MustCompile(`(?i)^\s*https://ntfy\.sh/`),
	text:       &ntfyText,
	render:     renderNtfy,
	newSender:  newChatSender(prepareNtfy),
}

var ntfyText = textStyle{
	maxSize: 4000, // ntfy would turn a body of 4,096 bytes into a file
	size:    func(text string) int { return len(text) },
	escape:  asIs,
	link:    asIs,
}

func renderNtfy(n Notice) ([]byte, error) { return []byte(ntfyText.write(n)), nil }

func prepareNtfy(request *http.Request) {
	request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	request.Header.Set("Title", "Krawl")
}
