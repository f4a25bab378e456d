package notify

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
	"krawl/webhook"
)

// EmailFormat is the name of the format whose addresses are mailto: URLs.
const EmailFormat = "email"

var email = &Format{
	Name:            EmailFormat,
	Label:           "Email",
	ForPeople:       true,
	OnlyDestination: true,
	RateLimit:       RateLimit{PerSecond: 1, Burst: 10},
	maxBytes:        1 << 20,
	render:          renderEmail,
	newSender:       func(config Config, _ *httpClient) Sender { return mailSender{config} },
}

const (
	maxSubjectChars = 150
	// maxEmailRows is how many changes of one run an email lists.
	maxEmailRows = 100
)

//go:embed email.html
var emailHTML string

var emailTemplate = template.Must(template.New("email").Parse(emailHTML))

// emailContent is what is stored of an email. Its headers are added as it is sent.
type emailContent struct {
	Subject string `json:"subject"`
	Text    string `json:"text"`
	HTML    string `json:"html"`
}

// emailSection tells of one run.
type emailSection struct {
	Title, Summary string
	Rows           []emailRow
	More           bool // there are more changes than rows
	Unchecked      []string
	Pages          []string
	Report         string
}

type emailRow struct{ Label, Old, New string }

func renderEmail(n Notice) ([]byte, error) {
	events := n.Events
	if n.Type != webhook.Digest {
		events = []webhook.Event{n.Event}
	}
	var sections []emailSection
	var texts []string
	for _, event := range events {
		section := newEmailSection(Notice{Event: event, PublicURL: n.PublicURL})
		sections = append(sections, section)
		texts = append(texts, section.text())
	}
	var page strings.Builder
	if err := emailTemplate.Execute(&page, sections); err != nil {
		return nil, fmt.Errorf("writing an email: %w", err)
	}
	content := emailContent{Subject: subjectOf(sections), Text: strings.Join(texts, "\n\n"), HTML: page.String()}
	return json.Marshal(content)
}

// subjectOf gives the news first, since a phone shows little of a subject.
func subjectOf(sections []emailSection) string {
	first := sections[0]
	news := textutil.Short(first.Summary, maxSubjectChars)
	if len(sections) > 1 {
		return fmt.Sprintf("%s (and %s)", news, textutil.Count(len(sections)-1, "more update"))
	}
	return news + " · " + textutil.Short(first.Title, maxSubjectChars/3)
}

func newEmailSection(n Notice) emailSection {
	if n.Type == webhook.Ping {
		return emailSection{Title: "Test", Summary: "Krawl can reach this address."}
	}
	s := emailSection{Title: oneLine(n.Query), Report: n.link()}
	if n.Diff == nil {
		s.Summary = oneLine("The check failed: " + cmp.Or(n.Detail, n.Error))
		return s
	}
	s.Summary = oneLine(n.Diff.Summary)
	s.Unchecked = n.Diff.UncheckedSources
	s.More = n.Diff.Truncated
	for _, value := range n.Diff.ChangedData {
		s.addRow(value.Field, value.Old, value.New)
		s.addPage(value.URL)
	}
	for _, text := range n.Diff.NewFindings {
		s.addRow("New", "", text)
	}
	for _, text := range n.Diff.RemovedClaims {
		s.addRow("Removed", text, "")
	}
	for _, url := range n.URLs {
		s.addPage(url)
	}
	return s
}

// oneLine keeps a page from adding lines of its own.
func oneLine(text string) string { return textutil.Short(text, 1000) }

func (s *emailSection) addRow(label, older, newer string) {
	if len(s.Rows) == maxEmailRows {
		s.More = true
		return
	}
	s.Rows = append(s.Rows, emailRow{Label: oneLine(label), Old: oneLine(older), New: oneLine(newer)})
}

func (s *emailSection) addPage(url string) {
	const maxPages = 10
	if isLinkable(url) && len(s.Pages) < maxPages && !slices.Contains(s.Pages, url) {
		s.Pages = append(s.Pages, url)
	}
}

func (s emailSection) text() string {
	lines := []string{s.Title, s.Summary, ""}
	for _, row := range s.Rows {
		if row.Old != "" && row.New != "" {
			lines = append(lines, "* "+row.Label+": "+row.Old+" → "+row.New)
		} else {
			lines = append(lines, "* "+row.Label+": "+row.Old+row.New)
		}
	}
	if s.More {
		lines = append(lines, "There are more in the report.")
	}
	for _, url := range s.Unchecked {
		lines = append(lines, "Not checked: "+oneLine(url))
	}
	for _, url := range s.Pages {
		lines = append(lines, "Page: "+url)
	}
	if s.Report != "" {
		lines = append(lines, "Report: "+s.Report)
	}
	return strings.Join(lines, "\n")
}
