package document

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// emptySelection is the text of a page whose selected parts have none, as an emptied list has.
const emptySelection = "(empty)"

// IsPartlyEmpty reports whether a selector found nothing, or all of them no text.
func (d *Document) IsPartlyEmpty() bool {
	return len(d.Unmatched) > 0 || d.Blocks[0].Text == emptySelection
}

// parseSelection is a format's parse, for the parts that the hint's selectors keep.
func parseSelection(b *builder, in *input, f *format) (err error) {
	switch f {
	case htmlFormat:
		err = readHTML(b, in)
	case jsonFormat:
		err = readSelectedJSON(b, in)
	case xmlFormat:
		in.text, b.unmatched, err = in.hint.Selectors.XML(in.text)
		if err == nil {
			err = f.parse(b, in)
		}
	default:
		if in.hint.Selectors.Selects() {
			return fmt.Errorf("selectors apply to HTML, XML and JSON, and the page is %s", f.name)
		}
		return f.parse(b, in)
	}
	if errors.Is(err, ErrEmpty) || errors.Is(err, ErrNeedsScripts) || err == nil && len(b.blocks) == 0 {
		b.add(Paragraph, emptySelection)
		return nil
	}
	return err
}

// writeSelectedHTML adds the selected parts of a page. The user chose them, so all of them are content.
func writeSelectedHTML(w *blockWriter, root *html.Node) {
	removeUnreadable(root)
	joinSplitPrices(root)
	w.layout = newLayout(root)
	clear(w.layout.parts)
	spellOut(root, w.layout.stats)
	w.write(root)
}

func readSelectedJSON(b *builder, in *input) error {
	root, err := parseJSON(quoteNonFinite(in.text))
	if err != nil {
		return err
	}
	var s jsonSelection
	s.selected, s.excluded, b.unmatched, err = in.hint.Selectors.JSON(root.decoded())
	if err != nil {
		return err
	}
	b.noTitleHeading = true
	if kept, isKept := s.prune(root, "", !in.hint.Selectors.Selects()); isKept {
		writeJSON(b, asRecords(kept), "")
	}
	return nil
}

// decoded returns v as encoding/json would.
func (v jsonValue) decoded() any {
	switch v.kind {
	case jsonArray:
		items := make([]any, len(v.members))
		for i, member := range v.members {
			items[i] = member.decoded()
		}
		return items
	case jsonObject:
		members := make(map[string]any, len(v.members))
		for _, member := range v.members {
			members[member.key] = member.decoded()
		}
		return members
	}
	return v.scalar
}

// jsonSelection has the JSON Pointers of the values to keep, and of those to leave out.
type jsonSelection struct{ selected, excluded map[string]bool }

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// prune returns what is kept of a value. The objects above a selected value stay, so that it has its path.
func (s jsonSelection) prune(v jsonValue, pointer string, isSelected bool) (kept jsonValue, isKept bool) {
	if s.excluded[pointer] {
		return v, false
	}
	isSelected = isSelected || s.selected[pointer]
	kept = v
	kept.members = nil
	for i, member := range v.members {
		step := pointerEscaper.Replace(member.key)
		if v.kind == jsonArray {
			step = strconv.Itoa(i)
		}
		member, isKept := s.prune(member, pointer+"/"+step, isSelected)
		if !isKept {
			continue
		}
		if v.kind == jsonArray && len(v.members) > 1 && s.hasSeveral() {
			member = s.withName(member, v.members[i], pointer+"/"+step)
		}
		kept.members = append(kept.members, member)
	}
	return kept, isSelected || len(kept.members) > 0
}

func (s jsonSelection) hasSeveral() bool { return len(s.selected) > 1 }

// withName gives what is kept of a record the record's name, without which one status could not be told from another.
func (s jsonSelection) withName(kept, whole jsonValue, pointer string) jsonValue {
	for _, key := range []string{"name", "title", "id"} {
		name, hasName := whole.member(key)
		if !hasName || name.isContainer() || s.excluded[pointer+"/"+key] {
			continue
		}
		if _, isKept := kept.member(key); !isKept {
			kept.members = slices.Insert(kept.members, 0, name)
		}
		break
	}
	return kept
}
