package notify

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"krawl/internal/platform/version"
)

var discord = &Format{
	Name:      "discord",
	Label:     "Discord",
	ForPeople: true,
	// Discord allows five messages in two seconds, and thirty a minute.
	RateLimit:  RateLimit{PerSecond: 0.4, Burst: 5},
	secretPath: true,
	serviceURL: regexp.MustCompile(`(?i)^\s*https://(\w+\.)?discord(app)?\.com/api/`),
	text:       &discordText,
	render:     renderDiscord,
	newSender:  newChatSender(prepareDiscord),
}

var discordText = textStyle{maxSize: 2000, size: codeUnits, escape: escapeDiscord, link: discordLink}

// discordSuppressEmbeds is the flag that hides the previews of links.
const discordSuppressEmbeds = 4

type discordMessage struct {
	Content         string `json:"content"`
	AllowedMentions struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`
}

func renderDiscord(n Notice) ([]byte, error) {
	message := discordMessage{Content: discordText.write(n), Flags: discordSuppressEmbeds}
	message.AllowedMentions.Parse = []string{} // so that @everyone notifies nobody
	return json.Marshal(message)
}

func prepareDiscord(request *http.Request) {
	query := request.URL.Query()
	query.Set("wait", "true") // without it, a message that was not saved gets 204 too
	request.URL.RawQuery = query.Encode()
	request.Header.Set("User-Agent", "DiscordBot (Krawl, "+version.Number+")")
}

var (
	webAddress = regexp.MustCompile(`https?://[^\s<>]+`)
	// linkEscaper encodes what could end a link early, or make a masked one of it.
	linkEscaper = strings.NewReplacer("<", "%3C", ">", "%3E", " ", "%20", "`", "%60", "](", "]%28")
)

// discordLink writes a URL in angle brackets, where Discord reads no markup.
func discordLink(url string) string { return "<" + linkEscaper.Replace(url) + ">" }

// escapeDiscord escapes the markup around a text's URLs. Inside a URL, Discord takes a backslash as part of it.
func escapeDiscord(text string) string {
	var out strings.Builder
	written := 0
	for _, span := range webAddress.FindAllStringIndex(text, -1) {
		url := trimPunctuation(text[span[0]:span[1]])
		out.WriteString(escapeMarkdown(text[written:span[0]]))
		if strings.HasSuffix(url, "…") || !webAddress.MatchString(url) {
			// What is left of an address that was cut short must not become a link.
			out.WriteString(strings.ReplaceAll(escapeMarkdown(url), "://", `\://`))
		} else {
			out.WriteString(discordLink(url))
		}
		written = span[0] + len(url)
	}
	out.WriteString(escapeMarkdown(text[written:]))
	return out.String()
}

// trimPunctuation removes from the end of a URL what belongs to the sentence around it.
func trimPunctuation(url string) string {
	for {
		url = strings.TrimRight(url, `.,:;!?"'”’]*`+"`")
		unopened := strings.Count(url, ")") > strings.Count(url, "(")
		if !unopened || !strings.HasSuffix(url, ")") {
			return url
		}
		url = strings.TrimSuffix(url, ")")
	}
}

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\*_~`|<>[]#", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
