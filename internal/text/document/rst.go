package document

import (
	"regexp"
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

var rstFormat = &format{
	name:        "reStructuredText",
	extensions:  []string{".rst"},
	isDivisible: true,
	mediaTypes:  []string{"text/x-rst"},
	sniff:       func(in *input, declared bool) bool { return declared && !isHTMLPage(in.text) },
	parse:       readRST,
}

var (
	rstDirective = regexp.MustCompile(`^\.\. +(?:\|[^|]+\| +)?([\w:-]+):: *(.*)`)
	rstOption    = regexp.MustCompile(`^:[\w-]+:( |$)`)
	rstItem      = regexp.MustCompile(`^(?:[-*+•]|(?:\d{1,3}|#)[.)]) +`)
	// rstInline captures the words of a literal, a role, a link or an emphasis, each in a group of its own.
	rstInline = regexp.MustCompile("``(.+?)``|(?::[\\w:-]+:)?`~?([^`<]*?) ?(?:<([^`>]+)>)?`_{0,2}|" +
		`\*\*(\S.*?)\*\*|\B\*(\w[^*]*?)\*\B`)

	rstCodeDirectives = lang.Set(`code code-block sourcecode math parsed-literal doctest`)
	// rstSilentDirectives show no words of their own.
	rstSilentDirectives = lang.Set(`toctree image include literalinclude index contents raw meta highlight
		currentmodule module automodule autoclass autofunction`)
)

// rstReader reads the runs of lines between blank ones.
type rstReader struct {
	b *builder
	// adornments are the styles of the titles so far. Their order gives the levels.
	adornments []string
	// Runs that are indented by more than codeIndent are code, and by more than skipIndent are dropped. -1 is neither.
	codeIndent, skipIndent int
}

func readRST(b *builder, in *input) error {
	b.hasOwnHeadings = true
	r := rstReader{b: b, codeIndent: -1, skipIndent: -1}
	for run := range lineRuns(in.text) {
		if b.full() {
			break
		}
		r.readRun(run)
	}
	return nil
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (r *rstReader) readRun(lines []string) {
	for len(lines) > 0 {
		lines = r.readStart(lines)
	}
}

// readStart reads what some lines start with, and returns the rest.
func (r *rstReader) readStart(lines []string) (rest []string) {
	indent := indentOf(lines[0])
	first := strings.TrimSpace(lines[0])
	switch {
	case r.skipIndent >= 0 && indent > r.skipIndent:
		return lines[1:]
	case r.codeIndent >= 0 && indent > r.codeIndent:
		r.b.add(Code, strings.Join(lines, "\n"))
		return nil
	}
	r.codeIndent = -1
	r.skipIndent = -1
	if first == ".." || strings.HasPrefix(first, ".. ") {
		return r.readDirective(first, indent, lines[1:])
	}
	if length := r.readTitle(lines); length > 0 {
		return lines[length:]
	}
	if rows := alignedRows(lines); rows != nil && ruleLine.MatchString(first) {
		addTable(r.b, rows)
		return nil
	}
	r.readProse(lines)
	return nil
}

func (r *rstReader) readDirective(line string, indent int, rest []string) []string {
	match := rstDirective.FindStringSubmatch(line)
	switch {
	case match == nil && strings.HasPrefix(line, ".. ["): // a footnote
		r.b.add(Paragraph, rstText(line[len(".. "):]+"\n"+strings.Join(rest, "\n")))
		return nil
	case match == nil, rstSilentDirectives[match[1]]: // a comment or a link's target
		r.skipIndent = indent
	case rstCodeDirectives[match[1]]:
		r.codeIndent = indent
	case match[1] == "deprecated" || strings.HasPrefix(match[1], "version"):
		r.b.add(Paragraph, match[1]+" "+match[2])
	case match[1] != "figure":
		r.b.add(Paragraph, rstText(match[2]))
	}
	for len(rest) > 0 && rstOption.MatchString(strings.TrimSpace(rest[0])) {
		rest = rest[1:]
	}
	return rest
}

func isAdornment(line string) bool {
	line = strings.TrimRight(line, " ")
	return len(line) >= 3 && strings.ContainsRune("=-~^\"'`#*+:._", rune(line[0])) && strings.Trim(line, line[:1]) == ""
}

// readTitle adds the title that some lines start with, and returns how many lines it takes.
func (r *rstReader) readTitle(lines []string) (length int) {
	var title, style string
	switch {
	case len(lines) >= 3 && isAdornment(lines[0]) && isAdornment(lines[2]):
		title, style, length = lines[1], lines[0][:2], 3
	case len(lines) >= 2 && isAdornment(lines[1]):
		title, style, length = lines[0], lines[1][:1], 2
	case len(lines) == 1 && isAdornment(lines[0]):
		return 1
	default:
		return 0
	}
	if !slices.Contains(r.adornments, style) {
		r.adornments = append(r.adornments, style)
	}
	r.b.addHeading(slices.Index(r.adornments, style)+1, rstText(title))
	return length
}

// readProse adds a paragraph or the items of a list. One that ends in "::" is followed by code.
func (r *rstReader) readProse(lines []string) {
	kind := Paragraph
	var pending []string
	flush := func() {
		text := strings.Join(pending, "\n")
		if before, found := strings.CutSuffix(text, "::"); found {
			r.codeIndent = indentOf(lines[0])
			text = strings.TrimSpace(before) + ":"
		}
		r.b.add(kind, strings.TrimPrefix(rstText(text), ":"))
		pending = pending[:0]
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if marker := rstItem.FindString(line); marker != "" && (i == 0 || kind == Item) {
			flush()
			kind = Item
			line = line[len(marker):]
		}
		pending = append(pending, line)
	}
	flush()
}

// rstText returns text without its inline markup.
func rstText(text string) string {
	return rstInline.ReplaceAllStringFunc(oneLine(text), func(markup string) string {
		groups := rstInline.FindStringSubmatch(markup)
		for _, words := range groups[min(1, len(groups)):] {
			if words != "" {
				return words
			}
		}
		return markup
	})
}
