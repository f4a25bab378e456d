package notify

import (
	"encoding/json"
	"regexp"
	"strings"
)

var slack = &Format{
	Name:       "slack",
	Label:      "Slack",
	ForPeople:  true,
	RateLimit:  RateLimit{PerSecond: 1, Burst: 1},
	secretPath: true,
	serviceURL: regexp.MustCompile(`(?i)^\s*https://hooks\.slack(-gov)?\.com/`),
	text:       &slackText,
	render:     renderSlack,
	newSender:  newChatSender(nil),
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

var slackText = textStyle{maxSize: 3000, size: codeUnits, escape: slackEscaper.Replace, link: slackEscaper.Replace}

type slackMessage struct {
	Text string `json:"text"`
	// Markup stays off, since Slack has no escape for * and _.
	Markup      bool `json:"mrkdwn"`
	UnfurlLinks bool `json:"unfurl_links"`
	UnfurlMedia bool `json:"unfurl_media"`
}

func renderSlack(n Notice) ([]byte, error) {
	return json.Marshal(slackMessage{Text: slackText.write(n)})
}
