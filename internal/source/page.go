// Package source finds the documents that bear on a query. It holds the index
// of local folders.
package source

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"krawl/internal/document"
	"krawl/internal/words"
)

const (
	// partTerms is about a long paragraph: words that close together are about one thing.
	partTerms = 150
	// longestPassage, in characters, bounds a quote from text that never ends a sentence.
	longestPassage = 700
)

// Page is a document cut into passages that can be searched and quoted. It
// never changes once made, so runs may share it.
type Page struct {
	URL       string
	Title     string
	Text      string
	SHA256    string    // of Text
	Published time.Time // zero if unknown
	Language  words.Language
	// Subjects are the names by which another text would mention this page.
	Subjects []string
	Parts    []Part
}

// Part is a stretch of a page under one heading, and the unit that is indexed,
// so that an answer counts the same in a long document as in a short one.
type Part struct {
	Heading  string   // the innermost, if it is not the title
	Context  []string // the terms of the title and of the headings above
	Passages []Passage
}

// Passage is a sentence, a table row or a piece of code.
type Passage struct {
	Text  string // a substring of the page's Text
	Terms []string
	Kind  document.Kind
	// Label marks a line that introduces what follows and asserts little: a
	// title or a question set as a paragraph.
	Label bool
}

// NewPage analyses a document.
func NewPage(url string, doc *document.Document) *Page {
	sum := sha256.Sum256([]byte(doc.Text))
	page := &Page{
		URL: url, Title: doc.Title, Text: doc.Text, SHA256: hex.EncodeToString(sum[:]),
		Published: doc.Published, Language: words.Detect(doc.Text),
	}
	titled := hasTitleLine(doc)
	if titled {
		page.Title = doc.Blocks[0].Text
	}
	var section []string
	size := 0
	for i, block := range doc.Blocks {
		if block.Kind == document.Heading {
			continue
		}
		pieces := passagesOf(block)
		asks := block.Kind == document.Paragraph && len(pieces) == 1 && isQuestion(block.Text)
		if len(page.Parts) == 0 || asks || size > partTerms/2 || !slices.Equal(section, block.Section) {
			section, size = block.Section, 0
			page.startPart(section)
		}
		for _, text := range pieces {
			if size > partTerms {
				size = 0
				page.startPart(section)
			}
			passage := Passage{Text: text, Terms: words.Terms(text, page.Language), Kind: block.Kind, Label: isQuestion(text) || titled && i == 0}
			part := &page.Parts[len(page.Parts)-1]
			part.Passages = append(part.Passages, passage)
			size += len(passage.Terms) + 1
			if asks {
				part.Context = append(part.Context, passage.Terms...)
			}
		}
	}
	page.Subjects = subjects(page)
	return page
}

func (p *Page) startPart(section []string) {
	part := Part{Context: words.Terms(clip(p.Title), p.Language)}
	for _, heading := range section {
		if heading != p.Title {
			part.Heading = heading
			part.Context = append(part.Context, words.Terms(clip(heading), p.Language)...)
		}
	}
	p.Parts = append(p.Parts, part)
}

func isQuestion(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune("?？؟", last)
}

func passagesOf(block document.Block) []string {
	whole := []string{block.Text}
	if block.Kind == document.Paragraph || block.Kind == document.Item {
		whole = document.Sentences(block.Text)
	}
	var pieces []string
	for _, text := range whole {
		for text = strings.TrimSpace(text); text != ""; {
			piece := clip(text)
			pieces = append(pieces, piece)
			text = strings.TrimSpace(text[len(piece):])
		}
	}
	return pieces
}

// clip returns the start of text, up to longestPassage characters, and ends it
// at the best break in its second half.
func clip(text string) string {
	if len(text) <= longestPassage {
		return text
	}
	count := 0
	for end := range text {
		if count++; count <= longestPassage {
			continue
		}
		for _, mark := range []string{"\n", "; ", ", ", "，", " "} {
			if at := strings.LastIndex(text[:end], mark); at > end/2 {
				end = at + len(mark)
				break
			}
		}
		return strings.TrimRightFunc(text[:end], unicode.IsSpace)
	}
	return text
}
