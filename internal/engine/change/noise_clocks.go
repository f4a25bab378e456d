package change

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

var (
	// currentWords make a clock of the "time" or "date" after them.
	currentWords = lang.Set(`current server local`)
	// scheduleWords show that the times in their line were set by somebody.
	scheduleWords = lang.Set(`deadline due effective expires expiry until starts ends closes opens scheduled release
		released cutoff next daily nightly weekly every each will`)
	// scheduleLabels do so too, but only in a label or a heading.
	scheduleLabels = lang.Set(`end ending close closing start starting begin begins opening launch expiration expire valid
		submission submissions auction frist abgabe ende beginn échéance limite fin plazo límite scadenza prazo срок 截`)
)

func (t token) announcesTime() bool { return scheduleWords[t.Word] || scheduleLabels[t.Word] }

// precision is how exactly a token gives a time of day.
type precision int

const (
	noTime precision = iota
	toTheMinute
	toTheSecond
)

func (t token) precision() precision {
	return min(precision(strings.Count(t.Word, ":")), toTheSecond)
}

// hasTwoPoints matches a date such as 31.12.2026, but also a version.
func (t token) hasTwoPoints() bool { return strings.Count(t.Word, ".") == 2 }

// isClock reports whether the value at tokens[i] says when the page was served. A date
// on which something was updated is a fact; with a time of day it is a clock.
func isClock(tokens []token, i int, times timePolicy) bool {
	t := tokens[i]
	isTime := t.isCalendar() || t.precision() != noTime || strings.HasSuffix(t.Word, "ms") || t.hasTwoPoints()
	ticking := single(i)
	if at(tokens, i-1).hasPeriod() { // "2 days 03:14:22"
		ticking.start--
	}
	if t.precision() != noTime && isCountedDown(tokens, ticking) {
		return true
	}
	// "generated in 0.04 seconds with 17 queries"
	if t.isPlainNumber() && at(tokens, i+1).is("queries", "query") && hasCue(tokens, clockCue) {
		return true
	}
	if !isTime || hasWordIn(tokens, scheduleWords) {
		return false
	}
	finest := noTime
	for _, other := range tokens {
		if other.isValue() {
			finest = max(finest, other.precision())
		}
	}
	if t.hasTwoPoints() && finest == noTime {
		return false // a version
	}
	// The more else a line says, the finer its time must be to pass for a clock.
	saysNothingElse := every(tokens, func(t token) bool { return t.isValue() || t.isNoiseLabel() })
	switch {
	case saysServed(tokens) && (saysNothingElse || finest >= toTheMinute):
		return true
	case saysUpdated(tokens) && (finest == toTheSecond || finest == toTheMinute && saysNothingElse):
		return true
	}
	return finest == toTheSecond && saysNothingElse && times == dropBareTimes
}

// saysServed matches "generated", "server time", "today is" and their like.
func saysServed(tokens []token) bool {
	for i, t := range tokens {
		next := at(tokens, i+1)
		switch {
		case t.hasCue(clockCue),
			currentWords[t.Word] && next.is("time", "date"),
			t.Word == "today" && next.is("is", "date"),
			t.Word == "time" && next.Word == "now",
			t.Word == "time" && next.Word == "is" && i < 2:
			return true
		}
	}
	return false
}

// saysUpdated matches "updated", "as of", "now" and their like.
func saysUpdated(tokens []token) bool {
	for i, t := range tokens {
		isAsOf := t.Word == "as" && at(tokens, i+1).Word == "of"
		if isAsOf || t.hasCue(stampCue) || t.Word == "now" {
			return true
		}
	}
	return false
}

// isScheduledTime reports whether a line that is only a time with seconds was set by somebody,
// as a deadline is. It goes by the line before, which may be nil, and by the heading.
func (p *parser) isScheduledTime(text string, previous *fact, heading string) bool {
	if strings.Count(text, ":") < 2 {
		return false
	}
	if previous != nil && previous.isCaption() {
		labelsClock := func(t token) bool {
			return t.hasCue(stampCue|clockCue) || currentWords[t.Word] || t.Word == "clock"
		}
		switch {
		case slices.ContainsFunc(previous.tokens, token.announcesTime):
			return true
		case slices.ContainsFunc(previous.tokens, labelsClock):
			return false
		case isOnTheMinute(text):
			return true
		}
	}
	if strings.Contains(text, ":59:59") {
		return true
	}
	return isOnTheMinute(text) && slices.ContainsFunc(p.words(heading), token.announcesTime)
}

// isOnTheMinute reports whether a time in the text ends in ":00", as a clock seldom does.
func isOnTheMinute(text string) bool {
	for _, ending := range []string{":00 ", ":00Z", ":00+"} {
		if strings.Contains(text+" ", ending) {
			return true
		}
	}
	return strings.HasSuffix(text, ":00.")
}
