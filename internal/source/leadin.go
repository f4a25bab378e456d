package source

import (
	"strings"

	"krawl/internal/document"
)

// longestSequel, in bytes, bounds the list or code that is quoted with the sentence that announces it.
const longestSequel = 500

// LeadsIn reports whether the passage announces what follows it, and says little alone.
func (p *Passage) LeadsIn() bool {
	return p.Kind != document.Code && (strings.HasSuffix(p.Text, ":") || strings.HasSuffix(p.Text, "："))
}

// announce gives a lead-in its sequel, if that is short. The text starts where the lead-in does.
func (p *Passage) announce(text string, following []document.Block) {
	if len(following) == 0 || p.Kind != document.Paragraph {
		return
	}
	kind, end := following[0].Kind, len(p.Text)
	if kind == document.Heading {
		return
	}
	for i, block := range following {
		if block.Kind != kind || i > 0 && kind != document.Item && kind != document.Row {
			break
		}
		at := strings.Index(text[end:], block.Text)
		if end += at + len(block.Text); at < 0 || end > len(p.Text)+longestSequel {
			return
		}
	}
	p.Whole, p.Sequel = text[:end], kind
}
