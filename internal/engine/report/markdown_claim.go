package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"krawl/internal/platform/textutil"
)

const (
	contextSeparator = " › "
	// maxHeadingChars and maxContextChars keep the answer within a preview of a report's first 500 characters.
	maxHeadingChars = 80
	maxContextChars = 170
)

// contextLine returns a claim's context as one line of text. A long one keeps its innermost headings.
func contextLine(context []string) string {
	var names []string
	for _, name := range slices.Backward(context) {
		longer := slices.Insert(slices.Clone(names), 0, textutil.Short(name, maxHeadingChars))
		if utf8.RuneCountInString(strings.Join(longer, contextSeparator)) > maxContextChars {
			break
		}
		names = longer
	}
	return strings.Join(names, contextSeparator)
}

// unshownContext returns the Markdown of an entry's context, or "" if that is the one that was shown last.
func (w *markdownWriter) unshownContext(entry Entry) string {
	context := w.report.Claims[entry.Claim].Context
	if slices.Equal(context, w.shownContext) {
		return ""
	}
	// The title of the only source is shown once.
	titleWasShown := len(w.report.Sources) == 1 && len(w.shownContext) > 0
	w.shownContext = context
	if titleWasShown && len(context) > 1 {
		context = context[1:]
	}
	return escape(contextLine(context))
}

// claim returns an entry's claim with its citations, after its context unless that was just shown.
// Paragraphs, lists and code keep their shape, on further lines with this indent.
func (w *markdownWriter) claim(entry Entry, indent string) string {
	var out strings.Builder
	if context := w.unshownContext(entry); context != "" {
		out.WriteString("**" + context + ":** ")
	}
	text := w.report.Claims[entry.Claim].Text
	citations := w.citations(entry.Sources, ForClaim, entry.Claim)
	parts := blocksOf(text, entry.Parts)

	// A list or code needs a line before it, to carry the citations.
	if parts[0].Kind != Prose {
		if entry.IsPartialCode {
			out.WriteString("Part of a longer sample: ")
		} else if out.Len() == 0 {
			out.WriteString("From the source: ")
		}
		out.WriteString(citations)
	}
	for i, part := range parts {
		content := text[part.Start:part.End]
		switch part.Kind {
		case Item:
			out.WriteString("\n- " + escape(content))
		case Code:
			out.WriteString("\n" + fenced(strings.Trim(content, "\n")))
		default:
			if i > 0 {
				out.WriteString("\n\n")
			}
			out.WriteString(escape(content) + " " + citations)
		}
	}
	return indentLines(out.String(), indent)
}

// blocksOf returns one part for each paragraph, item or piece of code in a claim's text.
func blocksOf(text string, parts []Part) []Part {
	var blocks []Part
	for _, part := range parts {
		if last := len(blocks) - 1; last >= 0 && continues(text, blocks[last], part) {
			blocks[last].End = part.End
			continue
		}
		blocks = append(blocks, part)
	}
	isLoneItem := len(blocks) > 0 && blocks[0].Kind == Item && !slices.ContainsFunc(blocks[1:], isItem)
	switch {
	case len(blocks) == 0:
		return []Part{{Kind: Prose, End: len(text)}}
	case isLoneItem:
		blocks[0].Kind = Prose
	}
	return blocks
}

func isItem(part Part) bool { return part.Kind == Item }

// continues reports whether next belongs to the same block as the part before it.
func continues(text string, before, next Part) bool {
	isSameLine := !strings.Contains(text[before.End:next.Start], "\n")
	return before.Kind == next.Kind && (isSameLine || next.Kind == Code)
}

// indentLines indents the lines after the first, unless they are empty.
func indentLines(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}
