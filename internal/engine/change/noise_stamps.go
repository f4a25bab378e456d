package change

import (
	"slices"
	"strings"
	"unicode"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

var revisionVerbs = lang.Set(`updated update change modified edited revised refreshed synced checked aktualisiert jour
	actualizado actualización aggiornato atualizado bijgewerkt обновлено`)

func (t token) isRevisionVerb() bool { return revisionVerbs[t.Word] }

// stampKind says whether a line is a stamp: one that only says when something was updated.
type stampKind uint8

const (
	noStamp   stampKind = iota
	dateStamp           // "Last updated: 3 May 2026"
	ageStamp            // "Prices refreshed 5 minutes ago by admin"
)

// With more stamps than these, they belong to the entries of a listing and not to the page.
const (
	maxDateStamps = 1
	maxAgeStamps  = 2
)

// moveStamps moves the lines that only say when the page itself was updated to each document's noise.
func moveStamps(a, b []*fact, noiseA, noiseB *[]*fact) (keptA, keptB []*fact) {
	datesA, agesA := findStamps(a)
	datesB, agesB := findStamps(b)
	var stamps []*fact
	if max(len(datesA), len(datesB)) <= maxDateStamps {
		stamps = slices.Concat(datesA, datesB)
	}
	if max(len(agesA), len(agesB)) <= maxAgeStamps {
		// If one subject gave way to another, it may be a status: "delayed, updated 5 minutes ago".
		subjectReplaced := hasNewSubject(agesA, agesB) && hasNewSubject(agesB, agesA)
		if !subjectReplaced {
			stamps = slices.Concat(stamps, agesA, agesB)
		}
	}
	move := func(facts []*fact, noise *[]*fact) []*fact {
		return renumbered(slices.DeleteFunc(facts, func(f *fact) bool {
			if !slices.Contains(stamps, f) {
				return false
			}
			f.noise = Clock
			f.tokens = nil
			*noise = append(*noise, f)
			return true
		}))
	}
	return move(a, noiseA), move(b, noiseB)
}

func findStamps(facts []*fact) (dates, ages []*fact) {
	for _, f := range facts {
		switch f.stampKind() {
		case dateStamp:
			dates = append(dates, f)
		case ageStamp:
			ages = append(ages, f)
		}
	}
	return dates, ages
}

// hasNewSubject reports whether one of the stamps is about something that none of the others is.
func hasNewSubject(stamps, others []*fact) bool {
	return slices.ContainsFunc(stamps, func(stamp *fact) bool {
		return !slices.ContainsFunc(others, func(other *fact) bool { return other.stampSubject() == stamp.stampSubject() })
	})
}

// stampSubject is a hash of what a stamp says was updated, or 0 if that is the page.
func (f *fact) stampSubject() (h uint64) {
	for _, t := range f.tokens[:slices.IndexFunc(f.tokens, token.isRevisionVerb)] {
		if !t.isNoiseLabel() {
			h = mix(h, t.stemHash)
		}
	}
	return h
}

func (f *fact) stampKind() stampKind {
	if f.kind != document.Paragraph || !isShortLine(f.tokens) {
		return noStamp
	}
	verb := slices.IndexFunc(f.tokens, token.isRevisionVerb)
	if verb < 0 || verb > 4 {
		return noStamp
	}
	subject := f.tokens[:verb]
	rest := withoutAuthor(f.tokens[verb+1:])
	if !every(rest, func(t token) bool { return t.isDateOrTime() || t.isNoiseLabel() }) {
		return noStamp
	}
	if slices.ContainsFunc(rest, token.isDateOrTime) {
		if every(subject, token.isNoiseLabel) {
			return dateStamp
		}
		return noStamp // the date of something else is a fact
	}
	// Words that punctuation separates from the verb are not its subject, as in "Delayed · Updated 5 minutes ago".
	isSeparated := slices.ContainsFunc(f.tokens[1:verb+1], func(t token) bool { return t.mark != 0 })
	if isSeparated && f.stampSubject() != 0 {
		return noStamp
	}
	if f.hasDroppedWordsAfter(verb) && !slices.ContainsFunc(subject, token.isSignificant) {
		return ageStamp
	}
	return noStamp
}

// withoutAuthor cuts a final "by Ann Lee".
func withoutAuthor(tokens []token) []token {
	by := slices.IndexFunc(tokens, func(t token) bool { return t.Word == "by" })
	if by < 0 || len(tokens)-by > 3 || slices.ContainsFunc(tokens[by:], token.isDecisive) {
		return tokens
	}
	return tokens[:by]
}

func (t token) isDateOrTime() bool {
	isDottedDate := t.hasTwoPoints() && len(t.Word) == len("31.12.2026")
	return t.isValue() && (t.isCalendar() || t.precision() != noTime || isDottedDate)
}

// hasDroppedWordsAfter reports whether noise, such as an age, was dropped just after tokens[i].
func (f *fact) hasDroppedWordsAfter(i int) bool {
	gapEnd := len(f.text)
	if i+1 < len(f.tokens) {
		gapEnd = int(f.tokens[i+1].start)
	}
	return strings.ContainsFunc(f.text[f.tokens[i].end:gapEnd], unicode.IsLetter)
}
