package research

import (
	"strings"

	"krawl/internal/engine/generate"
	"krawl/internal/engine/rank"
	"krawl/internal/engine/report"
	"krawl/internal/text/document"
)

// finding is a quote from a passage that was ranked, and its document.
type finding struct {
	rank.Finding
	doc *collected
}

// withDocuments joins ranked passages with their documents.
func (c *Collection) withDocuments(ranked []rank.Finding) []*finding {
	findings := make([]*finding, len(ranked))
	for i, r := range ranked {
		findings[i] = &finding{Finding: r, doc: c.documents[r.Document]}
	}
	return findings
}

// context returns the title of a finding's document and the headings above it, or else the document's URL.
func (f *finding) context() []string {
	if f.doc.info.Title == "" {
		return report.NewContext(f.doc.title(), f.Passage.Context...)
	}
	return f.Passage.Context
}

// topic is the same for findings under one heading.
func (f *finding) topic() string {
	return strings.Join(f.context(), "\n")
}

// parts divides a finding's quote into prose, items and code.
func (f *finding) parts() []report.Part {
	offset := f.Sentences[0].Start
	var parts []report.Part
	for _, s := range f.Sentences {
		parts = append(parts, report.Part{Kind: partKind(s.Kind), Start: s.Start - offset, End: s.End - offset})
	}
	return parts
}

func partKind(kind document.Kind) report.PartKind {
	switch kind {
	case document.Code:
		return report.Code
	case document.Item, document.Row:
		return report.Item
	}
	return report.Prose
}

// isPartialCode reports whether a finding is only a piece of code that is too long to quote.
func (f *finding) isPartialCode() bool {
	return len(f.Sentences) == 1 && f.Sentences[0].Kind == document.Code && f.Sentences[0].IsPartial
}

// asPassage returns a finding as the LLM and the checks read it.
func (f *finding) asPassage() generate.Passage {
	var code strings.Builder
	var rows []string
	for _, s := range f.Sentences {
		if s.Kind == document.Code {
			code.WriteString(f.Passage.TextOf(s) + "\n")
		}
		if s.Kind == document.Row {
			rows = append(rows, f.Passage.TextOf(s))
		}
	}
	return generate.Passage{Context: f.Passage.Context, Text: f.Quote(), Code: code.String(), Rows: rows}
}
