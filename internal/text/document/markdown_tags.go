package document

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/yuin/goldmark/parser"
)

// maxTagBytes bounds a site generator's tag, with the comment or code that it encloses.
const maxTagBytes = 32 << 10

// tagKind is a kind of tag that a site generator replaces before a reader sees the page.
type tagKind uint8

const (
	statementTag tagKind = iota // {% if a %}, {{< shortcode >}}
	commentTag                  // {# a #}, {/* a */}
	valueTag                    // {{ page.title }}
	codeTag                     // {% highlight go %}, with its code and its end
	openingTag                  // <Tabs>
	closingTag                  // </Tabs>
	emptyTag                    // <Video />
)

// siteTag is a tag of Liquid, Jinja, Hugo or JSX. Its offsets are into the source.
type siteTag struct {
	kind       tagKind
	start, end int
	name       string
	// codeStart and codeEnd are set for a codeTag.
	codeStart, codeEnd int
}

// tagScanner finds the tags in one Markdown source. Since prose may look like a tag, it takes
// the rest of the source for evidence: <Note> is a tag only if there is a </Note>.
type tagScanner struct {
	source []byte
	// ended has the names of the elements and statements that have an end tag somewhere.
	ended map[string]bool
	// rawRanges lie between {% raw %} and {% endraw %}, where tags are text.
	rawRanges []byteRange
	// budget is how many more bytes may be searched for the ends of tags, which keeps the time linear.
	budget int
	// isTemplate says that a statement of Liquid or Jinja was found outside code.
	isTemplate bool
	// openElements counts the elements that have begun on lines of their own, and not ended.
	openElements int
}

type byteRange struct{ start, end int }

var (
	endOfElement   = regexp.MustCompile(`</([A-Z][\w.]*)\s*>`)
	endOfStatement = regexp.MustCompile(`\{%[-+]?\s*end(\w+)`)
	endOfShortcode = regexp.MustCompile(`\{\{[<%]\s*/\s*([\w./-]+)`)
	rawSection     = regexp.MustCompile(`(?s)\{%-?\s*raw\s*-?%\}(.*?)\{%-?\s*endraw\s*-?%\}`)

	tagScannerKey = parser.NewContextKey()
)

func newTagScanner(source []byte) *tagScanner {
	s := &tagScanner{source: source, ended: map[string]bool{}, budget: 16*len(source) + 32*maxTagBytes}
	for _, pattern := range []*regexp.Regexp{endOfElement, endOfStatement, endOfShortcode} {
		for _, match := range pattern.FindAllSubmatch(source, maxParts) {
			s.ended[string(match[1])] = true
		}
	}
	if s.ended["raw"] {
		for _, match := range rawSection.FindAllSubmatchIndex(source, maxParts) {
			s.rawRanges = append(s.rawRanges, byteRange{start: match[2], end: match[3]})
		}
	}
	return s
}

func scannerOf(pc parser.Context) *tagScanner { return pc.Get(tagScannerKey).(*tagScanner) }

// tagAt returns the tag that starts at an offset, if one does.
func (s *tagScanner) tagAt(start int) (siteTag, bool) {
	rest := s.ahead(start)
	switch {
	case bytes.HasPrefix(rest, []byte("<")):
		return s.elementAt(start)
	case bytes.HasPrefix(rest, []byte("{")) && !s.isRaw(start):
		return s.templateTagAt(start)
	}
	return siteTag{}, false
}

// ahead returns as much of the source from an offset as a tag may take.
func (s *tagScanner) ahead(start int) []byte {
	return s.source[start:min(start+maxTagBytes, start+max(s.budget, 0), len(s.source))]
}

// endOf returns the offset after the next closer from an offset on.
func (s *tagScanner) endOf(start int, closer string) (end int, ok bool) {
	before, _, ok := bytes.Cut(s.ahead(start), []byte(closer))
	s.budget -= len(before)
	return start + len(before) + len(closer), ok
}

func (s *tagScanner) isRaw(offset int) bool {
	_, found := slices.BinarySearchFunc(s.rawRanges, offset, func(r byteRange, offset int) int {
		switch {
		case r.end <= offset:
			return -1
		case r.start > offset:
			return 1
		}
		return 0
	})
	return found
}

// captionAttribute matches an attribute whose value is shown to a reader, such as a tab's label.
var captionAttribute = regexp.MustCompile(`\s(?:title|label|caption|summary|description|content|text)=` +
	`\{?(?:"([^"]+)"|'([^']+)'|\x60([^\x60{]+)\x60)`)

// captionArgument matches a shortcode whose first argument is several words, and so no name or path.
var captionArgument = regexp.MustCompile(`^\{\{[<%]\s*[\w/-]+\s+"([^"\s]+ [^"]+)"`)

// captions returns where a tag has text that a reader is shown.
func (s *tagScanner) captions(tag siteTag) []byteRange {
	if tag.kind == commentTag || tag.kind == codeTag {
		return nil
	}
	var captions []byteRange
	for _, pattern := range []*regexp.Regexp{captionArgument, captionAttribute} {
		for _, match := range pattern.FindAllSubmatchIndex(s.source[tag.start:tag.end], -1) {
			captions = append(captions, capturedRanges(match, tag.start)...)
		}
	}
	return captions
}

// capturedRanges returns the groups of a match that hold any text. The match was made from this offset on.
func capturedRanges(match []int, offset int) []byteRange {
	var ranges []byteRange
	for group := range slices.Chunk(match[2:], 2) {
		if group[0] < group[1] {
			ranges = append(ranges, byteRange{start: offset + group[0], end: offset + group[1]})
		}
	}
	return ranges
}
