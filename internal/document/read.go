package document

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// MaxBytes is the size of the largest file or body that is read.
const MaxBytes = 10 << 20

// maxParts bounds the tags of a page and the lines and cells of Markdown. Each
// costs hundreds of bytes while it is parsed, however few it takes to write.
const maxParts = 400_000

// ErrTooLarge reports input of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the document is larger than the limit of %d MiB", MaxBytes>>20)

var errEmpty = errors.New("the document is empty: it has no text to read")

type format uint8

const (
	unknownFormat format = iota
	textFormat
	markdownFormat
	htmlFormat
)

var extensions = map[string]format{
	".txt": textFormat, ".text": textFormat,
	".md": markdownFormat, ".markdown": markdownFormat, ".mdown": markdownFormat, ".mkd": markdownFormat, ".mdx": markdownFormat,
	".html": htmlFormat, ".htm": htmlFormat, ".xhtml": htmlFormat,
}

// Supported reports whether a file of this name is worth reading.
func Supported(name string) bool { return formatOfName(name) != unknownFormat }

func formatOfName(name string) format { return extensions[strings.ToLower(path.Ext(name))] }

// Read turns the bytes of a file or page into a Document that has at least one
// block. The bytes decide the type; the hint only settles what they leave open.
// An error is a sentence that names the cause and does not repeat the hint's name.
func Read(data []byte, hint Hint) (*Document, error) {
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	name := baseName(hint.Name)
	claimed := claimedFormat(name, hint.ContentType)
	text, err := decode(data, hint.ContentType, claimed)
	if err != nil {
		return nil, err
	}
	var b builder
	switch kind, err := formatOf(text, claimed, hint.ContentType); {
	case err != nil:
		return nil, err
	case kind == htmlFormat:
		if err := readHTML(&b, text, hint.Whole); err != nil {
			return nil, err
		}
	case kind == markdownFormat:
		readMarkdown(&b, text)
	default:
		readText(&b, text)
	}
	return b.document(name)
}

// baseName is the last element of a path or URL, free of any query or credentials.
func baseName(name string) string {
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		u, err := url.Parse(name)
		if err != nil {
			return ""
		}
		if name = strings.Trim(u.Path, "/"); name == "" {
			return u.Hostname()
		}
	}
	return name[strings.LastIndexAny(name, `/\`)+1:]
}

func mediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(media))
}

func claimedFormat(name, contentType string) format {
	switch mediaType(contentType) {
	case "text/html", "application/xhtml+xml":
		return htmlFormat
	case "text/markdown", "text/x-markdown":
		return markdownFormat
	}
	return formatOfName(name)
}

var (
	wholePage = regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype\s+html|html|head|body)[\s>]`)
	openTag   = regexp.MustCompile(`(?i)^\s*<(!--|(p|div|h[1-6]|table|ul|ol|title|meta|article|section|main|script|style)[\s>])`)
	anyTag    = regexp.MustCompile(`<[a-zA-Z!/]|&#?\w+;`)
	dataStart = regexp.MustCompile(`^\s*(<\?xml|<rss[\s>]|<feed[\s>]|<svg[\s>])`)
)

// head is as much of a text as is needed to tell its type.
func head(text string) string { return text[:min(len(text), 4096)] }

func formatOf(text string, claimed format, contentType string) (format, error) {
	start, media := head(text), mediaType(contentType)
	switch {
	case wholePage.MatchString(start):
		return htmlFormat, nil
	case claimed != markdownFormat && dataStart.MatchString(start) && !strings.Contains(start, "<html"):
		return 0, unsupported("XML")
	case claimed == htmlFormat && anyTag.MatchString(text):
		return htmlFormat, nil
	case claimed == markdownFormat:
		return markdownFormat, nil
	case openTag.MatchString(start):
		return htmlFormat, nil
	case strings.HasSuffix(media, "json") && strings.IndexAny(strings.TrimSpace(start), "{[") == 0:
		return 0, unsupported("JSON")
	}
	return textFormat, nil
}

func unsupported(what string) error {
	return fmt.Errorf("the document is %s, which is not supported; Krawl reads HTML, Markdown and plain text", what)
}
