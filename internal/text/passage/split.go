package passage

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

const (
	// MaxChars is the most characters that a passage has, and so that a claim quotes.
	MaxChars = 600
	// enoughSize ends a passage at the end of a paragraph. Below it, a paragraph says too little alone.
	enoughSize = 450
	// leastSize is what a passage must have to end before a paragraph that does not fit.
	leastSize = 120
	// maxHeadingChars and maxHeadings bound the context that every passage of a section carries.
	maxHeadingChars = 160
	maxHeadings     = 5
)

// Split cuts a document into passages.
func Split(url string, doc *document.Document) *Document {
	sum := sha256.Sum256([]byte(doc.Text))
	result := &Document{
		Info: Info{
			URL:       url,
			Title:     strings.Clone(doc.Title),
			SHA256:    hex.EncodeToString(sum[:]),
			Published: doc.Published,
			Language:  lang.Detect(doc.Text),
			IsEnglish: lang.IsEnglish(doc.Text),
		},
		Text: doc.Text,
	}
	blocks := splitter{text: doc.Text}
	packer := packer{doc: result}
	for i, block := range doc.Blocks {
		if !block.IsQuotable() {
			blocks.advance(block.Text)
			packer.flush()
			continue
		}
		packer.addBlock(block, blocks.split(block, doc.Blocks[i+1:]))
	}
	packer.flush()
	result.Subjects = subjects(result)
	return result
}

// packer groups sentences into passages. It cuts between blocks where it can, so that an edit
// changes few passages. The offsets of the sentences that it holds are in the document's text.
type packer struct {
	doc *Document

	section []string // the headings above the last block
	context []string
	// intro is what the next passage would depend on, if it started now.
	intro string
	// continues says that the section has a passage already.
	continues bool

	open      []Sentence
	openIntro string
}

func (p *packer) addBlock(block document.Block, sentences []Sentence) {
	if len(sentences) == 0 {
		return
	}
	if p.context == nil || !slices.Equal(p.section, block.Section) {
		p.flush()
		p.section = block.Section
		p.context = contextOf(p.doc.Title, block.Section)
		p.intro = ""
		p.continues = false
	}
	isProse := block.Kind == document.Paragraph
	if isProse && !isQuestion(p.intro) {
		p.intro = ""
	}
	isFAQ := isProse && len(sentences) == 1 && sentences[0].IsQuestion
	if isFAQ {
		p.intro = ""
	}
	if isFAQ || p.endsBefore(block.Kind, sentences) {
		p.flush()
	}

	p.addSentences(sentences)
	last := sentences[len(sentences)-1]
	if isFAQ || isProse && last.IsLeadIn {
		p.intro = textutil.Short(p.doc.Text[last.Start:last.End], maxHeadingChars)
	}
}

// endsBefore reports whether the open passage should end before a block.
func (p *packer) endsBefore(kind document.Kind, block []Sentence) bool {
	if len(p.open) == 0 {
		return false
	}
	last := p.open[len(p.open)-1]
	isFAQ := len(p.open) == 1 && last.IsQuestion
	if last.IsLeadIn || isFAQ {
		return false
	}
	size := p.size(p.open[0], last)
	if kind == document.Entry || last.Kind == document.Entry {
		return true
	}
	if kind == document.Paragraph && size >= enoughSize {
		return true
	}
	return size >= leastSize && p.size(p.open[0], block[len(block)-1]) > MaxChars
}

// addSentences adds those of one block. A block that is too long for a passage is cut into even pieces.
func (p *packer) addSentences(block []Sentence) {
	total := p.size(block[0], block[len(block)-1])
	evenSize := total / (total/MaxChars + 1)
	for i, s := range block {
		if len(p.open) > 0 {
			size := p.size(p.open[0], p.open[len(p.open)-1])
			sizeWith := p.size(p.open[0], s)
			// It ends at whichever of the two sizes is nearer to the even one.
			pastEven := i > 0 && total > MaxChars && size+sizeWith > 2*evenSize && size >= leastSize
			if sizeWith > MaxChars || pastEven {
				p.flushBefore(s)
			}
		}
		if len(p.open) == 0 {
			p.openIntro = p.intro
		}
		p.open = append(p.open, s)
	}
}

// flushBefore ends the open passage. A lead-in at its end moves on to the sentence that it introduces, if both fit.
func (p *packer) flushBefore(next Sentence) {
	last := p.open[len(p.open)-1]
	if !last.IsLeadIn || len(p.open) == 1 || p.size(last, next) > MaxChars {
		p.flush()
		return
	}
	p.open = p.open[:len(p.open)-1]
	p.flush()
	p.open = append(p.open, last)
	p.openIntro = ""
}

func (p *packer) flush() {
	if len(p.open) == 0 {
		return
	}
	start := p.open[0].Start
	end := p.open[len(p.open)-1].End
	sentences := slices.Clone(p.open)
	for i := range sentences {
		sentences[i].Start -= start
		sentences[i].End -= start
	}
	p.doc.Passages = append(p.doc.Passages, Passage{
		Number:    len(p.doc.Passages),
		Context:   p.context,
		Intro:     p.openIntro,
		Continues: p.continues && !sentences[0].IsQuestion,
		Text:      p.doc.Text[start:end],
		Start:     start,
		Sentences: sentences,
	})
	p.open = p.open[:0]
	p.continues = true
}

// size measures the text from one sentence to another.
func (p *packer) size(first, last Sentence) int {
	return sizeOf(p.doc.Text[first.Start:last.End])
}

// sizeOf counts characters. One of a script without spaces says about as much as two letters, and counts so.
func sizeOf(text string) int {
	size := 0
	for _, r := range text {
		size++
		if r > 0x0e00 && lang.IsUnspaced(r) {
			size++
		}
	}
	return size
}

// contextOf lists a title and the innermost headings, each once.
func contextOf(title string, section []string) []string {
	context := []string{}
	innermost := section[max(len(section)-maxHeadings, 0):]
	for _, heading := range slices.Concat([]string{title}, innermost) {
		heading = strings.Clone(textutil.Short(heading, maxHeadingChars))
		if heading != "" && !slices.Contains(context, heading) {
			context = append(context, heading)
		}
	}
	return context
}
