package change

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// maxShortLine is the most tokens in a byline or a status line. In longer prose,
// a count of views or a time of day is something that the author chose to say.
const maxShortLine = 14

func isShortLine(tokens []token) bool { return len(tokens) <= maxShortLine }

// noisyLine is a line from which noise is yet to be dropped. Noise is what changes
// with the clock or the visitor: ages, clocks, counters, request ids and copyright years.
type noisyLine struct {
	tokens     []token
	isSentence bool
	times      timePolicy
}

// withoutNoise removes the noise in place. It leaves nothing of a line that only labels its noise.
func (l noisyLine) withoutNoise() (kept []token, first Reason) {
	var isNoise []bool // nil until some is found
	for i, t := range l.tokens {
		// An identifier was followed to its end. To do so again from each label inside it would be quadratic.
		if isNoise != nil && isNoise[i] && t.hasCue(requestCue) {
			continue
		}
		noise, reason := l.noiseAt(i)
		if noise.isEmpty() {
			continue
		}
		if isNoise == nil {
			isNoise = make([]bool, len(l.tokens))
			first = reason
		}
		for j := max(noise.start, 0); j < min(noise.end, len(l.tokens)); j++ {
			isNoise[j] = true
		}
	}
	if isNoise == nil {
		return l.tokens, ""
	}
	kept = l.tokens[:0]
	for i, t := range l.tokens {
		if !isNoise[i] {
			kept = append(kept, t)
		}
	}
	if every(kept, token.isNoiseLabel) {
		return nil, first
	}
	return kept, first
}

// noiseAt returns the noise whose main word is tokens[i], or an empty span.
func (l noisyLine) noiseAt(i int) (span, Reason) {
	t := l.tokens[i]
	isShortValue := t.isValue() && isShortLine(l.tokens)
	switch {
	case t.hasPeriod():
		return relativeTimeAt(l.tokens, i), Clock
	case t.hasCue(requestCue):
		return requestIDAt(l.tokens, i), Identifier
	case t.Word == "no" && isZeroCount(l.tokens, i):
		return single(i), Counter
	case t.mayStartAge:
		return ageWordAt(l.tokens, i), Clock
	case isShortValue && t.isPlainNumber() && isVisitorCount(l.tokens, i) &&
		(!l.isSentence || isOnlyAboutCounts(l.tokens)):
		return single(i), Counter
	case t.isYear() && isCopyrightYear(l.tokens, i), isShortValue && isClock(l.tokens, i, l.times):
		return single(i), Clock
	}
	return span{}, ""
}

var noiseLabels = lang.Set(`© copyright c all rights reserved time times current server local date today id people
	person users data right number article post video read seen just yet`)

// isNoiseLabel matches a word that says nothing once the noise beside it is gone, such as "Last updated".
func (t token) isNoiseLabel() bool {
	isCue := t.hasCue(stampCue|clockCue|counterCue|requestCue|calendarCue) && !t.isValue()
	return t.isFiller() || isCue || noiseLabels[t.Word]
}

// requestIDAt matches "Request ID: 7f3a-11bc" and "nonce=Xk29", whose label is tokens[i].
func requestIDAt(tokens []token, i int) span {
	first := i + 1 // of the identifier itself
	next := at(tokens, first)
	if next.is("id", "token") {
		first++
	} else if !tokens[i].is("nonce", "csrf") && !looksRandom(next) {
		return span{}
	}
	if first >= len(tokens) || !canStartID(tokens[first], at(tokens, first+1)) {
		return span{}
	}
	end := first + 1
	for end < len(tokens) && tokens[end-1].touches(tokens[end]) {
		end++
	}
	return span{i, end}
}

// looksRandom matches a long mix of letters and digits.
func looksRandom(t token) bool {
	isNumberOrTime := strings.Trim(t.Word, "0123456789:.") == ""
	return t.isValue() && len(t.Word) >= 8 && !t.hasRole() && !isNumberOrTime
}

// canStartID distinguishes an identifier from the next word of a sentence.
func canStartID(t, next token) bool {
	isAssigned := t.isContent() && (t.mark == ':' || t.mark == '=')
	return t.isValue() || isAssigned && (!next.exists() || t.touches(next))
}

// isCopyrightYear reports whether the year at tokens[i] belongs to a copyright notice.
func isCopyrightYear(tokens []token, i int) bool {
	if at(tokens, i+1).Word == "©" {
		return true
	}
	for j := max(0, i-4); j < i; j++ {
		t := tokens[j]
		isSign := t.Word == "©" || t.Word == "c" && t.mark == '('
		if isSign || t.Word == "copyright" && tokens[j+1].isYear() {
			return true
		}
	}
	reservesRights := isShortLine(tokens) && hasWord(tokens, "rights") && hasWord(tokens, "reserved")
	if !reservesRights || slices.ContainsFunc(tokens, token.announcesTime) {
		return false
	}
	// It follows the owner's name, unlike the year of "Fares are frozen for 2026".
	previous := at(tokens, i-1)
	return i == 0 || previous.Capital || previous.isValue() || previous.Word == "reserved"
}

// joinRightsNotice keeps "All rights reserved." with the short sentence before it,
// so that the year in that sentence is known as a copyright's.
func joinRightsNotice(text string, sentences []string) []string {
	n := len(sentences)
	if n < 2 || len(sentences[n-2]) > 80 {
		return sentences
	}
	if !strings.EqualFold(strings.TrimSuffix(sentences[n-1], "."), "all rights reserved") {
		return sentences
	}
	return append(sentences[:n-2:n-2], text[strings.LastIndex(text, sentences[n-2]):])
}
