package document

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/text/lang"
)

var textFormat = &format{
	name:          "plain text",
	extensions:    []string{".txt", ".text"},
	isDivisible:   true,
	hasCharsetTag: true, // a page or feed may be saved under such a name
	sniff:         func(*input, bool) bool { return true },
	parse: func(b *builder, in *input) error {
		readText(b, in.text)
		return nil
	},
}

const (
	// maxTitleLine is the most characters in a line that is taken for a title.
	maxTitleLine = 100
	// minWrappedLine is the length, in bytes, above which a line may have been wrapped.
	minWrappedLine = 50
)

// listMarker matches a bullet or a number, and captures the number.
var listMarker = regexp.MustCompile(`^(?:[-*+•‣◦]|(\d{1,2})[.)])\s+`)

// readText reads plain text: paragraphs between blank lines, lists, and
// headings that are underlined or open the file.
func readText(b *builder, text string) {
	if isSettings(text) {
		readSettings(b, text)
		return
	}
	b.hasOwnHeadings = true
	r := textReader{b: b}
	for run := range lineRuns(text) {
		if b.full() {
			return
		}
		r.readRun(run)
	}
	if len(b.blocks) == 0 { // a lone line is content, not a title
		b.add(r.kind, strings.Join(r.lines, "\n"))
		return
	}
	r.flush()
}

// lineRuns yields the runs of lines between blank ones. A long run comes in pieces.
func lineRuns(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var run []string
		for line := range strings.Lines(text + "\n\n") {
			line = strings.TrimRightFunc(line, unicode.IsSpace)
			if line != "" {
				run = append(run, line)
			}
			if len(run) > 0 && (line == "" || len(run) > maxParts) {
				if !yield(run) {
					return
				}
				run = nil
			}
		}
	}
}

// readRun reads a paragraph, a list, or a table with the lines above it.
func (r *textReader) readRun(lines []string) {
	if len(r.lines) > 0 {
		r.flush()
	}
	start := max(0, slices.IndexFunc(lines, hasColumnGap))
	var rows [][]string
	if !listMarker.MatchString(strings.TrimSpace(lines[start])) {
		rows = alignedRows(lines[start:])
	}
	if rows != nil {
		lines = lines[:start]
	}
	for _, line := range lines {
		r.readLine(strings.TrimSpace(line))
	}
	if rows != nil {
		r.flush()
		addTable(r.b, rows)
	}
}

// textReader gathers lines into blocks.
type textReader struct {
	b     *builder
	lines []string // of the current block
	kind  Kind     // Paragraph or Item
}

func (r *textReader) readLine(line string) {
	marker := r.itemMarker(line)
	switch {
	case isUnderline(line):
		if r.holdsTitle() {
			r.b.addHeading(underlineLevel(line), r.lines[0])
			r.lines = r.lines[:0]
		}
		r.flush()
	case marker != "":
		r.flush()
		r.kind = Item
		r.lines = append(r.lines, line[len(marker):])
	default:
		if len(r.b.blocks) == 0 && r.holdsTitle() && endsEarly(r.lines[0], line) {
			r.flush()
		}
		r.lines = append(r.lines, line)
	}
}

// flush ends the current block.
func (r *textReader) flush() {
	if len(r.b.blocks) == 0 && r.holdsTitle() {
		r.b.addHeading(1, r.lines[0])
	} else {
		r.b.add(r.kind, strings.Join(r.lines, "\n"))
	}
	r.lines = r.lines[:0]
	r.kind = Paragraph
}

// holdsTitle reports whether the current block is one line that could be a title.
func (r *textReader) holdsTitle() bool {
	return len(r.lines) == 1 && r.kind == Paragraph && isTitle(r.lines[0])
}

// itemMarker returns the bullet or number that opens line, unless wrapping
// merely put a dash or a number there.
func (r *textReader) itemMarker(line string) string {
	if line == "" || unicode.IsLetter(lang.FirstRune(line)) {
		return ""
	}
	match := listMarker.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	marker, number := match[0], match[1]
	switch {
	case r.kind == Item:
		return marker
	case number != "" && number != "1":
		return "" // a list starts at 1, and "18. Jahrhundert" must keep its number
	case len(r.lines) > 0 && endsMidSentence(r.lines[len(r.lines)-1]):
		return ""
	}
	return marker
}

func endsMidSentence(line string) bool {
	return len(line) > minWrappedLine && !strings.ContainsRune(":：.", lang.LastRune(line))
}

func isUnderline(line string) bool { return len(line) >= 3 && strings.Trim(line, "=-~_*") == "" }

func underlineLevel(line string) int {
	if line[0] == '=' {
		return 1
	}
	return 2
}

// isTitle reports whether a line is short and does not end like a sentence or a clause.
func isTitle(line string) bool {
	name, hasStop := strings.CutSuffix(line, ".")
	if hasStop && strings.Count(name, " ") < 4 {
		return lang.EndsInAbbreviation(name)
	}
	return utf8.RuneCountInString(line) <= maxTitleLine && !strings.ContainsRune(".,;:。，；：", lang.LastRune(line))
}

// endsEarly reports whether line is too short to have been wrapped before next.
func endsEarly(line, next string) bool {
	if unicode.IsLower(lang.FirstRune(next)) {
		return false
	}
	word, _, _ := strings.Cut(next, " ")
	wordWouldFit := len(line)+len(word)+10 < len(next)
	return len(line)*2 < len(next) || wordWouldFit
}
