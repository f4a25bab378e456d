package change

import (
	"slices"

	"krawl/internal/text/lang"
)

// class says how much a change to a token matters, from least to most.
type class uint8

const (
	filler    class = iota // a stop word, such as "the"
	ordinary               // any other word
	name                   // capitalised, though it does not start a sentence
	qualifier              // a negation, an obligation or a bound: alone it reverses a sentence
	state                  // such as "sold out" or a tick
	value                  // a number with its unit, a date, a version or an address
)

// lexeme is what is known of a word apart from its context. Tokens that are written alike share one.
type lexeme struct {
	lang.Normal
	wordHash        uint64 // of Word
	defaultStemHash uint64
	defaultClass    class
	cues            cue
	isNegation      bool
	isSymbol        bool // such as an emoji
	mayStartAge     bool // it is one of the ageWords
}

// token is a word, or several that are one value or one set phrase.
type token struct {
	*lexeme
	stemHash   uint64 // shared by the forms of a word, and by the spellings of a value
	start, end int32  // in its fact's text
	class      class
	mark       byte // the last punctuation before it, or 0
}

// noToken is what lies beyond either end of a sentence.
var noToken = token{lexeme: &lexeme{}}

// at returns tokens[i], or noToken if i is out of range.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return noToken
	}
	return tokens[i]
}

func (t token) exists() bool { return t.lexeme != noToken.lexeme }

// identity is the same for the spellings of a value or a state, and for a word in any case.
func (t token) identity() uint64 {
	if t.isValueOrState() || t.isName() && t.Word == "a" {
		return t.stemHash
	}
	return t.wordHash
}

func (t token) isSameAs(other token) bool { return t.identity() == other.identity() }

// touches reports whether nothing but next's mark is between two tokens.
func (t token) touches(next token) bool {
	return next.start == t.end || next.mark != 0 && next.start == t.end+1
}

// is reports whether the token is one of the words.
func (t token) is(words ...string) bool { return slices.Contains(words, t.Word) }

func (t token) hasCue(cues cue) bool { return t.cues&cues != 0 }

// hasRole reports whether the token is anything but a plain word or a plain number:
// whether it is or has a unit, a currency or a month, or gives any cue.
func (t token) hasRole() bool { return t.Role != 0 || t.cues != 0 }

func (t token) hasSameRole(other token) bool { return t.Role == other.Role && t.cues == other.cues }

func (t token) isFiller() bool { return t.class == filler }

// isContent reports whether the token is anything but a filler.
func (t token) isContent() bool { return t.class != filler }

func (t token) isName() bool { return t.class == name }

func (t token) isQualifier() bool { return t.class == qualifier }

func (t token) isState() bool { return t.class == state }

func (t token) isValue() bool { return t.class == value }

func (t token) isValueOrState() bool { return t.class >= state }

// isSignificant matches a name, a qualifier, a state or a value, none of which rewording changes.
func (t token) isSignificant() bool { return t.class > ordinary }

// isDecisive matches a qualifier, a state or a value.
func (t token) isDecisive() bool { return t.class > name }

// isCapitalisedWord matches a word that may be a name, since it starts its sentence.
func (t token) isCapitalisedWord() bool { return t.class == ordinary && t.Capital }

// isPlainNumber matches a number with no unit or currency.
func (t token) isPlainNumber() bool { return t.Number && !t.hasRole() }

func (t token) isYear() bool { return t.Number && lang.IsYear(t.Word) }

// hasCurrency matches a price, or a currency alone.
func (t token) hasCurrency() bool { return t.Role.Has(lang.CurrencyRole) }

func (t token) isPrice() bool { return t.isValue() && t.hasCurrency() }

// hasPeriod matches "3 days", or "days" alone.
func (t token) hasPeriod() bool { return t.Role.Has(lang.PeriodRole) }

// isCalendar matches a date, a month, a weekday or a time zone.
func (t token) isCalendar() bool { return t.Role.Has(lang.MonthRole) || t.hasCue(calendarCue) }

// hasWord reports whether any of the tokens is one of the words.
func hasWord(tokens []token, words ...string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.is(words...) })
}

// hasWordIn reports whether any of the tokens is in the set.
func hasWordIn(tokens []token, set map[string]bool) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return set[t.Word] })
}

// hasCue reports whether any of the tokens gives one of the cues.
func hasCue(tokens []token, cues cue) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.hasCue(cues) })
}

// every reports whether all the tokens pass a test.
func every(tokens []token, test func(token) bool) bool {
	return !slices.ContainsFunc(tokens, func(t token) bool { return !test(t) })
}

// isNumberInName reports whether tokens[i] is a number that is part of a name, as in "Pier 7".
func isNumberInName(tokens []token, i int) bool {
	t := tokens[i]
	previous := at(tokens, i-1)
	followsName := t.mark == 0 && previous.Capital && previous.isContent()
	return t.isPlainNumber() && followsName && i+1 < len(tokens)
}

// isVariable reports whether tokens[i] is a value or a state that can change
// while its fact is still about the same thing.
func isVariable(tokens []token, i int) bool {
	return tokens[i].isValueOrState() && !isNumberInName(tokens, i)
}

// span is a run of tokens, by their indexes. It excludes end.
type span struct{ start, end int }

// single is the span of one token.
func single(i int) span { return span{i, i + 1} }

func (s span) length() int { return s.end - s.start }

func (s span) isEmpty() bool { return s.start >= s.end }

func (s span) of(tokens []token) []token { return tokens[s.start:s.end] }
