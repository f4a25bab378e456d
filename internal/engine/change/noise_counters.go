package change

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

var (
	// viewingVerbs come before a count, as in "Read 88 times".
	viewingVerbs    = lang.Set(`read seen watched played visited 阅读 浏览 閲覧`)
	engagementWords = lang.Set(`views comments likes replies reads reactions`)
	// allowanceWords show that a count is part of an offer.
	allowanceWords = lang.Set(`per month monthly up limit limited includes included include maximum plan year`)
	// countFillers may come between a count and what it counts.
	countFillers = lang.Set(
		`people person users others members guests are is currently page total have has customer customers
		verified global`,
	)
)

// isVisitorCount matches the number at tokens[i] in "1,204 views", "Views: 1,204" and
// "12 people are viewing", but not in an allowance such as "1,000 views a month".
func isVisitorCount(tokens []token, i int) bool {
	isRecent := hasWord(tokens, "last", "past") // "300 sold in the past month"
	isBracketed := tokens[i].mark == '(' && at(tokens, i+1).hasCue(counterCue)
	isOffer := slices.ContainsFunc(tokens, token.hasCurrency) || hasWordIn(tokens, allowanceWords) && !isRecent
	if !isBracketed && isOffer {
		return false
	}
	previous := at(tokens, i-1)
	next := at(tokens, i+1)
	secondPrevious := at(tokens, i-2)
	switch {
	case previous.is("number", "today") && secondPrevious.hasCue(counterCue): // "Visitor number 88"
		return true
	case viewingVerbs[previous.Word] && strings.HasPrefix(next.Word, "time"):
		return true
	case i >= 2 && secondPrevious.end == previous.start && viewingVerbs[secondPrevious.Word+previous.Word]: // 阅读 88
		return true
	case next.Word == "points": // only beside a count of comments or the like
		return hasCue(tokens, counterCue)
	}
	return followsCounterLabel(tokens, i) || precedesCounterWord(tokens, i)
}

// followsCounterLabel matches "Views: 88", "Comments (3)" and "👁 88".
func followsCounterLabel(tokens []token, i int) bool {
	label := at(tokens, i-1)
	if !label.hasCue(counterCue) || label.is("sold", "online", "shares", "review") { // these label facts as often
		return false
	}
	isSetOff := tokens[i].mark == ':' || tokens[i].mark == '('
	return isSetOff || label.Word == "viewed" || label.isFiller() || len(tokens) == 2
}

// precedesCounterWord matches "88 views" and "12 people are viewing".
func precedesCounterWord(tokens []token, i int) bool {
	for _, t := range tokens[i+1 : min(len(tokens), i+5)] {
		switch {
		case t.mark != 0 && t.mark != '+':
			return false
		case t.hasCue(counterCue):
			return true
		case !countFillers[t.Word]:
			return false
		}
	}
	return false
}

// isZeroCount matches the "no" at tokens[i] in "No views" and "No comments yet".
func isZeroCount(tokens []token, i int) bool {
	after := at(tokens, i+2)
	starts := i == 0 || tokens[i].mark == '|'
	ends := !after.exists() || after.Word == "yet" || after.mark == '|'
	return starts && ends && engagementWords[at(tokens, i+1).Word]
}

// isOnlyAboutCounts distinguishes "This page has 88 views." from "The museum had 40,000 visitors in 2025."
func isOnlyAboutCounts(tokens []token) bool {
	belongsToCount := func(t token) bool {
		return t.isValue() && !t.isYear() || t.isNoiseLabel() || t.hasPeriod() || countFillers[t.Word] || t.is("past")
	}
	return hasWord(tokens, "viewing", "viewed") || every(tokens, belongsToCount)
}
