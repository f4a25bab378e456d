package words

import (
	"regexp"
	"strings"
	"unicode"
)

// answerKind is the kind of answer that a question's wording calls for.
type answerKind uint8

const (
	anything answerKind = iota
	aNumber             // an amount or a date
	aDefinition
)

var (
	asksNumber = regexp.MustCompile(`(?:^|\PL)(?:how (?:many|much|long|old|tall|high|far|big|large|often)|(?:what|which) (?:year|date|percentage)|` +
		`wann|wie (?:viele?|lange?|alt|hoch)|welche[ms] jahr|combien|cuánt[oa]s?|cuándo|quant[oiea]s?|hoeveel|wanneer|` +
		`сколько|каком году|متى|كم|أي (?:عام|سنة))(?:\PL|$)|^(?:when|quand|quando|когда) |多少|几|哪一?年|什么时候|何时|いつ|いくら|いくつ|ど[のれ]くらい|何[年人個]`)
	asksDefinition = regexp.MustCompile(`^(?:(?:what|who) (?:is|are|was)|define|was (?:ist|sind)) (?:(?:an?|the|eine?) )?((?:[\pL\pN-]+ ?){1,3})\??$`)
	spelledNumber  = regexp.MustCompile(`[二两三四五六七八九十百千万亿]`)
)

// Ask is what a question's wording says of its answer.
type Ask struct {
	kind    answerKind
	subject string // of a definition
}

// AskOf looks at the wording of a question.
func AskOf(question string) Ask {
	question = strings.ToLower(strings.TrimSpace(question))
	if asksNumber.MatchString(question) {
		return Ask{kind: aNumber}
	}
	if found := asksDefinition.FindStringSubmatch(question); found != nil {
		return Ask{aDefinition, strings.TrimSpace(found[1])}
	}
	return Ask{}
}

// MetBy reports whether a sentence has the form of the answer that is called for.
func (a Ask) MetBy(sentence string) bool {
	switch a.kind {
	case aNumber:
		for tok := range tokens(sentence) {
			if strings.ContainsFunc(tok.text, unicode.IsDigit) || numerals[tok.text] != "" || tok.unspaced && spelledNumber.MatchString(tok.text) {
				return true
			}
		}
	case aDefinition:
		before, after, found := strings.Cut(strings.ToLower(sentence), a.subject)
		verb, _, _ := strings.Cut(strings.TrimSpace(after), " ")
		return found && strings.Count(before, " ") <= 1 && copulas[verb]
	}
	return false
}

var copulas = set("is are was means refers consists ist sind")
