package fetch

import (
	"regexp"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// A page that has more bytes of text, or more list items and table rows, is never only a notice.
const (
	maxNoticeText    = 1500
	maxNoticeRecords = 4
)

var (
	price      = regexp.MustCompile(`\p{Sc} ?\d|\d ?(\p{Sc}|USD|EUR|GBP)`)
	partFailed = anyOf(
		`(temporar|currently|momentan|vorübergehend|derzeit|zurzeit)\pL* `+
			`(un|not |nicht |in|no )(available|verfügbar|disponib)`,
		`(could ?n[o']t|cannot|can't|unable to|failed to|error|problem|trouble) (be |while )?(load|fetch|retriev|display)`,
		`went wrong|error (has )?occurred|try again|check back (soon|later|shortly)|\bbe back (soon|shortly|in)\b`,
		`\b(upgrading|updating|working on) (our|the) (store|shop|site|website|systems?)`,
		`fehler ist aufgetreten|nicht geladen werden|später (erneut|noch)|erreur (est survenue|s'est produite)|réessayer`,
		`se ha producido un error|int[eé]nt[ae]\pL* (de nuevo|más tarde)|попробуйте (позже|ещё)|稍后再试`,
	)
	// partialNotice matches a notice about one part of a page, or about another time.
	partialNotice = anyOf(
		`\b(comments|map|chat|video|player|form)\b`,
		`maintenance (on|from|every|next|between)\b`,
	)
)

// checkBlocked returns a *BlockedError if a page is only a wall, an error or a notice.
func checkBlocked(page *Page, requested string) error {
	doc := contentOf(page.Document)
	if doc == nil {
		return nil
	}
	if reason := wallReason(doc, requested, page.URL); reason != "" {
		return &BlockedError{Reason: reason}
	}
	if isErrorBody(doc) {
		return &BlockedError{Reason: "it is an error, sent as a success", Words: Words(doc)}
	}
	if hasContent(doc) {
		return nil
	}
	// The title may be the notice, but is no part of the page's other text.
	found := matchNotice(doc.Title)
	otherText := 0
	for _, sentence := range sentencesOf(doc) {
		matched := matchNotice(sentence)
		switch {
		case matched == nil:
			otherText += len(sentence)
		case found == nil || matched.maxOtherText > found.maxOtherText:
			found = matched
		}
	}
	if found == nil {
		return nil
	}
	if found.maxOtherText == onlyHeadings {
		otherText -= headingBytes(doc)
	}
	if otherText > found.maxOtherText {
		return nil
	}
	if found.isNews {
		return &BlockedError{Reason: found.reason, Words: Words(doc)}
	}
	return &BlockedError{Reason: found.reason, needsScripts: found.needsScripts}
}

// contentOf returns a short page with only what it shows as its content. It returns nil for a long one, or a feed.
func contentOf(doc *document.Document) *document.Document {
	if doc.Feed {
		return nil
	}
	content := &document.Document{Title: doc.Title, Prompt: doc.Prompt}
	for _, block := range doc.Blocks {
		if block.Hidden || block.Region != document.Content || block.Kind == document.Control {
			continue
		}
		if len(content.Text)+len(block.Text) > maxWallText {
			return nil
		}
		content.Blocks = append(content.Blocks, block)
		content.Text += block.Text + "\n"
	}
	return content
}

// Words returns the start of what a page says, on one line.
func Words(doc *document.Document) string {
	const maxChars = 200
	var words []string
	size := 0
	for _, block := range doc.Blocks {
		if size < maxChars && !block.Hidden && block.Region == document.Content {
			words = append(words, textutil.Short(block.Text, maxChars))
			size += len(block.Text)
		}
	}
	return textutil.Short(textutil.Flat(strings.Join(words, " · ")), maxChars)
}

// SaysFailure reports whether a text says that its page, or a part of it, cannot be shown for now.
func SaysFailure(text string) bool {
	return slices.ContainsFunc(lang.Sentences(strings.ReplaceAll(text, "’", "'")), func(sentence string) bool {
		return matchNotice(sentence) != nil || partFailed.MatchString(sentence)
	})
}

// hasContent reports whether doc is worth reading even if it has a notice too.
func hasContent(doc *document.Document) bool {
	if len(doc.Text) > maxNoticeText || price.MatchString(doc.Text) {
		return true
	}
	records := 0
	for _, block := range doc.Blocks {
		if block.Kind == document.Item || len(block.Cells()) > 1 {
			records++
		}
	}
	return records > maxNoticeRecords
}

func sentencesOf(doc *document.Document) []string {
	var sentences []string
	for _, block := range doc.Blocks {
		if block.Kind != document.Code {
			sentences = append(sentences, lang.Sentences(strings.ReplaceAll(block.Text, "’", "'"))...)
		}
	}
	return sentences
}

func headingBytes(doc *document.Document) int {
	total := 0
	for _, block := range doc.Blocks {
		if block.Kind == document.Heading {
			total += len(block.Text)
		}
	}
	return total
}

func matchNotice(sentence string) *notice {
	if partialNotice.MatchString(sentence) {
		return nil
	}
	for i := range notices {
		if notices[i].pattern.MatchString(sentence) {
			return &notices[i]
		}
	}
	return nil
}
