package document

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const (
	// partSize is about the size of each part of a long text.
	partSize = 512 << 10
	// cutWindow is how far a part's start may be moved, to find a good place.
	cutWindow = 32 << 10
)

// File is a file of up to MaxFileBytes, which is read without holding it all in memory.
// A text that is larger than MaxBytes is read in parts, each as a document of its own.
type File struct {
	Name string
	// Content's errors are taken for its end, so a caller whose reads can fail must watch for that.
	Content *io.SectionReader
}

// CountParts returns how many documents a file is read as.
func CountParts(name string, size int64) int {
	if f := formatOfName(name); f == nil || !f.isDivisible || size <= MaxBytes {
		return 1
	}
	return int((size + partSize - 1) / partSize)
}

// Weight returns the size to acquire a Permit for, to read one part.
func (f File) Weight() int {
	if f.isDivided() {
		return partSize + cutWindow
	}
	return WeightOfFile(f.Name, f.Content.Size())
}

func (f File) isDivided() bool { return CountParts(f.Name, f.Content.Size()) > 1 }

// Read is the package's Read for one of the file's parts, from 0.
func (f File) Read(part int) (*Document, error) {
	hint := Hint{Name: f.Name}
	if f.isDivided() || f.Content.Size() <= MaxBytes {
		return Read(f.Bytes(part), hint)
	}
	return read(f.Content, readRange(f.Content, 0, sniffSize), hint)
}

// Bytes returns one of the file's parts, as a file that can be read alone.
func (f File) Bytes(part int) []byte {
	if !f.isDivided() {
		return readRange(f.Content, 0, f.Content.Size())
	}
	opening := readRange(f.Content, 0, cutWindow)
	spell := spellingOf(opening)
	data := readRange(f.Content, f.startOf(part, spell), f.startOf(part+1, spell))
	if part == 0 {
		return data
	}
	prefix := spell("\ufeff")
	if !bytes.HasPrefix(opening, prefix) {
		prefix = nil
	}
	if header, _, found := bytes.Cut(opening, spell("\n")); found && formatOfName(f.Name).hasHeader {
		prefix = slices.Concat(header, spell("\n"))
	}
	return append(prefix, data...)
}

// spellingOf returns a function that encodes ASCII, or a byte-order mark, as a text with this opening does.
func spellingOf(opening []byte) func(string) []byte {
	encoder := unicode.UTF8.NewEncoder()
	if order, ok := utf16ByteOrder(opening); ok {
		encoder = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder()
	}
	return func(text string) []byte {
		encoded, _ := encoder.Bytes([]byte(text)) // Unicode has every character
		return encoded
	}
}

// startOf returns the offset of a part: before a heading if one is near, else after a paragraph, a line or a word.
func (f File) startOf(part int, spell func(string) []byte) int64 {
	offset := min(int64(part)*partSize, f.Content.Size())
	window := readRange(f.Content, offset, offset+cutWindow)
	if part == 0 || len(window) == 0 {
		return offset
	}
	cuts := []struct{ before, after string }{{"\n", "## "}, {"\n\n", ""}, {"\n\r\n", ""}, {"\n", ""}, {" ", ""}}
	for _, cut := range cuts {
		if at := bytes.Index(window, spell(cut.before+cut.after)); at >= 0 {
			return offset + int64(at+len(spell(cut.before)))
		}
	}
	return offset + int64(max(slices.IndexFunc(window, utf8.RuneStart), 0))
}

func readRange(file *io.SectionReader, start, end int64) []byte {
	data := make([]byte, max(min(end, file.Size())-start, 0))
	n, _ := file.ReadAt(data, start) // see File.Content
	return data[:n]
}
