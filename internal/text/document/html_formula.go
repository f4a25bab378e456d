package document

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"krawl/internal/text/lang"
)

// maxFormulaDepth bounds the work on a formula, whose text is copied at each
// level. What is deeper is read as bare text.
const maxFormulaDepth = 48

// flattenFormulas replaces each MathML formula below n with one line of text,
// such as "A = πr^2". Its bare text would run a fraction's parts together.
func flattenFormulas(n *html.Node) {
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Math {
			flattenFormula(child)
		} else {
			flattenFormulas(child)
		}
	}
}

func flattenFormula(math *html.Node) {
	text := oneLine(formulaText(math, 0))
	if attr(math, "display") == "block" {
		text = " " + text + " "
	}
	removeChildren(math)
	math.AppendChild(&html.Node{Type: html.TextNode, Data: text})

	// These typesetters keep the MathML in a wrapper, beside a drawn copy.
	wrapper := math.Parent
	switch class := attr(wrapper, "class"); {
	case strings.Contains(class, "mwe-math-mathml"): // MediaWiki hides it, and shows an image
		wrapper.Attr = nil
		if image := nextElement(wrapper); hasTag(image, atom.Img) {
			image.Attr = nil
		}
	case strings.Contains(class, "katex-mathml"): // KaTeX's copy is loose symbols
		drawn := wrapper.NextSibling
		if drawn != nil && strings.Contains(attr(drawn, "class"), "katex-html") {
			removeChildren(drawn)
		}
	}
}

// formulaText writes a MathML element in the usual linear notation.
func formulaText(n *html.Node, depth int) string {
	switch n.Data {
	case "annotation", "annotation-xml", "mphantom":
		return ""
	case "mspace":
		return " "
	case "mi", "mn", "mo":
		return strings.TrimSpace(tokenText(n))
	case "mtext", "ms":
		return tokenText(n)
	}
	children := elementsOf(n)
	if len(children) == 0 || depth == maxFormulaDepth {
		return tokenText(n)
	}
	parts := make([]string, len(children))
	for i, child := range children {
		parts[i] = formulaText(child, depth+1)
	}
	text, known := layoutText(n, parts)
	if known {
		return text
	}
	return rowText(children, parts)
}

// layoutText writes the elements that place their children other than side by side.
func layoutText(n *html.Node, parts []string) (text string, known bool) {
	name := n.Data
	count := len(parts)
	switch {
	case name == "mfrac" && count == 2 && noLine.MatchString(attr(n, "linethickness")):
		return parts[0] + " choose " + parts[1], true
	case name == "mfrac" && count == 2:
		return grouped(parts[0]) + "/" + grouped(parts[1]), true
	case name == "msqrt":
		return "√" + grouped(rowText(elementsOf(n), parts)), true
	case name == "mroot" && count == 2:
		return grouped(parts[0]) + "^(1/" + grouped(parts[1]) + ")", true
	case name == "mover" && count == 2 && accents[parts[1]] != "":
		return grouped(parts[0]) + accents[parts[1]], true
	case (name == "msup" || name == "mover") && count == 2:
		return scriptBase(parts[0]) + script("^", parts[1]), true
	case (name == "msub" || name == "munder") && count == 2:
		return scriptBase(parts[0]) + script("_", parts[1]), true
	case (name == "msubsup" || name == "munderover") && count == 3:
		return scriptBase(parts[0]) + script("_", parts[1]) + script("^", parts[2]), true
	case name == "mfenced":
		return attrOr(n, "open", "(") + strings.Join(parts, ", ") + attrOr(n, "close", ")"), true
	case name == "mtable":
		return strings.Join(parts, "; "), true
	case name == "mtr":
		return tableRowText(parts), true
	}
	return "", false
}

const (
	relations = "=≠≈≡≅∼∝<>≤≥→↦⇒⇔⟹⟺∈∉⊂⊆"
	operators = "+-−±∓×·⋅÷∪∩"
)

