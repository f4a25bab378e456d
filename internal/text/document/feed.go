package document

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"
	ext "github.com/mmcdole/gofeed/extensions"

	"krawl/internal/text/lang"
)

var errDamagedFeed = errors.New("the feed is damaged")

// readFeed reads RSS, Atom or JSON Feed. The XML and JSON parsers call it when they meet one.
func readFeed(b *builder, text string) error {
	feed, err := parseFeed(text)
	if err != nil {
		return err
	}
	b.feed = true
	b.title = stripHTML(feed.Title)
	for _, item := range feed.Items {
		b.addBlock(entryBlock(item))
	}
	if len(b.blocks) == 0 {
		// A feed with no entries yet can still be watched for its first.
		b.addHeading(1, cmp.Or(b.title, "Feed"))
	}
	return nil
}

func parseFeed(text string) (feed *gofeed.Feed, err error) {
	// gofeed panics at a null in one of a JSON Feed's lists.
	defer func() {
		if recover() != nil {
			err = errDamagedFeed
		}
	}()
	feed, err = gofeed.NewParser().ParseString(text)
	if err != nil {
		return nil, errDamagedFeed
	}
	return feed, nil
}

func entryBlock(item *gofeed.Item) Block {
	title := stripHTML(item.Title)
	entry := &FeedEntry{Title: truncateLabel(title), ID: oneLine(cmp.Or(item.GUID, item.Link))}
	if date := cmp.Or(item.PublishedParsed, item.UpdatedParsed); date != nil {
		entry.Date = storableDate(*date)
	}
	block := Block{Kind: Entry, Text: entryText(title, entryBody(item)), Entry: entry}
	for _, file := range item.Enclosures {
		block.Links = append(block.Links, Link{Text: "Attachment", URL: file.URL})
	}
	return block
}

// entryBody joins an entry's summary, its full text and the descriptions of its media.
// A teaser that only repeats the start of a longer text is left out.
func entryBody(item *gofeed.Item) string {
	fields := []string{item.Description, item.Content}
	if item.ITunesExt != nil {
		fields = append(fields, item.ITunesExt.Summary)
	}
	fields = appendMediaTexts(fields, item.Extensions["media"])
	body := ""
	for _, field := range fields[:min(len(fields), maxEntryFields)] {
		text := stripHTML(field)
		switch {
		case strings.Contains(body, withoutEllipsis(text)):
		case strings.Contains(text, withoutEllipsis(body)):
			body = text
		default:
			body = entryText(body, text)
		}
	}
	return body
}

const maxEntryFields = 16

func withoutEllipsis(text string) string { return strings.TrimRight(text, " .…[]") }

func appendMediaTexts(texts []string, elements map[string][]ext.Extension) []string {
	for _, description := range elements["description"] {
		texts = append(texts, description.Value)
	}
	for _, holder := range slices.Concat(elements["group"], elements["content"]) {
		texts = appendMediaTexts(texts, holder.Children)
	}
	return texts
}

// entryText ends the title as a sentence, so that it does not run into the summary.
func entryText(title, summary string) string {
	switch {
	case summary == "":
		return title
	case title == "" || summary == title:
		return summary
	case strings.ContainsRune(".!?:…。！？", lang.LastRune(title)):
		return title + " " + summary
	}
	return title + ". " + summary
}

// feedMarkup matches HTML, but not text that merely holds a "<", as in "Vec<T>".
var feedMarkup = regexp.MustCompile(`(?i)</[a-z][a-z0-9]*>|<(br|p|img|hr|li|div)[\s/>]|<!--|&#?\w+;`)

// stripHTML returns a field, which may be text or HTML, as one line of text.
func stripHTML(field string) string {
	if !feedMarkup.MatchString(field) {
		return oneLine(field)
	}
	root, err := parseVisibleHTML(field)
	if err != nil {
		return oneLine(field)
	}
	return oneLine(textOf(root))
}
