package document

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Prompt is what a page asks its visitor to do.
type Prompt struct {
	Buttons         []string // the labels of the first few
	AsksForPassword bool
}

// promptOf gathers the controls that a page shows in its content.
func (l *layout) promptOf(n *html.Node, prompt *Prompt) {
	const maxButtons = 10
	for child := range n.ChildNodes() {
		if l.hidden[child] || l.parts[child] != contentPart {
			continue
		}
		kind := strings.ToLower(attr(child, "type"))
		isButton := child.DataAtom == atom.Button || kind == "submit" || attr(child, "role") == "button"
		if isButton && len(prompt.Buttons) < maxButtons {
			prompt.Buttons = append(prompt.Buttons, truncateLabel(oneLine(textOf(child)+attr(child, "value"))))
		}
		prompt.AsksForPassword = prompt.AsksForPassword || kind == "password"
		l.promptOf(child, prompt)
	}
}

// spellOut gives text to the elements that say something without any: fields, icons and pictures.
// It also adds each control's state to its label.
func spellOut(root *html.Node, stats pageStats) {
	var elements []*html.Node // gathered first, since the tree changes
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			elements = append(elements, n)
		}
	}
	for _, n := range elements {
		switch n.DataAtom {
		case atom.Input:
			spellOutInput(n)
		case atom.Img, atom.Area:
			addName(n, attr(n, "alt"), stats)
		case atom.Svg:
			addName(n, cmp.Or(attr(n, "aria-label"), takeSVGTitle(n)), stats)
		case atom.Progress, atom.Meter:
			spellOutGauge(n)
		case atom.Option:
			if isDisabled(n) {
				appendText(n, " (disabled)")
			}
		default:
			spellOutOther(n, stats)
		}
	}
}

func spellOutOther(n *html.Node, stats pageStats) {
	const longestSymbol = len("●")
	if len(n.Attr) == 0 {
		return
	}
	isIcon := stats[n].total <= longestSymbol && firstElement(n) == nil && !hasTag(n, atom.Iframe, atom.Frame)
	isIconButton := n.DataAtom == atom.Button && stats[n].total == 0 && attr(n, "aria-label") != ""
	if isIconButton {
		removeChildren(n)
	}
	if isIconButton || isIcon && !strings.ContainsFunc(textOf(n), isLetterOrDigit) {
		addName(n, cmp.Or(attr(n, "aria-label"), attr(n, "title")), stats)
	}
	if isDisabled(n) && hasTag(n, atom.Button, atom.A, atom.Li, atom.Label) && !isBlank(textOf(n)) {
		appendText(n, " (disabled)")
	}
}

func isDisabled(n *html.Node) bool {
	_, disabled := lookupAttr(n, "disabled")
	return disabled || attr(n, "aria-disabled") == "true"
}

func spellOutInput(n *html.Node) {
	switch strings.ToLower(attr(n, "type")) {
	case "hidden", "password", "file", "range", "color":
	case "checkbox", "radio":
		spellOutChoice(n)
	default:
		label := cmp.Or(attr(n, "value"), attr(n, "alt"))
		if !isBlank(label) && isDisabled(n) {
			label += " (disabled)"
		}
		n.DataAtom = atom.Button
		appendText(n, label)
	}
}

// spellOutChoice puts the state of a box to tick after its label.
func spellOutChoice(n *html.Node) {
	var state string
	_, checked := lookupAttr(n, "checked")
	switch {
	case checked && attr(n, "type") == "checkbox":
		state = " (checked) "
	case isDisabled(n) && attr(n, "type") == "radio":
		state = " (disabled) "
	default:
		return
	}
	label := n.Parent
	if next := nextElement(n); hasTag(next, atom.Label) {
		label = next
	} else if label.DataAtom != atom.Label {
		label = n
	}
	appendText(label, state)
}

func spellOutGauge(n *html.Node) {
	value := attr(n, "value")
	if value == "" {
		return
	}
	removeChildren(n)
	appendText(n, " "+value+" of "+cmp.Or(attr(n, "max"), "1")+" ")
}

// takeSVGTitle returns a picture's name, and removes it from the picture.
func takeSVGTitle(svg *html.Node) (title string) {
	removeWhere(svg, func(n *html.Node) bool {
		if n.DataAtom != atom.Title {
			return false
		}
		title = cmp.Or(title, textOf(n))
		return true
	})
	return title
}

// maxCaptionedBox is the most bytes in a box that is searched for a picture's name.
const maxCaptionedBox = 400

// addName makes an element's name its text, unless the text beside it says the same.
func addName(n *html.Node, name string, stats pageStats) {
	const maxLevels = 4
	name = oneLine(name)
	if name == "" || attr(n, "aria-hidden") == "true" {
		return
	}
	box := n
	for range maxLevels {
		// Another cell or item may well say the same, and that says nothing of this one.
		isOneOfMany := hasTag(box, atom.Td, atom.Th, atom.Li, atom.Dd)
		if isOneOfMany || box.Parent == nil || stats[box.Parent].total > maxCaptionedBox {
			break
		}
		box = box.Parent
		if stats[box].total > 0 {
			break
		}
	}
	if stats[box].total > 0 && strings.Contains(strings.ToLower(oneLine(textOf(box))), strings.ToLower(name)) {
		return
	}
	appendText(n, " "+name+" ")
}

func appendText(n *html.Node, text string) {
	n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}
