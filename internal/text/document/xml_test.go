package document_test

import (
	"reflect"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"

	"krawl/internal/text/document"
)

func TestXML(t *testing.T) {
	checkBlocks(t, "a.xml", []blocksCase{
		{
			name:    "records",
			content: `<plans><plan id="1"><name>Pro</name><price>20</price></plan></plans>`,
			want:    []string{"| id: 1; name: Pro; price: 20"},
		},
		{
			name:    "prose",
			content: `<?xml version="1.0"?><doc><p>It is <i>so</i>.</p><p>Yes.</p></doc>`,
			want:    []string{"It is so.", "Yes."},
		},
	})
}

func TestFeeds(t *testing.T) {
	feeds := map[string]string{
		"RSS": encode(t, charmap.ISO8859_15, `<?xml version="1.0" encoding="ISO-8859-15"?>
			<rss><channel><title>News</title><item>
			<title>Vec&lt;T&gt;</title><link>urn:1</link><pubDate>Wed, 01 Jan 2025 01:00:00 +0100</pubDate>
			<description><![CDATA[<p>It is</p><p>€5.</p>]]></description></item></channel></rss>`),
		"Atom": `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry>
			<title>Vec&lt;T&gt;</title><id>urn:1</id><link href="urn:2"/><updated>2025-01-01T00:00:00Z</updated>
			<content type="html">It is &lt;b>€5&lt;/b>.</content></entry></feed>`,
		"JSON Feed": `{"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": [
			{"id": "urn:1", "title": "Vec<T>", "content_text": "It is €5.", "date_published": "2025-01-01T00:00:00Z"}]}`,
	}
	const text = "Vec<T>. It is €5."
	entry := &document.FeedEntry{Title: "Vec<T>", ID: "urn:1", Date: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)}
	want := &document.Document{
		Title:  "News",
		Text:   text,
		Blocks: []document.Block{{Kind: document.Entry, Text: text, Entry: entry}},
		Feed:   true,
	}
	for name, content := range feeds {
		t.Run(name, func(t *testing.T) {
			got := readWith(t, document.Hint{ContentType: "text/html"}, content)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestFeedWithNoEntries(t *testing.T) {
	doc := read(t, "a.rss", "<rss><channel><title>News</title></channel></rss>")
	if !doc.Feed || doc.Text != "News" {
		t.Errorf("got %+v, want a feed with only its title", doc)
	}
}

func TestAFeedEntryIsReadWhole(t *testing.T) {
	feed := func(item string) string {
		return `<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" ` +
			`xmlns:media="http://search.yahoo.com/mrss/"><channel><item><title>T</title>` + item + `</item></channel></rss>`
	}
	checkBlocks(t, "a.xml", []blocksCase{
		{
			name:    "teaser",
			content: feed(`<description>We rose […]</description><content:encoded>We rose to $5.</content:encoded>`),
			want:    []string{"> T. We rose to $5."},
		},
		{
			name:    "summary and text",
			content: feed(`<description>News</description><content:encoded>It is $5.</content:encoded>`),
			want:    []string{"> T. News. It is $5."},
		},
		{
			name:    "media",
			content: feed(`<media:group><media:description>Bake it.</media:description></media:group>`),
			want:    []string{"> T. Bake it."},
		},
		{name: "after a warning", content: "<br /><b>Notice</b>: oops<br />\n" + feed(""), want: []string{"> T"}},
	})
}
