package report

import "krawl/internal/platform/textutil"

// compressFrom is the length from which a source's text is kept compressed. Every
// worker may hold several long texts, and few of them will be cited.
const compressFrom = 1 << 20

// SetText gives the source its text, which it keeps compressed if that is long.
func (s *Source) SetText(text string) {
	if len(text) < compressFrom {
		s.Text = text
		return
	}
	s.SetCompressedText(textutil.Compress(text))
}

// SetCompressedText gives the source a text that is compressed already.
func (s *Source) SetCompressedText(text textutil.Compressed) {
	s.compressed = text
}

// TextBytes is the memory that the source's text takes.
func (s Source) TextBytes() int { return len(s.Text) + len(s.compressed) }

// FullText returns the source's text. A long one is decompressed at each call, so that
// a report never holds more than one.
func (s Source) FullText() string {
	if s.compressed == nil {
		return s.Text
	}
	return s.compressed.Text()
}
