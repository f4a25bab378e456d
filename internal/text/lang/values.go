package lang

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// ValueKind says what sort of thing a [Value] is.
type ValueKind uint8

// The kinds of value.
const (
	NoValue       ValueKind = iota
	NumberValue             // 1,200 or "twelve"
	MoneyValue              // $40M or 20,50 €
	PercentValue            // 15%, whose Number is 15
	QuantityValue           // 10 GB or 3 days
	DateValue               // 5 March 2026 or 2026-03-05
)

// Value is a number, an amount or a date, apart from its spelling. Two values
// are the same if they are ==. It shares no memory with the text it was read from.
type Value struct {
	Kind   ValueKind
	Date   Date    // of a DateValue
	Number float64 // of the other kinds
	// Unit is the ISO 4217 code of a MoneyValue, where a bare $ is USD, or its sign if
	// that does not identify one, as ¥ does not. Of a QuantityValue it is the unit in
	// lower case, such as "gb" or "day". Units are not converted.
	Unit string
}

// ValueSpan is a value and the bytes of a text that spell it.
type ValueSpan struct {
	Value
	Start, End int
}

// Values yields the values in a text, in order. Times of day, versions and dates
// that could be read in two ways are not values. Names of months must be English.
func Values(text string, language Language) iter.Seq[ValueSpan] {
	return func(yield func(ValueSpan) bool) {
		tokens := valueTokens(text, language)
		for len(tokens) > 0 {
			value, length := readValue(tokens, language)
			span := ValueSpan{Value: value, Start: tokens[0].Start, End: tokens[length-1].End}
			if value.Kind != NoValue && !yield(span) {
				return
			}
			tokens = tokens[length:]
		}
	}
}

// ParseValue returns the only value in a text. If it has none or several, the result's Kind is NoValue.
func ParseValue(text string, language Language) Value { return ValueAt(text, 0, len(text), language) }

// ValueAt is [ParseValue] for the values that overlap text[start:end]. The text
// around may complete them, as with a currency after the number.
func ValueAt(text string, start, end int, language Language) Value {
	// The commonest texts, such as "20" and "$20", are not worth the cost of tokens.
	digits := strings.TrimLeft(text, "$€£")
	sign := text[:len(text)-len(digits)]
	if IsDigits(digits) && utf8.RuneCountInString(sign) <= 1 && start < end {
		return amount{digits: digits, currency: sign}.value()
	}
	var found Value
	for span := range Values(text, language) {
		if span.End <= start || span.Start >= end {
			continue
		}
		if found.Kind != NoValue {
			return Value{}
		}
		found = span.Value
	}
	return found
}

// CanBeInValue reports whether [Values] could take a word as part of a value.
func (n *Normal) CanBeInValue(language Language) bool {
	if n.CanStartValue() || n.Role != 0 || n.Word == "per" {
		return true
	}
	return dollarPrefixes[n.Word] != "" || IsCurrency(n.Word) || IsNumberWord(n.Word, language)
}

// readValue reads the value that tokens start with, if any. It always takes at least one token.
func readValue(tokens []NormalToken, language Language) (value Value, length int) {
	if !tokens[0].CanStartValue() {
		return Value{}, 1
	}
	if d, length := readDate(tokens); length > 0 {
		return d.value(language), length
	}
	if d, ok := readDottedDate(tokens[0].Word); ok {
		return d.value(language), 1
	}
	a, length := readAmount(tokens)
	if length == 0 {
		return Value{}, 1
	}
	// In "$20 CAD" the code says which dollar it is.
	code := tokenAt(tokens, length)
	isDollarCode := code.Word == "cad" || code.Word == "aud" || code.Word == "usd"
	if a.currency == "$" && code.Mark == 0 && isDollarCode {
		a.currency = code.Word
		length++
	}
	return a.value(), length
}
