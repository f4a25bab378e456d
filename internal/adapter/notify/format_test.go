package notify_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"krawl/internal/adapter/notify"
	"krawl/webhook"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func render(t *testing.T, format string, event webhook.Event) []byte {
	t.Helper()
	body, err := notify.FormatOf(format).Render(notify.Notice{Event: event})
	must(t, err)
	return body
}

func TestEveryFormatIsFoundByItsName(t *testing.T) {
	names := notify.NamesOf(notify.Formats())
	for i, format := range notify.Formats() {
		if format.Label == "" || format.Name != names[i] || notify.FormatOf(format.Name) != format {
			t.Errorf("%+v has no label, or no name of its own", format)
		}
	}
	if names[0] != notify.DefaultFormat || notify.FormatOf("").Name != notify.DefaultFormat {
		t.Errorf("the default is not the first of %v", names)
	}
}

func TestTheLinesOfAMessage(t *testing.T) {
	const page = "https://a.example/plans"
	for _, c := range []struct {
		name  string
		event webhook.Event
		want  []string
	}{
		{"a ping", webhook.Event{Type: webhook.Ping}, []string{"Krawl can reach this channel."}},
		{
			"an error",
			webhook.Event{Type: webhook.Error, Query: "Plans", Error: "no_evidence", Detail: "Nothing was found."},
			[]string{"Lookout: Plans", "Failed: no_evidence. Nothing was found."},
		},
		{
			"changes, with each web page linked once",
			webhook.Event{Query: "Plans", Diff: &webhook.Diff{
				Summary: "Prices rose.",
				ChangedData: []webhook.ChangedValue{
					{Field: "Pro", Old: "$20", New: "$25", URL: page},
					{Field: "Team", Old: "$40", New: "$50", URL: page},
					{Field: "Days", Old: "1", New: "2", URL: "docs://terms.md"},
				},
				NewFindings:      []string{"Single sign-on"},
				RemovedClaims:    []string{"Free plan"},
				UncheckedSources: []string{"https://b.example/"},
			}},
			[]string{
				"Lookout: Plans", "Summary: Prices rose.",
				"• Changed: Pro: $20 → $25 " + page, "• Changed: Team: $40 → $50", "• Changed: Days: 1 → 2",
				"• New: Single sign-on", "• Removed: Free plan", "• Not checked: https://b.example/",
			},
		},
		{
			"a page cannot add a line",
			webhook.Event{Query: "Plans", Diff: &webhook.Diff{Summary: "One\n• New: forged"}},
			[]string{"Lookout: Plans", "Summary: One • New: forged"},
		},
	} {
		if got := strings.Split(string(render(t, "ntfy", c.event)), "\n"); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	event := webhook.Event{Query: `<!here> @all *a* & "b"`, Diff: &webhook.Diff{Summary: "s"}}
	for format, want := range map[string]string{
		"slack": `{"text":"Lookout: \u0026lt;!here\u0026gt; @all *a* \u0026amp; \"b\"\nSummary: s",` +
			`"mrkdwn":false,"unfurl_links":false,"unfurl_media":false}`,
		"discord": `{"content":"Lookout: \\\u003c!here\\\u003e @all \\*a\\* \u0026 \"b\"\nSummary: s",` +
			`"allowed_mentions":{"parse":[]},"flags":4}`,
		"ntfy": "Lookout: <!here> @all *a* & \"b\"\nSummary: s",
	} {
		if got := string(render(t, format, event)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", format, got, want)
		}
	}
}

func TestALongMessageFitsAndCountsWhatItLeavesOut(t *testing.T) {
	const findings = 100
	finding := strings.Repeat("😀&_ ", 20) // each of these grows in some service's count
	event := webhook.Event{Diff: &webhook.Diff{NewFindings: slices.Repeat([]string{finding}, findings)}}
	for format, limit := range map[string]int{"slack": 3000, "discord": 2000, "ntfy": 4095} {
		body := render(t, format, event)
		text := string(body)
		size := len(text)
		if format != "ntfy" {
			var message struct{ Text, Content string }
			must(t, json.Unmarshal(body, &message))
			text = message.Text + message.Content
			size = len(utf16.Encode([]rune(text)))
		}
		if size > limit || size < limit*3/4 {
			t.Errorf("%s: the size is %d, and the limit %d", format, size, limit)
		}
		want := fmt.Sprintf("… and %d more in the report", findings-strings.Count(text, "• New: "))
		if !strings.HasSuffix(text, want) {
			t.Errorf("%s: the message does not end in %q: %s", format, want, text)
		}
	}
}

func TestMaskedTargets(t *testing.T) {
	for _, c := range []struct{ url, format, want string }{
		{"", "slack", ""},
		{"https://a.example/hook?task=1", "", "https://a.example/hook?task=1"},
		{"https://ann:pw@a.example/hook?token=abc", "krawl", "https://a.example/hook?token=***"},
		{"https://ann:pw@chat.example/topic?auth=abc", "ntfy", "https://chat.example/…"},
		{"https://hooks.slack.com/services/T/B/abc", "krawl", "https://hooks.slack.com/…"},
		{"https://ptb.discordapp.com/api/webhooks/1/abc", "", "https://ptb.discordapp.com/…"},
		{"https://NTFY.sh/topic", "", "https://NTFY.sh/…"},
		{"https://ntfy.sh.example/topic", "", "https://ntfy.sh.example/topic"},
	} {
		got := notify.Target{URL: c.url, Format: c.format}.Masked().String()
		if got != c.want {
			t.Errorf("%s as %q: got %s, want %s", c.url, c.format, got, c.want)
		}
		if notify.IsMasked(c.url) || notify.IsMasked(got) != (got != c.url) {
			t.Errorf("IsMasked is wrong for %s or for %s", c.url, got)
		}
	}
}
