package document

import (
	"slices"
	"strings"
)

// FromText returns a Document whose Text is exactly one that was stored earlier. Its markup is lost, so a
// line that looks like a heading names the section below it, and can be quoted all the same.
func FromText(title, text string) *Document {
	doc := &Document{Title: title, Text: text}
	var section []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		lines := slices.DeleteFunc(strings.Split(paragraph, "\n"), func(line string) bool {
			return strings.TrimSpace(line) == ""
		})
		kind := Item
		if len(lines) == 1 {
			kind = Paragraph
		}
		for _, line := range lines {
			if kind == Paragraph && isTitle(line) {
				section = []string{line}
			}
			if line == title && len(doc.Blocks) == 0 && len(text) > len(title) {
				kind = Heading
			}
			doc.Blocks = append(doc.Blocks, Block{Kind: kind, Text: strings.TrimSpace(line), Section: section})
		}
	}
	return doc
}
