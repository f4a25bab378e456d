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
	// headingTerms bounds what a title or heading adds to every part below it.
	headingTerms = 40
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
	Heading  string     // the innermost, if it is not the title
	Context  [][]string // the terms of the title and of each heading above, shared with other parts
	Passages []Passage
}

// Passage is a sentence, a table row or a piece of code.
type Passage struct {
	Text  string // a substring of the page's Text
	Terms []string
	Kind  document.Kind
	Asks  bool // it is a question, as in a FAQ, and asserts nothing
	// Whole is Text with the short list or code that it announces, if any, and
	// is a substring of the page's Text too. Sequel is the kind of what it announces.
	Whole  string
	Sequel document.Kind
}

// NewPage analyses a document.
func NewPage(url string, doc *document.Document) *Page {
	sum := sha256.Sum256([]byte(doc.Text))
	page := &Page{
		URL: url, Title: doc.Title, Text: doc.Text, SHA256: hex.EncodeToString(sum[:]),
		Published: doc.Published, Language: words.Detect(doc.Text),
	}
	var section []string
	size, known := 0, map[string][]string{}
	rest := doc.Text // what follows the block
	for i, block := range doc.Blocks {
		rest = rest[min(len(rest), max(strings.Index(rest, block.Text), 0)+len(block.Text)):]
		if block.Kind == document.Heading {
			continue
		}
		pieces := passagesOf(block)
		asks := block.Kind == document.Paragraph && len(pieces) == 1 && isQuestion(block.Text)
		if len(page.Parts) == 0 || asks || size > partTerms/2 || !slices.Equal(section, block.Section) {
			section, size = block.Section, 0
			page.startPart(section, known)
		}
		for j, text := range pieces {
			if size > partTerms {
				size = 0
				page.startPart(section, known)
			}
			passage := Passage{Text: text, Whole: text, Terms: words.Terms(text, page.Language), Kind: block.Kind, Asks: isQuestion(text)}
			if upTo := doc.Text[:len(doc.Text)-len(rest)]; j == len(pieces)-1 && passage.LeadsIn() && strings.HasSuffix(upTo, text) {
				passage.announce(doc.Text[len(upTo)-len(text):], doc.Blocks[i+1:])
			}
			part := &page.Parts[len(page.Parts)-1]
			part.Passages = append(part.Passages, passage)
			size += len(passage.Terms) + 1
			if asks {
				part.Context = append(part.Context, passage.Terms)
			}
		}
	}
	page.Subjects = subjects(page)
	return page
}

// startPart adds a part under these headings, whose terms known remembers.
func (p *Page) startPart(section []string, known map[string][]string) {
	termsOf := func(heading string) []string {
		terms, ok := known[heading]
		if !ok {
			terms = words.Terms(clip(heading), p.Language)
			terms = terms[:min(len(terms), headingTerms)]
			known[heading] = terms
		}
		return terms
	}
	part := Part{Context: [][]string{termsOf(p.Title)}}
	for _, heading := range section {
		if heading != p.Title {
			part.Heading = heading
			part.Context = append(part.Context, termsOf(heading))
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
