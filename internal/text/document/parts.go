package document

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"krawl/internal/platform/textutil"
)

const (
	// maxListedParts is how many parts with text of their own are listed.
	maxListedParts = 600
	maxPartChars   = 240
	// maxPartDepth is how deep groups may nest. Those below are listed as if they were not there.
	maxPartDepth = 5
)

// Parts are what a person can choose among on a page. They hold its words, and none of its markup.
type Parts struct {
	Items []Part
	// IsCut says that the page has more.
	IsCut bool
}

// Part is a line of a page, or a group of parts.
type Part struct {
	// Selector picks it, and nothing else.
	Selector string
	// Text is a line's own, or what a group is called.
	Text      string
	IsHeading bool
	Items     []Part
}

// PartsOf returns the parts of an HTML or JSON page. Any other has none.
func PartsOf(data []byte, hint Hint) Parts {
	in := &input{
		file:     io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))),
		data:     data,
		hint:     hint,
		declared: declaredFormat(baseName(hint.Name), hint.ContentType),
	}
	chosen, _ := chooseFormat(in)
	switch chosen {
	case htmlFormat:
		if root, err := parseHTML(in.text); err == nil {
			return htmlParts(root)
		}
	case jsonFormat:
		if root, err := parseJSON(quoteNonFinite(in.text)); err == nil {
			var budget partBudget
			items := jsonParts(root, "$", 0, &budget)
			return Parts{Items: items, IsCut: budget.isCut}
		}
	}
	return Parts{}
}

// partBudget counts parts.
type partBudget struct {
	used  int
	isCut bool
}

func (b *partBudget) take() bool {
	b.used++
	b.isCut = b.used > maxListedParts
	return !b.isCut
}

var jsonKeyEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func jsonParts(v jsonValue, path string, depth int, budget *partBudget) (parts []Part) {
	for i, member := range v.members {
		if !budget.take() {
			break
		}
		part := Part{Selector: path + "['" + jsonKeyEscaper.Replace(member.key) + "']", Text: member.key}
		if v.kind == jsonArray {
			part = Part{Selector: fmt.Sprintf("%s[%d]", path, i), Text: "Item " + strconv.Itoa(i+1)}
		}
		if member.kind != jsonArray && member.kind != jsonObject {
			part.Text = fmt.Sprintf("%s: %v", part.Text, member.scalar)
		} else if depth < maxPartDepth {
			part.Items = jsonParts(member, part.Selector, depth+1, budget)
		}
		part.Text = textutil.Short(part.Text, maxPartChars)
		parts = append(parts, part)
	}
	return parts
}
