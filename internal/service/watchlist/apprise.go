package watchlist

import (
	"net/url"
	"regexp"
	"strings"

	"krawl/internal/service/lookout"
)

// appriseURLs turn the notification URLs of changedetection.io into destinations, where they say all that is needed.
var appriseURLs = []struct {
	from   *regexp.Regexp
	to     string
	format lookout.DestinationFormat
}{
	{regexp.MustCompile(`^discord://(?:[^@/]+@)?(\d+)/([\w-]+)/?$`), "https://discord.com/api/webhooks/$1/$2", "discord"},
	{regexp.MustCompile(`^https://discord(app)?\.com/api/webhooks/\S+$`), "$0", "discord"},
	{regexp.MustCompile(`^slack://(?:[^@/]+@)?(T\w+/B\w+/\w+)/?$`), "https://hooks.slack.com/services/$1", "slack"},
	{regexp.MustCompile(`^https://hooks\.slack\.com/services/\S+$`), "$0", "slack"},
	{regexp.MustCompile(`^ntfys?://([\w-]+)/?$`), "https://ntfy.sh/$1", "ntfy"},
	{regexp.MustCompile(`^ntfys://([^/]+\.[^/]+/[\w-]+)/?$`), "https://$1", "ntfy"},
	{
		regexp.MustCompile(`^tgram://(?:bot)?(\d+:[\w-]+)/(-?\d+|@\w+)/?$`),
		"https://api.telegram.org/bot$1/sendMessage?chat_id=$2", "telegram",
	},
}

func (w *watch) addNotifications(urls []string) {
	for _, raw := range urls {
		if d, isKnown := destinationOf(strings.TrimSpace(raw)); isKnown {
			w.Spec.Destinations = append(w.Spec.Destinations, d)
			continue
		}
		// The rest of it is secret.
		scheme, _, _ := strings.Cut(raw, "://")
		if _, err := url.Parse(scheme + "://"); err != nil || scheme == raw {
			scheme = "an unknown service"
		}
		w.lose("its notification by %s", scheme)
	}
}

func destinationOf(raw string) (lookout.Destination, bool) {
	for _, known := range appriseURLs {
		if known.from.MatchString(raw) {
			return lookout.Destination{URL: known.from.ReplaceAllString(raw, known.to), Format: known.format}, true
		}
	}
	return lookout.Destination{}, false
}
