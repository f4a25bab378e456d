package document

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// formats lists every format that Krawl reads, in the order in which they are tried.
// To add one, declare it in a file of its own and list it here. Plain text accepts anything, so it stays last.
var formats = []*format{
	pdfFormat,
	wordFormat,
	sheetsFormat,
	slidesFormat,
	openDocumentFormat,
	markdownFormat,
	rstFormat,
	xmlFormat,
	jsonFormat,
	htmlFormat,
	csvFormat,
	textFormat,
}

// format declares a file format.
type format struct {
	name       string   // for error messages
	extensions []string // in lower case, with the dot
	mediaTypes []string
	// binary formats are recognised before any text is decoded, and are parsed from input.file.
	// Their size says little of the memory that they need, so each takes the largest Permit.
	binary bool
	// hasCharsetTag is true if the text may name its encoding in a <meta> tag or an XML declaration.
	hasCharsetTag bool
	// mayBeWrapped is true for data, whose files may come in a code fence or open with // comments.
	mayBeWrapped bool
	// isDivisible is true if a text can be cut between lines, and each part read alone.
	isDivisible bool
	// hasHeader is true if each part then needs the first line.
	hasHeader bool
	// sniff reports whether the input has this format. declared is true if its media type or extension says so.
	sniff func(in *input, declared bool) bool
	// parse adds the input's blocks to b. Its error is shown to the user.
	parse func(b *builder, in *input) error
}

// input is a file or page that is being read.
type input struct {
	file     *io.SectionReader
	data     []byte // all of file, or only its head if it is larger than MaxBytes
	text     string // data as clean UTF-8; empty for a binary format
	hint     Hint
	declared *format // by the hint; nil if it names none
	// readFrame is [Read], which a format cannot name without a cycle in its initialisation.
	readFrame func([]byte, Hint) (*Document, error)
}

// sniffSize is how many bytes at the start of a document are enough to recognise it.
const sniffSize = 4096

func head[T string | []byte](content T) T { return content[:min(len(content), sniffSize)] }

// Supported reports whether a file's name has the extension of a format that Krawl reads.
func Supported(name string) bool { return formatOfName(name) != nil }

// Extensions lists the extensions that are Supported, sorted.
func Extensions() []string {
	var all []string
	for _, f := range formats {
		all = append(all, f.extensions...)
	}
	slices.Sort(all)
	return all
}

// IsBinary reports whether data has a format that is not text, such as PDF.
func IsBinary(data []byte) bool {
	return sniffPDF(&input{data: data}, false) || isZip(data)
}

func formatOfName(name string) *format {
	extension := strings.ToLower(path.Ext(name))
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f
		}
	}
	return nil
}

// declaredFormat returns the format that the media type names, or else the extension, or nil.
func declaredFormat(name, contentType string) *format {
	mediaType, _, _ := strings.Cut(contentType, ";")
	mediaType = strings.ToLower(strings.TrimSpace(mediaType))
	for _, f := range formats {
		if slices.Contains(f.mediaTypes, mediaType) {
			return f
		}
	}
	return formatOfName(name)
}

// chooseFormat returns the first format that accepts the input. Unless that is binary, it sets in.text.
func chooseFormat(in *input) (*format, error) {
	if f := sniffBinary(in); f != nil {
		return f, nil
	}
	if in.file.Size() > MaxBytes {
		return nil, ErrTooLarge
	}
	text, err := decode(in)
	if err != nil {
		return nil, err
	}
	if in.declared != nil && in.declared.mayBeWrapped {
		text = unwrapData(text)
	}
	in.text = text
	for _, f := range formats {
		if !f.binary && f.sniff(in, f == in.declared) {
			return f, nil
		}
	}
	return nil, &unsupportedError{what: "of an unknown format"}
}

func sniffBinary(in *input) *format {
	for _, f := range formats {
		if f.binary && f.sniff(in, f == in.declared) {
			return f
		}
	}
	return nil
}

// unsupportedError reports a document in a format that Krawl does not read.
type unsupportedError struct{ what string }

func (e *unsupportedError) Error() string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	last := len(names) - 1
	return fmt.Sprintf("the document is %s, which is not supported; Krawl reads %s and %s",
		e.what, strings.Join(names[:last], ", "), names[last])
}
