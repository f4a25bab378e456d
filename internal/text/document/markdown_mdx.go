package document

import (
	"bytes"
	"regexp"
	"strings"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"

	"golang.org/x/net/html/atom"
)

var (
	elementStart = regexp.MustCompile(`^<(/?)([a-zA-Z][\w.]*)[\s/>]`)
	// valuedAttribute is one that prose such as "a<B and c=d" does not have.
	valuedAttribute = regexp.MustCompile(`\s[\w:-]+=["'{]|\s\{\.\.\.`)
	// notPlainHTML matches the attributes of JSX, and the one with which HTML asks to hold Markdown.
	notPlainHTML = regexp.MustCompile(`\s(className=|[\w-]+=\{[^{%]|style=\{\{|markdown[\s=>])`)
	// plainWrappers are the elements of HTML whose tags can go without any loss of structure.
	plainWrappers = lang.Set("div section figure details p span center a img iframe video")
)

// elementAt reads a tag of JSX: that of a component, or of a wrapper that holds Markdown.
func (s *tagScanner) elementAt(start int) (siteTag, bool) {
	const maxNameBytes = 100
	rest := s.ahead(start)
	match := elementStart.FindSubmatch(rest[:min(len(rest), maxNameBytes)])
	if match == nil {
		return siteTag{}, false
	}
	name := string(match[2])
	if !isComponent(name) && !plainWrappers[name] {
		return siteTag{}, false
	}
	length, ok := elementLength(rest)
	s.budget -= length
	if !ok {
		return siteTag{}, false
	}

	written := rest[:length]
	tag := siteTag{kind: openingTag, start: start, end: start + length, name: name}
	switch {
	case len(match[1]) > 0:
		tag.kind = closingTag
	case bytes.HasSuffix(written, []byte("/>")):
		tag.kind = emptyTag
	}
	if !isComponent(name) {
		return tag, notPlainHTML.Match(written)
	}
	return tag, tag.kind != openingTag || s.ended[name] || valuedAttribute.Match(written)
}

// isComponent is true of a name such as Tabs, and false of HTML's in capitals, such as TABLE.
func isComponent(name string) bool {
	isHTML := name == strings.ToUpper(name) && atom.Lookup([]byte(strings.ToLower(name))) != 0
	return name[0] >= 'A' && name[0] <= 'Z' && !isHTML
}

// elementLength returns the length of the tag that code starts with or, if it has no end, how much was read.
func elementLength(code []byte) (length int, ok bool) {
	depth := 0
	for i := 1; i < len(code); i++ {
		if depth == 0 {
			switch {
			case code[i] == '>':
				return i + 1, true
			case code[i] == '<', bytes.HasPrefix(code[i:], []byte("\n\n")):
				return i, false
			}
		}
		switch code[i] {
		case '{':
			depth++
		case '}':
			depth--
		default:
			i += stringLength(code, i)
		}
	}
	return len(code), false
}

// stringLength returns how many bytes follow the opening quote of the string at an offset, or 0 if there
// is none. A quote that follows a letter, or that its line does not close, is taken for an apostrophe.
func stringLength(code []byte, start int) int {
	quote := code[start]
	isQuote := quote == '"' || quote == '\'' || quote == '`'
	if !isQuote || (quote == '\'' && textutil.IsASCIIAlphanumeric(code[start-1])) {
		return 0
	}
	for i := start + 1; i < len(code); i++ {
		switch {
		case code[i] == quote:
			return i - start
		case code[i] == '\\':
			i++
		case code[i] == '\n' && quote != '`':
			return 0
		}
	}
	return 0
}

var (
	// importStatement ends in a module's name, as a sentence that starts with "import" does not.
	importStatement = regexp.MustCompile(`^(?:import|export)\s+` +
		`(?:(?:type\s+)?(?:[\w$]+,\s*)?(?:[\w$]+|\*(?:\s+as\s+[\w$]+)?|\{[^{}]*\})\s*from\s*)?` +
		`['"][^'"\s]+['"](?:\s+with\s*\{.*\})?;?\s*(?://.*\s*)?$`)
	exportStatement = regexp.MustCompile(`^export\s+(?:` +
		`(?:const|let|var)\s+(?:[\w$]+\s*=|[{\[])|` +
		`(?:default\s+)?(?:async\s+)?function[\s*]*[\w$]*\(|` +
		`(?:default\s+)?class\s+[\w$]+\s+(?:\{|extends\s)|` +
		`default\s+(?:[({\[]|[\w$]+(?:\(|\s*=>|;|\s*$))|` +
		`\{[^{}]*\};?\s*$)`)
)

// moduleStatementEnd returns the end of the import or export of MDX that starts at an offset, if one does.
func (s *tagScanner) moduleStatementEnd(start int) (end int, ok bool) {
	rest := s.ahead(start)
	if !bytes.HasPrefix(rest, []byte("import ")) && !bytes.HasPrefix(rest, []byte("export ")) {
		return 0, false
	}
	length, isBalanced := statementLength(rest)
	s.budget -= length
	statement := rest[:length]
	return start + length, isBalanced && (importStatement.Match(statement) || exportStatement.Match(statement))
}

// statementLength reads JavaScript up to the first end of a line that is outside
// brackets, and is not followed by an indented line.
func statementLength(code []byte) (length int, isBalanced bool) {
	depth := 0
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			if depth <= 0 && !bytes.HasPrefix(code[i+1:], []byte("  ")) {
				return i, true
			}
		default:
			i += stringLength(code, i)
		}
	}
	return len(code), depth <= 0
}
