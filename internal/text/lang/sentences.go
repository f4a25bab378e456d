package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSentenceBytes is the length of the longest sentence returned.
const maxSentenceBytes = 1500

// Sentences splits a block's text into its sentences: trimmed substrings, in
// order, that together hold all of it but white space. A run-on of more than
// 1,500 bytes is cut at punctuation, or failing that between words.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isStop(r) {
			i += size
			continue
		}
		end, ends := boundary(text, start, i, r)
		if ends {
			sentences = appendSentence(sentences, text[start:end])
			start = end
		}
		i = end
	}
	return appendSentence(sentences, text[start:])
}

// Stops is about how many times Sentences, or a split into lines, would cut a text. It is far quicker.
func Stops(text string) (n int) {
	previous := ' '
	for _, r := range text {
		if r == '\n' || isStop(previous) && (r == ' ' || r >= utf8.RuneSelf) {
			n++
		}
		previous = r
	}
	return n
}

func isStop(r rune) bool {
	switch r {
	case '.', '!', '?', '…', '。', '！', '？', '｡', '؟', '۔', '।', '։', '።':
		return true
	}
	return false
}

func isCloser(r rune) bool { return strings.ContainsRune(`"')]”’»」』）》】`, r) }

// boundary looks at the stop at text[at] in the sentence begun at start. It
// returns where the stop and its closing marks end, and whether the sentence does.
func boundary(text string, start, at int, stop rune) (end int, endsSentence bool) {
	isWide := stop == '。' || stop == '！' || stop == '？' || stop == '｡'
	afterStops := strings.TrimLeftFunc(text[at:], isStop)
	isSingle := len(text)-len(afterStops) == at+1
	afterClosers := strings.TrimLeftFunc(afterStops, func(r rune) bool {
		return isCloser(r) || !isWide && (r == '“' || r == '«') // these close in German
	})
	rest := skipFootnotes(afterClosers)
	end = len(text) - len(rest)
	if isWide { // Japanese goes on after a quotation: 「はい。」と言った。
		isQuoted := len(afterClosers) < len(afterStops)
		return end, !isQuoted || !strings.ContainsRune("とっのをがは，、", FirstRune(rest))
	}

	next := strings.TrimLeftFunc(rest, unicode.IsSpace)
	if len(next) == len(rest) { // no space follows
		isUnspaced := IsChineseOrJapanese(FirstRune(next)) && IsChineseOrJapanese(LastRune(text[:at]))
		return end, isSingle && isUnspaced
	}
	next = strings.TrimLeft(next[:min(len(next), 40)], `"'([“‘„«»¿¡`)
	nextWord := next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))]
	isLowerCase := unicode.IsLower(FirstRune(next)) && strings.ToLower(nextWord) == nextWord
	if isLowerCase || strings.ContainsRune(".,;:)", FirstRune(next)) {
		return end, false
	}
	if stop != '.' || !isSingle {
		return end, true
	}
	return end, !isAbbreviation(text[start:at], nextWord, next)
}

// skipFootnotes passes over marks such as [12], which belong to what they follow.
func skipFootnotes(text string) string {
	for strings.HasPrefix(text, "[") {
		rest := strings.TrimLeft(text[1:], asciiDigits)
		if !strings.HasPrefix(rest, "]") {
			break
		}
		text = rest[1:]
	}
	return text
}

func appendSentence(sentences []string, text string) []string {
	text = strings.TrimSpace(text)
	for len(text) > maxSentenceBytes {
		at := cutPoint(text)
		sentences = append(sentences, strings.TrimSpace(text[:at]))
		text = strings.TrimSpace(text[at:])
	}
	if text == "" {
		return sentences
	}
	return append(sentences, text)
}

// cutPoint picks the strongest pause that leaves a piece of a quotable size.
func cutPoint(text string) int {
	const (
		least = maxSentenceBytes / 8
		most  = maxSentenceBytes / 2
	)
	for _, pause := range []string{". ", "; ", "；", "؛ ", ": ", ", ", "，", "، ", "、", "\n", " "} {
		if i := strings.LastIndex(text[least:most], pause); i >= 0 {
			return least + i + len(pause)
		}
	}
	at := most
	for at > most-utf8.UTFMax && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
