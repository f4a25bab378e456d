package change

import (
	"cmp"
	"slices"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// wholeChange is a change from one fact to another, each quoted whole. Its reason is that of their region, if none is
// given.
func (c *comparison) wholeChange(a, b *fact, reason Reason) Change {
	if b.regionReason() != "" && a.regionReason() != "" {
		reason = cmp.Or(reason, b.regionReason())
	}
	d := Change{
		Kind:          Changed,
		Text:          b.quote(0),
		Field:         cmp.Or(b.label(), c.title, "Text"),
		Old:           a.text,
		New:           b.text,
		OldQuote:      a.quote(0),
		NewQuote:      b.quote(0),
		reason:        reason,
		weight:        max(b.weight(), stateWeight),
		isMetadata:    b.region == document.Metadata,
		headings:      b.headings,
		isOutsideText: b.isOutsideText(),
	}
	// "Status: delayed" against "Status: boarding"
	label, older, _ := strings.Cut(a.text, ": ")
	if newer, found := strings.CutPrefix(b.text, label+": "); found && older != "" && isShortLine(b.tokens) {
		d.Field = joinLabels(cmp.Or(b.label(), c.title), label)
		d.Old = older
		d.New = newer
	}
	d.Subject = d.Field
	return d
}

// isPromotion matches a slogan or a link around a long text. Unlike a notice, it is no sentence, and has no price or
// date.
func (c *comparison) isPromotion(f *fact) bool {
	if f.region != document.Margin || !c.older.IsLongText || !c.newer.IsLongText || f.kind == document.Row {
		return false
	}
	isSentence := f.kind != document.Heading && len(f.tokens) > minSentenceTokens && len(f.links) == 0 &&
		strings.ContainsAny(f.text[len(f.text)-1:], ".!")
	isNews := func(t token) bool {
		return t.isValue() && !t.isPlainNumber() || t.isState() && t.Word != "free" ||
			t.isNegation && f.kind != document.Heading
	}
	return !isSentence && !strings.Contains(f.text, ": ") && !slices.ContainsFunc(f.tokens, isNews)
}

func (f *fact) weight() weight {
	isShort := isShortLine(f.tokens)
	switch {
	case f.hidden || f.kind == document.Heading && f.partner != nil:
		return minorWeight
	case isShort && slices.ContainsFunc(f.tokens, token.isPrice):
		return priceWeight
	case f.kind == document.Control, isShort && slices.ContainsFunc(f.tokens, token.isState):
		return stateWeight
	}
	return proseWeight
}

// describe returns a change for each of the decisive edits that puts one value or name in place of another.
// If any other edit touches more than stop words, one more change quotes both versions whole.
func (c *comparison) describe(a, b *fact, decisive, all []edit) (changes []Change) {
	var shown []edit
	for _, e := range decisive {
		e = widen(a, b, narrowToValues(a, b, e))
		x, y := e.a.of(a.tokens), e.b.of(b.tokens)
		isRepeat := len(shown) > 0 && shown[len(shown)-1] == e
		if isRepeat || !isTerm(x) || !isTerm(y) || a.textOf(e.a) == b.textOf(e.b) {
			continue
		}
		shown = append(shown, e)
		d := c.wholeChange(a, b, "")
		d.Field, d.Subject = c.fieldOf(b, e.b)
		d.Old = a.textWithBrackets(e.a)
		d.New = b.textWithBrackets(e.b)
		d.OldQuote = a.quote(e.a.start)
		d.NewQuote = b.quote(e.b.start)
		d.Text = d.NewQuote
		switch {
		case slices.ContainsFunc(y, token.isState):
			d.weight = stateWeight
		case b.hidden || b.kind == document.Heading || slices.ContainsFunc(b.tokens, token.isRevisionVerb):
			d.weight = minorWeight
		case y[0].isPlainNumber() && lang.IsDigits(d.New):
			d.weight = minorWeight
		default:
			d.weight = valueWeight
		}
		d.setValues(a.valueOf(e.a, c.language), b.valueOf(e.b, c.language))
		changes = append(changes, d)
	}
	if len(shown) == 0 || hasUntoldWords(a, b, all, shown) {
		whole := c.wholeChange(a, b, "")
		if len(shown) > 0 {
			whole.weight = minorWeight
		}
		changes = append(changes, whole)
	}
	return changes
}

// isTerm reports whether some tokens are a value, a state or a name, which says something without its sentence.
func isTerm(tokens []token) bool {
	const maxTermTokens = 2*maxWidening + 1
	if len(tokens) == 0 || len(tokens) > maxTermTokens {
		return false
	}
	for i, t := range tokens {
		isJoined := i > 0 && tokens[i-1].touches(t) || i+1 < len(tokens) && t.touches(tokens[i+1])
		isName := t.isName() || t.isCapitalisedWord()
		if !t.isValueOrState() && !isName && !isJoined {
			return false
		}
	}
	return slices.ContainsFunc(tokens, func(t token) bool { return t.isValueOrState() || t.Capital })
}

// hasUntoldWords reports whether an edit brings or takes a word of weight that none of those shown has.
func hasUntoldWords(a, b *fact, all, shown []edit) bool {
	isUntold := func(own, other *fact, s span, side func(edit) span) bool {
		for i := s.start; i < s.end; i++ {
			t := own.tokens[i]
			isShown := slices.ContainsFunc(shown, func(e edit) bool { return side(e).start <= i && i < side(e).end })
			if !isShown && t.isContent() && (t.isNegation || !other.hasStem(t.stemHash)) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(all, func(e edit) bool {
		return isUntold(a, b, e.a, func(e edit) span { return e.a }) ||
			isUntold(b, a, e.b, func(e edit) span { return e.b })
	})
}

// appendUnpaired adds a difference of that kind, New or Removed, for each fact that has no partner.
func (c *comparison) appendUnpaired(differences []Change, kind Kind, facts []*fact) []Change {
	paired := map[uint64]bool{}
	for _, f := range facts {
		if f.partner != nil && !isShortLine(f.tokens) {
			paired[mix(f.locationKey(), f.exactHash())] = true
		}
	}
	for i, f := range facts {
		if f.partner != nil {
			continue
		}
		d := Change{Kind: kind, Text: f.text, Field: f.label(), Subject: f.label(), weight: f.weight()}
		d.reason = f.regionReason()
		d.headings = f.headings
		d.isOutsideText = f.isOutsideText()
		switch {
		case len(f.tokens) == 0 && f.kind != document.Code:
			d.reason = cmp.Or(f.noise, Wording)
		case d.reason == "" && c.isPromotion(f):
			d.reason = Advert
		case paired[mix(f.locationKey(), f.exactHash())]:
			d.reason = Wording // the page says it once more, or once less
		}
		d.needsField = d.Field != "" && f.kind != document.Row && f.needsContext()
		if len(f.cells) > 1 && len(f.text) > sentenceChars {
			d.brief = rowName(f)
		}
		if i+1 < len(facts) && facts[i+1].partner == nil {
			next := facts[i+1]
			d.introducesNext = next.cardTitle == f ||
				f.kind == document.Heading && next.section.pathHash == f.subsectionHash()
		}
		if kind == New {
			d.NewQuote = f.text
		} else {
			d.OldQuote = f.text
		}
		differences = append(differences, d)
	}
	return differences
}

// narrowToValues cuts an edit down to its values, if it has one on each side and nothing else significant.
func narrowToValues(a, b *fact, e edit) edit {
	valueA, okA := onlyValueIn(a.tokens, e.a)
	valueB, okB := onlyValueIn(b.tokens, e.b)
	if !okA || !okB {
		return e
	}
	return edit{valueA, valueB}
}

func onlyValueIn(tokens []token, s span) (found span, ok bool) {
	const maxTokens = 4
	run := s.of(tokens)
	i := slices.IndexFunc(run, token.isSignificant)
	if len(run) > maxTokens || i < 0 || !run[i].isValueOrState() {
		return span{}, false
	}
	return single(s.start + i), !slices.ContainsFunc(run[i+1:], token.isSignificant)
}

// maxWidening is how many tokens of a name or a compound are shown on each side of an edit.
const maxWidening = 4

// widen returns the tokens to show for an edit. It adds the rest of a name or of a hyphenated value.
func widen(a, b *fact, e edit) edit {
	if e.isInsertion() {
		return e
	}
	for range maxWidening {
		if !sharesPrevious(a, b, e) || !continuesTerm(a.tokens, e.a.start) || !continuesTerm(b.tokens, e.b.start) {
			break
		}
		e = e.withPrevious()
	}
	for range maxWidening {
		if !sharesNext(a, b, e) || !continuesTerm(a.tokens, e.a.end) || !continuesTerm(b.tokens, e.b.end) {
			break
		}
		e = e.withNext()
	}
	return e
}

// sharesPrevious reports whether both facts have the same token before an edit.
func sharesPrevious(a, b *fact, e edit) bool {
	return isSameToken(at(a.tokens, e.a.start-1), at(b.tokens, e.b.start-1))
}

// sharesNext reports whether both facts have the same token after an edit.
func sharesNext(a, b *fact, e edit) bool {
	return isSameToken(at(a.tokens, e.a.end), at(b.tokens, e.b.end))
}

func isSameToken(s, t token) bool { return s.exists() && t.exists() && s.stemHash == t.stemHash }

func (e edit) withPrevious() edit {
	e.a.start--
	e.b.start--
	return e
}

func (e edit) withNext() edit {
	e.a.end++
	e.b.end++
	return e
}

// continuesTerm reports whether tokens[i] and the one before are one name, or are joined as in "2-bed" and "24/7".
func continuesTerm(tokens []token, i int) bool {
	previous := at(tokens, i-1)
	t := at(tokens, i)
	if !previous.exists() || !t.exists() {
		return false
	}
	switch t.mark {
	case 0:
		return previous.isName() && t.isName()
	case '-', '.':
		return previous.touches(t)
	case '/':
		return previous.touches(t) && previous.class == t.class
	}
	return false
}

// textWithBrackets is the text of some tokens, with the brackets that it would leave unmatched.
func (f *fact) textWithBrackets(s span) string {
	if s.isEmpty() {
		return ""
	}
	start, end := f.tokens[s.start].start, f.tokens[s.end-1].end
	for _, brackets := range [...]string{"()", "[]"} {
		opening, closing := brackets[:1], brackets[1:]
		text := f.text[start:end]
		leavesOpen := strings.LastIndex(text, opening) > strings.LastIndex(text, closing)
		if leavesOpen && strings.HasPrefix(f.text[end:], closing) {
			end++
		}
		before, _, closes := strings.Cut(text, closing)
		if closes && !strings.Contains(before, opening) && strings.HasSuffix(f.text[:start], opening) {
			start--
		}
	}
	return f.text[start:end]
}

// maxValueContext is how many tokens on each side of an edit may complete its value.
const maxValueContext = 8

// valueOf parses the only value among some tokens. Their neighbours may complete it, as in "20 SEK" or
// "twenty-five". Only those that could are parsed, since a whole sentence would take several times as long.
func (f *fact) valueOf(s span, language lang.Language) lang.Value {
	canBeInValue := func(t token) bool { return t.exists() && t.CanBeInValue(language) }
	if !slices.ContainsFunc(s.of(f.tokens), canBeInValue) {
		return lang.Value{}
	}
	context := s
	for context.start > s.start-maxValueContext && canBeInValue(at(f.tokens, context.start-1)) {
		context.start--
	}
	for context.end < s.end+maxValueContext && canBeInValue(at(f.tokens, context.end)) {
		context.end++
	}
	// Punctuation before a number is read with the word before that: "No.5" is 5, and "by .5" is a half.
	// A month needs that word too, since "May" at the start of a text is a verb.
	first := f.tokens[context.start]
	offset := int(first.start)
	if first.mark != 0 || first.isCalendar() {
		offset = int(at(f.tokens, context.start-1).start)
	}
	text := f.text[offset:f.tokens[context.end-1].end]
	return lang.ValueAt(text, int(f.tokens[s.start].start)-offset, int(f.tokens[s.end-1].end)-offset, language)
}
