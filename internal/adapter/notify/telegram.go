package notify

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// telegram calls the Bot API's sendMessage. The chat is the chat_id in the URL's query.
var telegram = &Format{
	Name:            "telegram",
	Label:           "Telegram",
	ForPeople:       true,
	OnlyDestination: true,
	// A bot may send a group 20 messages a minute.
	RateLimit:  RateLimit{PerSecond: 0.3, Burst: 1},
	secretPath: true,
	serviceURL: regexp.MustCompile(`(?i)^\s*https://api\.telegram\.org/`),
	text:       &telegramText,
	render:     renderTelegram,
	newSender:  func(_ Config, client *httpClient) Sender { return telegramSender{chatSender{httpClient: client}} },
}

// With no parse_mode Telegram reads no markup, but it finds @names in any text. A word joiner keeps them text.
var telegramText = textStyle{
	maxSize: 4096,
	size:    codeUnits,
	escape:  func(text string) string { return mention.ReplaceAllString(text, "$1@\u2060") },
	link:    asIs,
}

var mention = regexp.MustCompile(`(^|\W)@`)

type telegramMessage struct {
	ChatID      string `json:"chat_id,omitempty"`
	Text        string `json:"text"`
	LinkPreview struct {
		IsDisabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

func renderTelegram(n Notice) ([]byte, error) {
	message := telegramMessage{Text: telegramText.write(n)}
	message.LinkPreview.IsDisabled = true
	return json.Marshal(message)
}

type telegramSender struct{ chatSender }

func chatOf(to Target) string {
	u, err := url.Parse(strings.TrimSpace(to.URL))
	if err != nil || !strings.HasSuffix(strings.ToLower(u.Path), "/sendmessage") {
		return ""
	}
	return u.Query().Get("chat_id")
}

// Check implements Sender.
func (s telegramSender) Check(ctx context.Context, to Target) error {
	if chatOf(to) == "" {
		return errors.New("a Telegram URL has the form https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT")
	}
	return s.chatSender.Check(ctx, to)
}

// Send implements Sender. The stored body has no chat, so that it can follow its endpoint to another.
func (s telegramSender) Send(ctx context.Context, message Message) Result {
	var body telegramMessage
	_ = json.Unmarshal(message.Body, &body) // it was written by renderTelegram
	body.ChatID = chatOf(message.To)
	message.Body, _ = json.Marshal(body)
	result := s.chatSender.Send(ctx, message)

	var answer struct {
		Parameters struct {
			RetryAfter int `json:"retry_after"`
		} `json:"parameters"`
	}
	if result.Code == http.StatusTooManyRequests && json.Unmarshal([]byte(result.Response), &answer) == nil {
		asked := min(time.Duration(answer.Parameters.RetryAfter)*time.Second, maxRetryAfter)
		result.RetryAfter = max(result.RetryAfter, asked)
		result.Throttled = result.RetryAfter > 0
	}
	return result
}
