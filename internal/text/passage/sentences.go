package passage

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// splitter cuts the blocks of a document into sentences, in reading order.
type splitter struct {
	text      string
	offset    int        // in text, of the end of the last heading or sentence
	sentences []Sentence // reused from block to block
}

// split returns the sentences of a block, with offsets in the document's text. They are valid until the next call.
func (s *splitter) split(block document.Block, following []document.Block) []Sentence {
	s.sentences = s.sentences[:0]
	if block.Kind == document.Heading {
		s.advance(block.Text)
		return nil
	}
	units := []string{block.Text}
	if block.Kind == document.Paragraph || block.Kind == document.Item {
		units = lang.Sentences(block.Text)
	}
	for _, unit := range units {
		s.addUnit(block, strings.TrimSpace(unit))
	}
	if len(s.sentences) > 0 && len(following) > 0 {
		last := &s.sentences[len(s.sentences)-1]
		last.IsLeadIn = isLeadIn(s.text[last.Start:last.End], block.Kind, following[0].Kind)
	}
	return s.sentences
}

// addUnit adds a sentence, a row or code, in pieces if it is too long for a passage.
func (s *splitter) addUnit(block document.Block, unit string) {
	for rest := unit; rest != ""; {
		piece := firstPiece(rest)
		rest = strings.TrimSpace(rest[len(piece):])
		start, found := s.advance(piece)
		if !found {
			continue
		}
		s.sentences = append(s.sentences, Sentence{
			Start:       start,
			End:         start + len(piece),
			Kind:        block.Kind,
			StartsBlock: len(s.sentences) == 0,
			IsQuestion:  block.Kind != document.Code && isQuestion(piece),
			IsLink:      block.IsLink,
			IsPartial:   len(piece) < len(unit),
		})
	}
}

// advance moves past the next occurrence of piece, and returns where that starts.
func (s *splitter) advance(piece string) (start int, found bool) {
	at := strings.Index(s.text[s.offset:], piece)
	if at < 0 {
		return 0, false
	}
	start = s.offset + at
	s.offset = start + len(piece)
	return start, true
}

func isQuestion(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune("?？؟", last)
}

// isLeadIn reports whether the last sentence of a block introduces the next block:
// it ends in a colon, or it is prose that breaks off before code or a list.
func isLeadIn(sentence string, kind, next document.Kind) bool {
	if kind == document.Code || next == document.Heading {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(sentence)
	if last == ':' || last == '：' {
		return true
	}
	breaksOff := unicode.IsLetter(last) || last == ','
	return breaksOff && kind == document.Paragraph && next != document.Paragraph
}

// firstPiece returns as much of a text as fits a passage. It ends with a line, a clause or a
// word, if its second half has one.
func firstPiece(text string) string {
	piece := textutil.Cut(text, MaxChars)
	if len(piece) == len(text) {
		return text
	}
	for _, separator := range []string{"\n\n", "\n", "; ", ", ", "，", " "} {
		if at := strings.LastIndex(piece, separator); at > len(piece)/2 {
			piece = piece[:at+len(separator)]
			break
		}
	}
	return strings.TrimRightFunc(piece, unicode.IsSpace)
}
