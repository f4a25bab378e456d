package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var (
	metaCharset  = regexp.MustCompile(`(?i)<meta\s[^>]*charset`)
	xmlCharset   = regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)
	terminalCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
)

// decode returns data as valid UTF-8 with LF line ends and no control
// characters but tabs, or says what data is instead of text.
func decode(data []byte, contentType string, claimed format) (string, error) {
	decoded, err := encodingOf(data, contentType, claimed).NewDecoder().Bytes(data)
	if err != nil {
		return "", fmt.Errorf("the document's text cannot be decoded: %w", err)
	}
	text := string(decoded)
	// Signatures are as short as "BM", so only what is not text is named by one.
	if isBinary(head(text)) {
		if kind := mimetype.Detect(data); kind.Extension() != "" && !strings.HasPrefix(kind.String(), "text/") {
			return "", unsupported("binary (" + kind.String() + ")")
		}
		return "", errors.New("the document is binary, not text")
	}
	return strings.Map(printable, strings.ReplaceAll(withoutColours(text), "\r\n", "\n")), nil
}

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode.ReplaceAllString(text, "")
}

// encodingOf follows the HTML standard, except where the bytes contradict it:
// the standard looks at only 1,024 of them, and believes any label.
func encodingOf(data []byte, contentType string, claimed format) encoding.Encoding {
	enc, name, certain := charset.DetermineEncoding(data[:min(len(data), 3)], contentType)
	if start := data[:min(len(data), 64<<10)]; !certain && claimed != markdownFormat && claimed != jsonFormat && claimed != csvFormat && bytes.IndexByte(start, '<') >= 0 {
		if match := xmlCharset.FindSubmatch(start); match != nil {
			enc, name, _ = charset.DetermineEncoding(nil, "text/xml; charset="+string(match[1]))
		} else if at := metaCharset.FindIndex(start); at != nil {
			enc, name, _ = charset.DetermineEncoding(start[at[0]:], "")
		}
	}
	switch {
	case name != "utf-8" && name != "windows-1252" && (certain || !strings.HasPrefix(name, "utf-16")):
		return enc
	case len(data) > 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) > 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case mostlyUTF8(data):
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// mostlyUTF8 keeps one damaged character from garbling all the others.
func mostlyUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	valid := bytes.ToValidUTF8(data, nil)
	return len(valid)-utf8.RuneCount(valid) > len(data)-len(valid)
}

// isBinary ignores NULs, which pad damaged text, and the escapes that colour logs.
func isBinary(text string) bool {
	controls := 0
	for _, c := range []byte(text) {
		if c != 0 && c < '\t' || c > '\r' && c < 0x1a {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(text)-strings.Count(text, "\x00")
}

func printable(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case r == '\r' || r == '\f' || r == '\v' || r == 0x85:
		return '\n'
	case r < ' ' || r >= 0x7f && r < 0xa0 || r == '\ufeff':
		return -1
	}
	return r
}
