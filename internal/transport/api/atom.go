package api

import (
	"encoding/xml"
	"fmt"
	"html"
	"strings"

	"krawl/internal/service/lookout"
)

type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated string      `xml:"updated"`
	Link    atomLink    `xml:"link"`
	Author  string      `xml:"author>name"`
	Entries []atomEntry `xml:"entry"`
}

type atomEntry struct {
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Updated string      `xml:"updated"`
	Link    atomLink    `xml:"link"`
	Content atomContent `xml:"content"`
}

// atomLink leads to the dashboard. With no --public-url it is relative, so it works behind any proxy.
type atomLink struct {
	Href string `xml:"href,attr"`
}

type atomContent struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

// add adds an entry for a run that found changes.
func (f *atomFeed) add(title string, run lookout.RunWithChanges, publicURL string) {
	entry := atomEntry{
		ID:      "urn:uuid:" + run.ID,
		Title:   title,
		Updated: run.FinishedAt.String(),
		Link:    atomLink{Href: publicURL + "/ui/results/" + *run.ResultID},
		Content: atomContent{Type: "html", Text: changesHTML(run)},
	}
	f.Entries = append(f.Entries, entry)
	f.Updated = max(f.Updated, entry.Updated) // times in UTC sort as text
}

func (f *atomFeed) file() (*file, error) {
	f.Author = "Krawl"
	data, err := xml.MarshalIndent(f, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encoding a feed: %w", err)
	}
	return newFile("application/atom+xml; charset=utf-8", append([]byte(xml.Header), data...)), nil
}

func changesHTML(run lookout.RunWithChanges) string {
	var items strings.Builder
	for _, change := range run.Changes {
		fmt.Fprintf(&items, "<li><b>%s:</b> %s (%s)</li>",
			change.Kind.Label(), html.EscapeString(change.Brief()), html.EscapeString(change.URL.String()))
	}
	if run.More > 0 {
		fmt.Fprintf(&items, "<li>%d more are in the result.</li>", run.More)
	}
	return "<ul>" + items.String() + "</ul>"
}
