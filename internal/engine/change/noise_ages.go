package change

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

var (
	// ageWords can give an age without a number.
	ageWords = lang.Set(`just now today yesterday moments time gestern heute hier aujourd'hui
		ayer hoy oggi вчера сегодня`)
	// agoAfter and agoBefore are the words for "ago" that follow a period, and those that precede it.
	agoAfter  = lang.Set(`ago geleden fa назад atrás 前`)
	agoBefore = lang.Set(`vor hace há`)
	// periodEndings are the second characters of Chinese and Japanese periods, as in 分钟.
	periodEndings = lang.Set(`钟 时 間`)
	// vagueAmounts can take the place of a period's number, or qualify it.
	vagueAmounts = lang.Set(`a an one few several couple of about over almost some < > einer einem un une una um uma
		een`)
	countdownVerbs = lang.Set(`ends ending starts begins closes expires order refresh refreshes refreshing`)
	// eventWords say what happened to an entry of a listing, before its age.
	eventWords = lang.Set(`added listed opened created submitted asked answered commented replied joined seen active
		activity`)
	// durationLabels label a span of time that is no age.
	durationLabels = lang.Set(`duration length battery runtime time delivery shipping sla response warranty trial
		retention timeout ttl limit rental wait eta`)
	// abbreviatedPeriods leave out "m", which may be metres.
	abbreviatedPeriods = lang.Set(`s min h d w mo y`)
)

// ageWordAt matches "just now" or "Posted yesterday", where tokens[i] is one of the ageWords.
func ageWordAt(tokens []token, i int) span {
	word := tokens[i].Word
	switch {
	case word == "now" && at(tokens, i-1).Word == "just":
		return span{i - 1, i + 1}
	case (word == "moments" || word == "time") && at(tokens, i+1).Word == "ago":
		return span{i, i + 2}
	case isShortLine(tokens) && isAgeAlone(tokens, i):
		return single(i)
	}
	return span{}
}

// isAgeAlone reports whether one of the ageWords, in a short line, is an age by itself.
func isAgeAlone(tokens []token, i int) bool {
	word := tokens[i].Word
	switch word {
	case "now", "time":
		return false
	case "just": // as in "Just posted"
		return at(tokens, i+1).precedesAge() && endsBylinePart(tokens, i+2)
	}
	previous := at(tokens, i-1)
	if len(tokens) == 1 || previous.hasCue(stampCue|clockCue) || eventWords[previous.Word] {
		return true
	}
	return word != "today" && isBylinePart(tokens, single(i))
}

// relativeTimeAt matches "3 days ago", "ends in 5 minutes" and their like, where tokens[i] has a period.
func relativeTimeAt(tokens []token, i int) span {
	t := tokens[i]
	if t.Number && lang.LeadingDigits(t.Word) > 2 && strings.Contains(t.Word, "year") {
		return span{} // "300 years ago" does not change from day to day
	}
	if isNamedAge(tokens, i) {
		return span{i - 1, i + 1}
	}
	period := periodAround(tokens, i)
	if !t.Number && at(tokens, period.start-1).isValue() {
		return span{}
	}
	if age := withAgo(tokens, i, period); !age.isEmpty() {
		return age
	}
	if !t.Number || !isShortLine(tokens) {
		return span{}
	}
	if isAbbreviatedAge(tokens, i) || isCountdown(tokens, i, period) || isRenderTime(tokens, i, period) {
		return period
	}
	return span{}
}

// periodAround extends the period at tokens[i] to the whole of "about an hour" or "3 hours 12 minutes".
func periodAround(tokens []token, i int) span {
	const reach = 4
	t := tokens[i]
	period := single(i)
	if t.mark == '+' && at(tokens, i-1).Number { // "30+ days"
		period.start--
	}
	for period.end < min(len(tokens), i+reach) {
		if next := tokens[period.end]; !next.hasPeriod() && !periodEndings[next.Word] {
			break
		}
		period.end++
	}
	for period.start > max(0, i-reach) {
		previous := tokens[period.start-1]
		if !vagueAmounts[previous.Word] || t.Number && previous.Word == "a" { // that is the "a" of "il y a"
			break
		}
		period.start--
	}
	return period
}

