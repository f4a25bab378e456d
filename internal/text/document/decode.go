package document

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// decode returns the input as valid UTF-8 with LF line ends and no control
// characters but tabs. If the input is not text, the error says what it is.
func decode(in *input) (string, error) {
	decoded, err := encodingOf(in).NewDecoder().Bytes(in.data)
	if err != nil {
		return "", fmt.Errorf("the document's text cannot be decoded: %w", err)
	}
	text := string(decoded)
	if hasManyControls(head(text)) {
		return "", binaryError(in.data)
	}
	text = stripTerminalCodes(text)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.Map(printable, text), nil
}

// hasManyControls reports whether over 2% of text is control characters. It ignores NULs, which pad
// damaged text, and the escapes that colour logs. mimetype cannot decide this: it takes one stray
// control character for binary, and text that starts with "BM" for a bitmap.
func hasManyControls(text string) bool {
	controls := 0
	for _, c := range []byte(text) {
		isSpace := c >= '\t' && c <= '\r'
		if c > 0 && c < 0x1a && !isSpace {
			controls++
		}
	}
	size := len(text) - strings.Count(text, "\x00")
	return controls > 1 && controls*50 > size
}

func binaryError(data []byte) error {
	kind := mimetype.Detect(data)
	if kind.Extension() == "" || strings.HasPrefix(kind.String(), "text/") {
		return noTextError{errors.New("the document is binary, not text")}
	}
	return noTextError{&unsupportedError{what: "binary (" + kind.String() + ")"}}
}

var terminalCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

func stripTerminalCodes(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode.ReplaceAllString(text, "")
}
