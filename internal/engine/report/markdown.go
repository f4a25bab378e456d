package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"krawl/internal/platform/textutil"
)

const (
	sourcesHeading  = "\n## Sources\n\n"
	failuresHeading = "\n## Could not be read\n\n"
)

// RenderMarkdown draws the whole report from its outline. Its result belongs in the field Markdown.
func (r *Report) RenderMarkdown() string {
	w := markdownWriter{report: r, cite: func(ref Reference) string { return fmt.Sprintf("[%d]", ref.Source) }}
	title := r.Outline.Title
	if r.Confidence == Low {
		title = "Closest passages to “" + title + "” (low confidence)"
	}
	w.printf("# %s\n\n", escape(title))
	w.writeBody()
	w.writeSources()
	w.writeFailures()
	return w.out.String()
}

// markdownWriter writes a report as CommonMark, in which no text from a source is markup.
type markdownWriter struct {
	report *Report
	cite   func(Reference) string // returns the Markdown of one citation
	out    strings.Builder
	// shownContext is that of the last claim.
	shownContext []string
}

func (w *markdownWriter) printf(format string, args ...any) {
	fmt.Fprintf(&w.out, format, args...)
}

// writeBody writes what is between the title and the list of sources.
func (w *markdownWriter) writeBody() {
	outline := w.report.Outline
	w.writeLegacy(outline.legacy)
	w.writeConfidence(w.report.Confidence)
	if outline.Changes != nil {
		w.writeChanges(outline.Changes)
	}
	if outline.Answer == nil {
		return
	}
	if outline.Changes != nil {
		w.printf("\n## What the sources say\n\n")
		w.writeConfidence(outline.Changes.AnswerConfidence)
	}
	w.printf("%s\n", w.claim(*outline.Answer, ""))
	w.writeFindings(outline.Findings)
	w.writeDisagreements(outline.Disagreements)
}

func (w *markdownWriter) writeConfidence(confidence Confidence) {
	if confidence == Low {
		w.printf("> %s\n\n", lowNotice)
	}
}

func (w *markdownWriter) writeChanges(changes *Changes) {
	w.printf("%s\n", escape(changes.Summary))
	if len(changes.Entries) > 0 {
		w.printf("\n## What changed\n\n")
	}
	for i, entry := range changes.Entries {
		w.printf("- **%s:** %s %s\n", entry.Label, escape(entry.Text), w.citations(entry.Sources, ForChange, i))
	}
	if changes.More > 0 {
		w.printf("\nThe result's `changes` has %d more.\n", changes.More)
	}
	for _, note := range changes.Notes {
		w.printf("\n%s\n", escape(note))
	}
}

func (w *markdownWriter) writeFindings(findings []Entry) {
	for i, entry := range findings {
		if i == 0 {
			w.printf("\n## Findings\n")
		}
		if heading := w.unshownContext(entry); heading != "" {
			w.printf("\n### %s\n\n", heading)
		} else if i == 0 && len(w.shownContext) > 0 {
			// With no heading, it would seem to hold for the whole document.
			w.printf("\n### From the same section\n\n")
		} else if i == 0 {
			w.printf("\n")
		}
		w.printf("- %s\n", w.claim(entry, "  "))
	}
}

func (w *markdownWriter) writeDisagreements(groups [][]Entry) {
	for i, group := range groups {
		if i == 0 {
			w.printf("\n## Where sources disagree\n\n")
		} else {
			w.printf("\n---\n\n")
		}
		for _, entry := range group {
			w.shownContext = nil // each side says where it is from
			w.printf("- %s\n", w.claim(entry, "  "))
		}
	}
}

func (w *markdownWriter) citations(sources []int, purpose Purpose, index int) string {
	var citations strings.Builder
	for _, source := range sources {
		citations.WriteString(w.cite(Reference{Source: source, For: purpose, Index: index}))
	}
	return citations.String()
}

func (w *markdownWriter) writeSources() {
	if len(w.report.Sources) > 0 {
		w.printf(sourcesHeading)
	}
	for _, source := range w.report.Sources {
		url := source.URL.String()
		w.printf("%d. ", source.N)
		if source.Title != url {
			w.printf("%s — ", escape(textutil.Short(source.Title, 200)))
		}
		w.printf("%s", autolink(url))
		if source.PublishedAt != 0 {
			w.printf(" (%s)", source.PublishedAt.Std().Format(time.DateOnly))
		}
		w.printf("\n")
	}
}

func (w *markdownWriter) writeFailures() {
	if len(w.report.Failures) > 0 {
		w.printf(failuresHeading)
	}
	for _, failure := range w.report.Failures {
		what := cmp.Or(autolink(failure.URL.String()), escape(failure.Tool))
		w.printf("- %s — %s\n", what, escape(failure.Error))
	}
}
