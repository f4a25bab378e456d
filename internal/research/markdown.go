package research

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// markdown writes a report whose claims have these topics. The question is cut
// short so that the answer is within a preview of the first 500 characters.
func markdown(query string, report *Report, topics []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s\n", escape(shorten(query, 160)), cited(report.Claims[0]))
	if len(report.Claims) > 1 {
		out.WriteString("\n## Findings\n")
	}
	claims, topics := report.Claims[1:], topics[1:]
	for i, topic := range topics {
		if slices.Index(topics, topic) < i {
			continue
		}
		fmt.Fprintf(&out, "\n### %s\n\n", escape(topic))
		for j, claim := range claims {
			if topics[j] == topic {
				fmt.Fprintf(&out, "- %s\n", cited(claim))
			}
		}
	}

	out.WriteString("\n## Sources\n\n")
	for _, source := range report.Sources {
		fmt.Fprintf(&out, "%d. ", source.N)
		if source.Title != source.URL {
			out.WriteString(escape(shorten(source.Title, 200)) + " — ")
		}
		out.WriteString(address(source.URL))
		if source.PublishedAt != 0 {
			fmt.Fprintf(&out, " (%s)", source.PublishedAt.Std().Format(time.DateOnly))
		}
		out.WriteString("\n")
	}
	if len(report.Failures) > 0 {
		out.WriteString("\n## Could not be read\n\n")
	}
	for _, failure := range report.Failures {
		fmt.Fprintf(&out, "- %s — %s\n", cmp.Or(address(failure.URL), escape(failure.Tool)), escape(failure.Error))
	}
	return out.String()
}

func cited(claim Claim) string {
	text := escape(claim.Text) + " "
	for _, citation := range claim.Citations {
		text += fmt.Sprintf("[%d]", citation.Source)
	}
	return text
}

var (
	plainURL   = regexp.MustCompile(`^https?://[^\x00-\x20\x7f<>\pZ]+$`)
	citation   = regexp.MustCompile(`\[(\d[\d, –-]*)\]`)
	entity     = regexp.MustCompile(`^&#?\w+;`)
	listMarker = regexp.MustCompile(`^\d+[.)]( |$)`)
)

// address links to a web page, and names anything else.
func address(url string) string {
	if plainURL.MatchString(url) && !citation.MatchString(url) {
		return "<" + url + ">"
	}
	return escape(url)
}

// escape makes text one line that CommonMark and GitHub's dialect show as it
// is, leaving alone the characters that cannot be markup where they stand.
// A page's own [3] becomes ⟦3⟧, since once rendered, an escaped one would pass
// for a citation.
func escape(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if strings.Contains(text, "[") {
		text = citation.ReplaceAllString(text, "⟦$1⟧")
	}
	var out strings.Builder
	for i, r := range text {
		if isMarkup(text[:i], r, text[i:]) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// isMarkup reports whether r, the first character of rest, could be markup after before.
func isMarkup(before string, r rune, rest string) bool {
	spaced := func() bool { return strings.HasSuffix(before, " ") && strings.HasPrefix(rest[1:], " ") }
	switch r {
	case '\\', '`', '[':
		return true
	case '*', '~', '<':
		return !spaced()
	case '_':
		return before == "" || len(rest) == 1 || !alphanumeric(before[len(before)-1]) || !alphanumeric(rest[1])
	case '&':
		return entity.MatchString(rest)
	case '#':
		return before == "" || strings.HasSuffix(before, " ") && strings.Trim(rest, "#") == ""
	case '>', '-', '+':
		return before == ""
	case '@':
		return before != "" && !strings.HasSuffix(before, " ")
	case ':':
		return strings.HasPrefix(rest, "://") && !strings.HasSuffix(before, "docs")
	case '.', ')':
		return len(before) >= 3 && strings.EqualFold(before[len(before)-3:], "www") ||
			len(before) < 10 && listMarker.MatchString(before+rest[:min(2, len(rest))]) && !strings.ContainsAny(before, ".)")
	}
	return false
}

func alphanumeric(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
