package notify

import (
	"encoding/json"
	"regexp"
	"strings"
)

// teams posts an Adaptive Card to a webhook of Teams' Workflows.
var teams = &Format{
	Name:            "teams",
	Label:           "Microsoft Teams",
	ForPeople:       true,
	OnlyDestination: true,
	// Teams allows four requests a second, and 100 in ten minutes.
	RateLimit:  RateLimit{PerSecond: 0.15, Burst: 4},
	secretPath: true,
	serviceURL: regexp.MustCompile(
		`(?i)^\s*https://[\w.-]+\.(webhook\.office\.com|logic\.azure\.com|api\.powerplatform\.com)[:/]`),
	text:      &teamsText,
	render:    renderTeams,
	newSender: newChatSender(nil),
}

// A message may have 28 KB. This leaves room for the JSON around each line.
var teamsText = textStyle{maxSize: 20_000, size: teamsSize, escape: asIs, link: asIs}

func teamsSize(text string) int {
	const bytesAroundLine = 100
	encoded, _ := json.Marshal(text) // a string always encodes
	return len(encoded) + bytesAroundLine*(1+strings.Count(text, "\n"))
}

type teamsMessage struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string    `json:"contentType"`
	Content     teamsCard `json:"content"`
}

type teamsCard struct {
	Schema  string           `json:"$schema"`
	Type    string           `json:"type"`
	Version string           `json:"version"`
	Body    []teamsParagraph `json:"body"`
}

// teamsParagraph is a RichTextBlock, in which Teams reads no Markdown, as it would in a TextBlock.
type teamsParagraph struct {
	Type    string     `json:"type"`
	Inlines []teamsRun `json:"inlines"`
}

type teamsRun struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func renderTeams(n Notice) ([]byte, error) {
	card := teamsCard{Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.2"}
	for line := range strings.SplitSeq(teamsText.write(n), "\n") {
		card.Body = append(card.Body, teamsParagraph{Type: "RichTextBlock", Inlines: []teamsRun{{"TextRun", line}}})
	}
	attachment := teamsAttachment{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}
	return json.Marshal(teamsMessage{Type: "message", Attachments: []teamsAttachment{attachment}})
}
