package document

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// encodingOf chooses the encoding in which to read the input. Labels are often
// wrong, so bytes that are UTF-8 are read as such, and a false label of UTF-8 is ignored.
func encodingOf(in *input) encoding.Encoding {
	declared, name := declaredEncoding(in)
	if strings.HasPrefix(name, "utf-16") || name == "iso-2022-jp" { // their bytes can pass for UTF-8
		return declared
	}
	if order, ok := utf16ByteOrder(in.data); ok {
		return unicode.UTF16(order, unicode.IgnoreBOM)
	}
	if isMostlyUTF8(in.data) {
		return unicode.UTF8
	}
	if declared != nil && name != "utf-8" {
		return declared
	}
	return detectEncoding(in.data)
}

// charsetTag finds the label in a <meta> tag or an XML declaration. The charset
// package reads no XML declaration, and no <meta> after the first 1,024 bytes.
var charsetTag = regexp.MustCompile(`(?i)(?:<meta\s[^>]*charset|^\s*<\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w.:-]+)`)

const (
	bomSize          = 3
	charsetTagWindow = 64 << 10
)

// declaredEncoding returns the encoding that a byte-order mark, the Content-Type or a tag names, or nil.
// Servers send UTF-8 or Latin-1 by default, so those two yield to a tag.
func declaredEncoding(in *input) (encoding.Encoding, string) {
	enc, name, found := charset.DetermineEncoding(in.data[:min(len(in.data), bomSize)], in.hint.ContentType)
	if found && name != "utf-8" && name != "windows-1252" {
		return enc, name
	}
	tagged, taggedName := taggedEncoding(in)
	switch {
	case tagged != nil && !strings.HasPrefix(taggedName, "utf-"): // a tag that can be read as ASCII is not in UTF-16
		return tagged, taggedName
	case found:
		return enc, name
	}
	return nil, ""
}

func taggedEncoding(in *input) (encoding.Encoding, string) {
	if in.declared != nil && !in.declared.hasCharsetTag {
		return nil, ""
	}
	match := charsetTag.FindSubmatch(in.data[:min(len(in.data), charsetTagWindow)])
	if match == nil {
		return nil, ""
	}
	return charset.Lookup(string(match[1]))
}

// utf16ByteOrder recognises UTF-16 that has no byte-order mark, which chardet does not.
// In any script, its spaces, digits and line ends put NULs on one side of the byte pairs.
func utf16ByteOrder(data []byte) (unicode.Endianness, bool) {
	start := bytes.TrimRight(head(data), "\x00")
	var nuls [2]int // at even and at odd offsets
	for i, c := range start {
		if c == 0 {
			nuls[i%2]++
		}
	}
	most := max(nuls[0], nuls[1])
	frequent := most > 2 && most*64 > len(start)
	oneSided := most > 4*min(nuls[0], nuls[1])
	if nuls[0] > nuls[1] {
		return unicode.BigEndian, frequent && oneSided
	}
	return unicode.LittleEndian, frequent && oneSided
}

// isMostlyUTF8 allows a few damaged characters, such as a teaser that was cut in
// the middle of one, so that they do not garble all the others.
func isMostlyUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	valid := bytes.ToValidUTF8(data, nil)
	continuationBytes := len(valid) - utf8.RuneCount(valid)
	invalidBytes := len(data) - len(valid)
	return continuationBytes > invalidBytes
}

// detectable lists the answers of chardet that are believed. It confuses the Latin
// encodings with each other in short texts, so those are left to latinEncoding.
var detectable = []string{
	"windows-1251", "KOI8-R", "ISO-8859-5", // Cyrillic
	"windows-1253", "ISO-8859-7", // Greek
	"windows-1255", "ISO-8859-8", "ISO-8859-8-I", // Hebrew
	"windows-1256", "ISO-8859-6", // Arabic
	"Shift_JIS", "EUC-JP", "GB18030", "Big5", "EUC-KR",
}

// detectEncoding guesses the legacy encoding of text that declares none.
func detectEncoding(data []byte) encoding.Encoding {
	guesses, err := chardet.NewTextDetector().DetectAll(nonLatinSample(data))
	if err != nil {
		return latinEncoding(data)
	}
	// chardet orders a tie at random, and the same bytes must always give the same text.
	tied := len(guesses) > 1 && guesses[0].Confidence == guesses[1].Confidence
	if tied || !slices.Contains(detectable, guesses[0].Charset) {
		return latinEncoding(data)
	}
	enc, _ := charset.Lookup(guesses[0].Charset)
	return enc
}

// detectorSampleSize is as much as chardet's single-byte models read.
const detectorSampleSize = 8 << 10

// nonLatinSample gathers the lines, cells and runs between tags that look like another script.
// The markup and English around them would mislead the detector.
func nonLatinSample(data []byte) []byte { return sampleOf(data, looksNonLatin) }

func sampleOf(data []byte, isWanted func([]byte) bool) []byte {
	isDelimiter := func(r rune) bool { return strings.ContainsRune("\r\n\t<>,;\"", r) }
	var sample []byte
	for field := range bytes.FieldsFuncSeq(data, isDelimiter) {
		if !isWanted(field) {
			continue
		}
		sample = append(sample, field...)
		sample = append(sample, ' ')
		if len(sample) > detectorSampleSize {
			return sample[:detectorSampleSize]
		}
	}
	return sample
}

// looksNonLatin reports whether text has a longer run of bytes outside ASCII than accents would explain.
func looksNonLatin(text []byte) bool {
	const longestAccentedRun = 3
	run := 0
	for _, c := range text {
		run++
		if c < utf8.RuneSelf {
			run = 0
		}
		if run > longestAccentedRun {
			return true
		}
	}
	return false
}
