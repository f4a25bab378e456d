package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"krawl/internal/text/selector"
)

// ErrNeedsScripts reports a page that has nothing to read but what its scripts would write.
var ErrNeedsScripts = errors.New("the page is empty until its scripts run")

// ErrEmpty reports a document with no text.
var ErrEmpty = errors.New("the document is empty: it has no text to read")

// errPanic reports a panic in a parser, which fails that document and no other.
var errPanic = errors.New("the document could not be parsed")

// Hint is what the caller knows about the bytes that it reads.
type Hint struct {
	Name        string // a file's name or a page's URL
	ContentType string // as the server declared it, if any
	// Whole keeps all that a visitor could read or reach by a click, and labels each block.
	// Otherwise an article is cut out of the page, and its navigation and adverts are left out.
	Whole bool
	// Frames are those of the page's [References] that have been loaded.
	Frames []Frame
	// Selectors, if set, pick the parts to read.
	Selectors *selector.Set

	isFrame bool
}

// Read turns the bytes of a file or page into a Document that has at least one
// block. The bytes decide the format; the hint only settles what they leave open.
// An error is a sentence that names the cause and does not repeat the hint's name.
func Read(data []byte, hint Hint) (*Document, error) {
	return read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), data, hint)
}

// read is Read for a file whose bytes, or at least their head, are data.
func read(file *io.SectionReader, data []byte, hint Hint) (doc *Document, err error) {
	defer func() {
		if p := recover(); p != nil {
			doc = nil
			err = fmt.Errorf("%w: %v", errPanic, p)
		}
	}()
	if file.Size() > MaxFileBytes {
		return nil, ErrTooLarge
	}
	name := baseName(hint.Name)
	in := &input{file: file, data: data, hint: hint, declared: declaredFormat(name, hint.ContentType), readFrame: Read}
	b := builder{whole: hint.Whole}
	chosen, err := chooseFormat(in)
	if err == nil && hint.Selectors != nil {
		err = parseSelection(&b, in, chosen)
	} else if err == nil {
		err = chosen.parse(&b, in)
	}
	if _, hasNoText := errors.AsType[noTextError](err); hasNoText && hint.Whole && !hint.Selectors.Selects() {
		return opaqueDocument(data, name)
	}
	if err != nil {
		return nil, err
	}
	if Supported(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return b.document(name)
}

// baseName returns the last element of a path or URL, without any query or credentials.
func baseName(name string) string {
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		u, err := url.Parse(name)
		if err != nil {
			return ""
		}
		name = strings.Trim(u.Path, "/")
		if name == "" {
			return u.Hostname()
		}
	}
	return name[strings.LastIndexAny(name, `/\`)+1:]
}

// DecodeText returns the text of a file in any encoding that Read knows.
func DecodeText(data []byte) (string, error) { return decode(&input{data: data}) }