// rowText writes elements side by side, with spaces where the line would be misread without them.
func rowText(children []*html.Node, parts []string) string {
	var text strings.Builder
	previous := -1 // the last child that had any text
	for i, part := range parts {
		if part == "" {
			continue
		}
		follows := previous >= 0
		switch {
		case isOneOf(part, relations):
			part = " " + part + " "
		case isOneOf(part, operators) && follows && !isOneOf(parts[previous], relations+operators+"([{,"):
			part = " " + part + " "
		case part == "," && follows && children[previous].Data != "mn": // 1,000 stays whole
			part = ", "
		case follows && startsWithOperand(part) && absorbsOperand(children[previous], parts[previous]):
			part = " " + part
		case follows && startsWithOperand(parts[previous]) && innermost(children[i]).Data == "mfrac":
			part = " " + part // 2 1/2 is not 21/2
		}
		text.WriteString(part)
		previous = i
	}
	return text.String()
}

// absorbsOperand reports whether an element's text would absorb an operand written
// right after it, as x^2 would in "x^2y", and sin in "sinx".
func absorbsOperand(n *html.Node, text string) bool {
	switch innermost(n).Data {
	case "mfrac", "msqrt", "msup", "msub", "msubsup", "mover", "munder", "munderover":
		return true
	case "mi", "mo":
		return functionName.MatchString(text)
	}
	return false
}

func startsWithOperand(text string) bool {
	first := lang.FirstRune(text)
	return isLetterOrDigit(first) || strings.ContainsRune("√∫∑∏∂", first)
}

// tableRowText separates a matrix's cells with commas, but not the sides of an aligned equation.
func tableRowText(cells []string) string {
	var text strings.Builder
	for _, cell := range cells {
		cell = strings.TrimSpace(cell)
		if cell == "" {
			continue
		}
		if text.Len() > 0 {
			if !strings.ContainsRune(relations, lang.FirstRune(cell)) {
				text.WriteByte(',')
			}
			text.WriteByte(' ')
		}
		text.WriteString(cell)
	}
	return text.String()
}

var (
	// simpleOperand needs no brackets: a number, one symbol with its scripts, or what has brackets already.
	simpleOperand = regexp.MustCompile(`^([\d.]+|\S\pM*([_^](\pL|\d+))*|\([^()]*\))$`)
	functionName  = regexp.MustCompile(`^\pL{2,}$`)
	noLine        = regexp.MustCompile(`^0+(\.0*)?[a-z]*$`)
	// accents maps a mark that is set over a symbol to its combining form.
	accents = map[string]string{
		"¯": "\u0304", "‾": "\u0304", "―": "\u0304", "^": "\u0302", "ˆ": "\u0302",
		"~": "\u0303", "˜": "\u0303", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7",
	}
)

func grouped(text string) string {
	text = strings.TrimSpace(text)
	if simpleOperand.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}

// scriptBase brackets a sum or a fraction, so that the script applies to all of it.
func scriptBase(text string) string {
	text = strings.TrimSpace(text)
	if strings.ContainsAny(text, operators+"/") && !strings.ContainsRune(")]}|", lang.LastRune(text)) {
		return grouped(text)
	}
	return text
}

func script(mark, text string) string {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "′″") == "" {
		return text
	}
	return mark + grouped(text)
}

// tokenText drops the invisible operators, such as the one between sin and its argument.
func tokenText(n *html.Node) string {
	return strings.Map(func(r rune) rune {
		if r >= '\u2061' && r <= '\u2064' {
			return -1
		}
		return r
	}, textOf(n))
}

func isOneOf(text, symbols string) bool {
	return text == string(lang.FirstRune(text)) && strings.Contains(symbols, text)
}

func elementsOf(n *html.Node) []*html.Node {
	children := slices.Collect(n.ChildNodes())
	return slices.DeleteFunc(children, func(child *html.Node) bool { return child.Type != html.ElementNode })
}

// innermost looks through the wrappers that hold a single element.
func innermost(n *html.Node) *html.Node {
	for n.Data == "mrow" || n.Data == "mstyle" {
		children := elementsOf(n)
		if len(children) != 1 {
			break
		}
		n = children[0]
	}
	return n
}

func attrOr(n *html.Node, key, fallback string) string {
	value, found := lookupAttr(n, key)
	if !found {
		return fallback
	}
	return value
}
