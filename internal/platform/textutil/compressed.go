package textutil

import (
	"bytes"
	"compress/flate"
	"io"
	"strings"
)

// Compressed is a text in the DEFLATE format.
type Compressed []byte

// Compress compresses a text, for speed more than for size.
func Compress(text string) Compressed {
	var compressed bytes.Buffer
	writer, _ := flate.NewWriter(&compressed, flate.BestSpeed) // neither the level nor a buffer can fail
	_, _ = strings.NewReader(text).WriteTo(writer)
	_ = writer.Close()
	return bytes.Clone(compressed.Bytes())
}

// Text returns the text that Compress was given.
func (c Compressed) Text() string {
	var text strings.Builder
	_, _ = io.Copy(&text, flate.NewReader(bytes.NewReader(c))) // Compress wrote it, so it is valid
	return text.String()
}
