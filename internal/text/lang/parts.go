package lang

import (
	"regexp"
	"strings"
)

// maxParts bounds the work of one question. One with more parts is weighed as a whole.
const maxParts = 3

// nextQuestion matches where one question gives way to another: after a question mark, or at a
// conjunction that is followed by a question word or by a verb and its pronoun. Its last group starts the next.
var nextQuestion = regexp.MustCompile(`(?i)(?:[?؟]\s+|？\s*)(?:(?:and|also|und|et|y|en|и),? )?(\pL)|` +
	`[,;]? (?:and|plus) (?:also )?((?:how|what|whats|when|where|which|who|why)\b|` +
	`(?:do|does|did|is|are|can|could|will|should|must|am) (?:i|we|you|it|they|my|our|there|that)\b)|` +
	`[,;]? und ((?:wie|was|wann|wo|wer|warum|welche[mnrs]?)\b|(?:kann|muss|darf|gibt|brauche) (?:ich|man|es)\b)|` +
	`[,;]? et ((?:comment|quand|combien|pourquoi|quel(?:le)?s?|qui|que|est-ce|faut-il|\pL+-je|peut-on) |où )|` +
	`[,;]? y ¿?((?:c[óo]mo|qué|cu[áa]ndo|d[óo]nde|quién|cu[áa]l|cu[áa]nt[oa]s?) )|` +
	`[,;]? и ((?:как|что|когда|где|кто|сколько|почему) )`)

// QuestionParts returns the questions that a text asks: itself, or two or three that it joins.
// Each has a word to search for.
func QuestionParts(text string) []string {
	var parts []string
	start := 0
	for _, match := range nextQuestion.FindAllStringSubmatchIndex(text, maxParts) {
		part := strings.TrimSpace(text[start:match[0]])
		if len(Query(part)) > 0 {
			parts = append(parts, part)
			start = lastGroupStart(match)
		}
	}
	last := strings.TrimSpace(text[start:])
	if len(parts) == 0 || len(parts) >= maxParts || len(Query(last)) == 0 {
		return []string{text}
	}
	return append(parts, last)
}

func lastGroupStart(match []int) int {
	start := 0
	for i := 2; i < len(match); i += 2 {
		start = max(start, match[i])
	}
	return start
}
