package notify

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"krawl/internal/platform/textutil"
	"krawl/webhook"
)

const (
	// maxLineLength, in characters, keeps one change from crowding out the others.
	maxLineLength = 250
	maxLinkBytes  = 500
	// overflowNoteSize is kept free for the last line of a message that is too long.
	overflowNoteSize = 50
)

// textStyle is how a chat service takes text. Whatever came from a page or a client stays text in it.
type textStyle struct {
	// maxSize is the limit of a message's text, as size counts it after escaping.
	maxSize int
	size    func(text string) int
	escape  func(text string) string
	link    func(url string) string
}

// write returns an event as text, with as many of its lines as fit.
func (s textStyle) write(n Notice) string {
	text, _ := s.writeLines(linesOf(n))
	return text
}

func (s textStyle) writeLines(lines []line) (text string, isWhole bool) {
	for i, l := range lines {
		// Short also removes line breaks, so that no page can add lines of its own.
		written := l.label + s.escape(textutil.Short(l.text, maxLineLength))
		if l.url != "" {
			written += " " + s.link(l.url)
		}
		if s.size(text+written)+overflowNoteSize > s.maxSize {
			return text + fmt.Sprintf("… and %d more in the report", len(lines)-i), false
		}
		text += written + "\n"
	}
	return strings.TrimSuffix(text, "\n"), true
}

func asIs(text string) string { return text }

// codeUnits is the most characters that a service may count in text.
func codeUnits(text string) int { return len(utf16.Encode([]rune(text))) }

// line is one line of a message. Its label is Krawl's own; its text and its URL are untrusted.
type line struct{ label, text, url string }

func linesOf(n Notice) []line {
	event := n.Event
	if event.Type == webhook.Digest {
		return linesOfDigest(n)
	}
	if event.Type == webhook.Ping {
		return []line{{label: "Krawl can reach this channel."}}
	}
	lines := []line{{label: "Lookout: ", text: event.Query, url: n.link()}}
	diff := event.Diff
	if diff == nil {
		return append(lines, line{label: "Failed: ", text: event.Error + ". " + event.Detail})
	}
	lines = append(lines, line{label: "Summary: ", text: diff.Summary})
	lines = appendChanges(lines, diff.ChangedData)
	lines = appendLines(lines, "• New: ", diff.NewFindings)
	lines = appendLines(lines, "• Removed: ", diff.RemovedClaims)
	return appendLines(lines, "• Not checked: ", diff.UncheckedSources)
}

// linesOfDigest has only the summary of each run.
func linesOfDigest(n Notice) []line {
	lines := []line{{label: "Digest: " + textutil.Count(len(n.Events), "update")}}
	for _, event := range n.Events {
		title := line{label: "Lookout: ", text: event.Query, url: Notice{Event: event, PublicURL: n.PublicURL}.link()}
		if title.url == "" && len(event.URLs) > 0 && isLinkable(event.URLs[0]) {
			title.url = event.URLs[0]
		}
		lines = append(lines, title, line{label: "• ", text: event.Diff.Summary})
	}
	return lines
}

func isLinkable(url string) bool { return strings.HasPrefix(url, "http") && len(url) < maxLinkBytes }

// appendChanges links each web page once, from its first change.
func appendChanges(lines []line, changes []webhook.ChangedValue) []line {
	linked := map[string]bool{}
	for _, change := range changes {
		l := line{label: "• Changed: ", text: fmt.Sprintf("%s: %s → %s", change.Field, change.Old, change.New)}
		if isLinkable(change.URL) && !linked[change.URL] {
			l.url = change.URL
			linked[change.URL] = true
		}
		lines = append(lines, l)
	}
	return lines
}

func appendLines(lines []line, label string, texts []string) []line {
	for _, text := range texts {
		lines = append(lines, line{label: label, text: text})
	}
	return lines
}