// withAgo extends a period over the words for "ago" beside it. The span is empty if there are none.
func withAgo(tokens []token, i int, period span) span {
	previous := at(tokens, period.start-1).Word
	next := at(tokens, period.end).Word
	secondPrevious := at(tokens, period.start-2).Word
	// 5月3日前 is "before 3 May", and not "3 days ago".
	isDeadline := next == "前" && strings.HasSuffix(tokens[i].Word, "日") && at(tokens, i-1).Word == "月"
	switch {
	case agoAfter[next] && !isDeadline:
		return span{period.start, period.end + 1}
	case agoBefore[previous]:
		return span{period.start - 1, period.end}
	case secondPrevious == "il" && previous == "y": // the "a" was taken as a vague amount
		return span{period.start - 2, period.end}
	case secondPrevious == "y" && previous == "a":
		return span{period.start - 3, period.end}
	}
	return span{}
}

// isCountdown matches "ends in 3 hours" and "5 minutes left". One in whole days may be a fact, so it is judged by how
// it moves.
func isCountdown(tokens []token, i int, period span) bool {
	word := tokens[i].Word
	hasSecondUnit := period.end > i+1 || at(tokens, i+1).precision() == toTheSecond
	isBelowADay := strings.Contains(word, "min") || strings.Contains(word, "sec") ||
		strings.Contains(word, "h") && !strings.Contains(word, "month")
	if !hasSecondUnit && !isBelowADay {
		return false
	}
	return isCountedDown(tokens, period)
}

// isCountedDown reports whether the words around a period say that it is the time until something.
func isCountedDown(tokens []token, period span) bool {
	previous := at(tokens, period.start-1)
	if previous.is("next") { // "in the next"
		return hasWord(tokens[:period.start], "order")
	}
	endsIn := previous.is("in", "within") && hasWordIn(tokens[max(0, period.start-3):period.start], countdownVerbs)
	return endsIn || at(tokens, period.end).is("left", "remaining") || previous.is("left", "remaining") ||
		at(tokens, period.end).is("to") && at(tokens, period.end+1).is("go")
}

// isRenderTime matches how long a page took to make, as in "generated in 0.2 seconds".
func isRenderTime(tokens []token, i int, period span) bool {
	isSeconds := strings.Contains(tokens[i].Word, "sec") || strings.HasSuffix(tokens[i].Word, "s")
	return isSeconds && at(tokens, period.start-1).Word == "in" && hasCue(tokens[:period.start], clockCue)
}

// isNamedAge matches "last month", ending at tokens[i], where it says when an entry was posted.
func isNamedAge(tokens []token, i int) bool {
	previous := at(tokens, i-1)
	if !isShortLine(tokens) || tokens[i].Number || !previous.is("last", "this") {
		return false
	}
	return at(tokens, i-2).precedesAge() || previous.Word == "last" && isBylinePart(tokens, span{i - 1, i + 1})
}

// isAbbreviatedAge matches the "3h" of "Posted 3h" and of "Ana @ana · 3h". With no sign
// of a byline it is a duration, since "Ana · 3h" looks just like "Returns · 30d".
func isAbbreviatedAge(tokens []token, i int) bool {
	t := tokens[i]
	isWrittenShort := int(t.end-t.start) == len(t.Word)
	if !isWrittenShort || !abbreviatedPeriods[t.Word[lang.LeadingDigits(t.Word):]] {
		return false
	}
	previous := at(tokens, i-1)
	if previous.hasCue(stampCue) && previous.precedesAge() || previous.Word == "activity" {
		return true
	}
	if t.mark != '|' || i > 4 || !isBylinePart(tokens, single(i)) {
		return false
	}
	isAuthor := func(t token) bool { return !t.isDecisive() && (t.Capital || t.marksByline()) }
	isByline := slices.ContainsFunc(tokens, token.marksByline) && !slices.ContainsFunc(tokens, token.hasCurrency)
	return isByline && every(tokens[:i], isAuthor)
}

// precedesAge matches a word such as "posted", which an age may follow.
func (t token) precedesAge() bool {
	return eventWords[t.Word] || t.hasCue(stampCue|clockCue) && !t.is("last", "page")
}

func (t token) marksByline() bool { return t.mark == '@' || t.Word == "by" || engagementWords[t.Word] }

// isBylinePart reports whether some tokens are a part of a byline by themselves, as in "Ana · last week".
func isBylinePart(tokens []token, part span) bool {
	mark := tokens[part.start].mark
	isSetOff := mark == '|' || mark == ',' || mark == '('
	starts := part.start == 0 || isSetOff || at(tokens, part.start-2).Word == "by"
	if !starts || !endsBylinePart(tokens, part.end) {
		return false
	}
	return !hasWordIn(tokens, scheduleWords) && !hasWordIn(tokens, durationLabels)
}

// endsBylinePart reports whether a part of a byline can end just before tokens[i].
func endsBylinePart(tokens []token, i int) bool {
	next := at(tokens, i)
	return !next.exists() || next.mark == '|' || next.Word == "by"
}
