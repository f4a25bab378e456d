package change

import (
	"cmp"
	"slices"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// How many tokens around a value may go into its field.
const (
	maxFieldTokensBefore = 10
	maxFieldTokensAfter  = 5
)

// linkingVerbs only tie a thing to its value.
var linkingVerbs = lang.Set(`cost costs priced kostet coûte cuesta`)

func (t token) namesField() bool { return t.isContent() && !linkingVerbs[t.Word] }

// fieldOf says what the shown tokens of a fact are a value of. It uses the words before
// them, or else those after, and adds the card or the heading unless those words hold a name.
// The subject is the same, after the page's title if nothing else names the thing.
func (c *comparison) fieldOf(f *fact, shown span) (field, subject string) {
	lead := wordsLeadingTo(f.tokens, shown.start)
	field = f.textOf(lead)

	after := span{shown.end, min(len(f.tokens), shown.end+maxFieldTokensAfter)}
	saysWhat := func(t token) bool { return t.isContent() && !t.hasPeriod() } // "a month" does not
	if slices.ContainsFunc(after.of(f.tokens), saysWhat) {
		next := f.tokens[after.start]
		isCount := at(f.tokens, shown.end-1).isPlainNumber() && next.class == ordinary && next.mark == 0
		// In "of 120 tests, 17 were positive" the words before belong to the other number.
		if field == "" || hasValue(lead.of(f.tokens)) && lead.end < shown.start && next.mark == 0 {
			if next := slices.IndexFunc(after.of(f.tokens), token.isValue); next > 0 {
				after.end = after.start + next
			}
			field = strings.TrimSuffix(f.textOf(after), " and")
		} else if isCount { // "Acme has … offices"
			field = f.textOf(span{lead.start, shown.start}) + " … " + f.textOf(single(after.start))
		}
	}

	hasName := slices.ContainsFunc(lead.of(f.tokens), token.isName)
	if !hasName || f.cardTitle != nil || f.isUnnamedValue() {
		field = joinLabels(f.label(), field)
	}
	fallback := "Value"
	if f.kind == document.Heading {
		fallback = "Heading"
	}
	field = cmp.Or(field, f.textOf(span{shown.end, len(f.tokens)}))
	subject = field
	if !hasName && f.label() == "" && !f.hasName() {
		subject = joinLabels(c.title, field)
	}
	return cmp.Or(field, fallback), subject
}

// subjectOfPage returns the title of the first document that has one, less the name of its site.
func subjectOfPage(docs ...*document.Document) string {
	for _, doc := range docs {
		i := slices.IndexFunc(doc.Blocks, func(block document.Block) bool {
			return block.Kind == document.Heading && block.Region == document.Content
		})
		if i >= 0 && strings.Contains(doc.Title, doc.Blocks[i].Text) {
			return doc.Blocks[i].Text
		}
		if doc.Untitled && i < 0 && len(doc.Blocks) > 2 && doc.Blocks[0].Kind == document.Paragraph {
			if first := doc.Blocks[0].Text; len(first) <= subjectChars && !strings.HasSuffix(first, ".") {
				return first
			}
		}
		if doc.Title != "" {
			return doc.Title
		}
	}
	return ""
}

// wordsLeadingTo returns the words before tokens[end] that name it, without fillers at either
// end. In "Basic costs $5 and Pro costs $9" they go back only as far as the other value.
func wordsLeadingTo(tokens []token, end int) span {
	lead := span{max(0, end-maxFieldTokensBefore), end}
	for i := end - 1; i > lead.start; i-- {
		t := tokens[i]
		startsClause := t.mark == ',' || t.mark == ';' || t.Word == "and"
		if startsClause && tokens[i-1].isValueOrState() && slices.ContainsFunc(tokens[i:end], token.namesField) {
			lead.start = i
			break
		}
	}
	for !lead.isEmpty() && tokens[lead.start].isFiller() {
		lead.start++
	}
	for !lead.isEmpty() && !tokens[lead.end-1].namesField() {
		lead.end--
	}
	return lead
}

// joinLabels writes a general label before a specific one, unless that already holds it.
func joinLabels(outer, inner string) string {
	outer = strings.TrimSuffix(outer, ":")
	switch {
	case outer == "" || inner == "":
		return outer + inner
	case inner == outer || strings.Contains(inner, outer+" "):
		return inner
	case strings.HasSuffix(outer, "?"):
		return outer + " " + inner
	}
	return outer + ", " + inner
}
