// Package passage cuts a document into passages that can be searched, ranked and quoted.
// It is pure: no I/O and no clock.
package passage

import (
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// Version rises whenever a document would be read, cut or turned into terms differently.
// An index that another version made is made again.
const Version = 3

// Document is a document cut into passages. It never changes once it is made, so runs may share it.
type Document struct {
	Info
	Text     string
	Passages []Passage
}

// Info describes a document. It shares no memory with the document's text.
type Info struct {
	URL       string
	Title     string
	SHA256    string    // of the text
	Published time.Time // zero if unknown
	// Language says how its words become terms, and IsEnglish which models read it.
	Language  lang.Language
	IsEnglish bool
	// Subjects are the names by which another text would mention this document.
	Subjects []string
}

// Passage is a run of sentences under one heading, about a paragraph in size. It is the unit that is
// indexed and ranked, so that an answer counts the same in a long document as in a short one.
type Passage struct {
	// Number is its place in the document, from 0.
	Number int
	// Context is the document's title and the headings above the passage. Passages share it.
	Context []string
	// Intro is the sentence of an earlier passage that this one depends on: the line that introduces
	// its list, or the question that it goes on answering. It is mostly empty.
	Intro string
	// Continues says that it goes on from the passage before, and opens no section or question of its own.
	Continues bool
	// Text is the document's text from the byte offset Start.
	Text      string
	Start     int
	Sentences []Sentence // at least one
}

// Sentence is the least that is quoted: a sentence, a table row or a piece of code.
type Sentence struct {
	// Start and End are byte offsets in the passage's Text.
	Start, End int
	Kind       document.Kind

	StartsBlock bool // it is the first of its paragraph, item, row or code
	IsQuestion  bool // as in a FAQ; it asserts nothing
	IsLeadIn    bool // it introduces what follows, and says little alone
	IsLink      bool // its block is nothing but links, as on a contents page
	IsPartial   bool // it is a piece of a sentence or of code that is too long to quote
}

// ID is the same for all passages that a model would read alike, in any document.
type ID [16]byte

// ID returns the passage's ID.
func (p *Passage) ID() ID {
	sum := sha256.Sum256([]byte(p.WithContext()))
	return ID(sum[:len(ID{})])
}

// WithContext returns the passage as a model reads it, after its title and headings.
func (p *Passage) WithContext() string {
	return p.InContext(p.Text)
}

// InContext returns some of the passage's text as a model reads it.
func (p *Passage) InContext(text string) string {
	if p.Intro != "" {
		text = p.Intro + " " + text
	}
	if len(p.Context) == 0 {
		return text
	}
	return strings.Join(p.Context, " > ") + ": " + text
}

// UnderHeading returns some of the passage's text after its innermost heading alone, which costs a model less.
func (p *Passage) UnderHeading(text string) string {
	if len(p.Context) == 0 {
		return text
	}
	return p.Context[len(p.Context)-1] + ": " + text
}

// Terms returns the search terms of the passage and its context.
func (p *Passage) Terms(language lang.Language) []string {
	return lang.Terms(p.WithContext(), language)
}

// TextOf returns the text of one of the passage's sentences.
func (p *Passage) TextOf(s Sentence) string {
	return p.Text[s.Start:s.End]
}

// Clone returns a copy that does not keep the document's text in memory.
func (p *Passage) Clone() Passage {
	clone := *p
	clone.Intro = strings.Clone(p.Intro)
	clone.Text = strings.Clone(p.Text)
	clone.Sentences = slices.Clone(p.Sentences)
	return clone
}
