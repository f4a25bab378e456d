package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"
)

// hasValuesOf reports whether each value of a claim stands in a text, in any spelling, and each
// other word with a digit as it is. The context may give a number that is part of a name.
func hasValuesOf(text, context, claim string) bool {
	known := wordsOf(text, lang.English)
	for span := range lang.Values(claim, lang.English) {
		isInName := labelOf(claim, span) != "" && Mentions(context, labelOf(claim, span))
		if !isInName && !hasValue(known, valueWord(span, claim)) {
			return false
		}
	}
	figures := figuresOf(context + ";\n" + text)
	for _, figure := range figuresOf(withoutValues(claim)) {
		if !slices.Contains(figures, figure) {
			return false
		}
	}
	return true
}

func hasValue(known []word, wanted word) bool {
	if slices.ContainsFunc(known, func(w word) bool { return w.gives(wanted) }) {
		return true
	}
	if wanted.Kind == lang.DateValue && wanted.Date.Year != 0 { // a text seldom repeats the year
		year := word{Value: lang.Value{Kind: lang.NumberValue, Number: float64(wanted.Date.Year)}}
		day := wanted.Date
		day.Year = 0
		isThatDay := func(w word) bool { return w.Date.Year == 0 && givesDate(w.Date, day) }
		return slices.ContainsFunc(known, isThatDay) && hasValue(known, year)
	}
	return slices.Contains(known, wanted.withoutUnit())
}

// withoutUnit returns a quantity as it is read where a word parts it from its unit, as in "30 calendar days".
func (w word) withoutUnit() word {
	if w.Kind != lang.QuantityValue {
		return w
	}
	return word{Value: lang.Value{Kind: lang.NumberValue, Number: w.Number}}
}

// labelOf returns the name that a plain number is part of, such as "Pier 7", or "".
func labelOf(text string, span lang.ValueSpan) string {
	before, isSpaced := strings.CutSuffix(text[:span.Start], " ")
	if span.Kind != lang.NumberValue || !isSpaced {
		return ""
	}
	previous := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	if !isName(previous) {
		return ""
	}
	return previous + " " + text[span.Start:span.End]
}

// respell writes a claim's values as a text does, since the model does not know that 1149 is 1,149.
func respell(claim, text string) string {
	spellings := map[lang.Value]string{}
	for span := range lang.Values(text, lang.English) {
		spellings[span.Value] = text[span.Start:span.End]
	}
	return replaceValues(claim, func(span lang.ValueSpan) string {
		written := claim[span.Start:span.End]
		if strings.Contains(text, written) {
			return written
		}
		return cmp.Or(spellings[span.Value], written)
	})
}

func withoutValues(text string) string {
	return replaceValues(text, func(lang.ValueSpan) string { return " " })
}

func replaceValues(text string, replace func(lang.ValueSpan) string) string {
	var result strings.Builder
	end := 0
	for span := range lang.Values(text, lang.English) {
		result.WriteString(text[end:span.Start] + replace(span))
		end = span.End
	}
	return result.String() + text[end:]
}

// figuresOf returns the words that have a digit, such as 10:30 and A380.
func figuresOf(text string) []string {
	var figures []string
	for token := range lang.Tokens(text, lang.Literals) {
		if strings.ContainsFunc(token.Text, unicode.IsDigit) {
			figures = append(figures, lang.Normalize(token.Text).Word)
		}
	}
	return figures
}

// hasNamesOf reports whether each name in a claim stands in a text, in any case or inflection.
func hasNamesOf(text, claim string) bool {
	known := lang.Terms(text, lang.English)
	for _, name := range namesOf(claim) {
		if !slices.Contains(known, name) {
			return false
		}
	}
	return true
}

// namesOf returns the terms of the words that have a capital, other than those in values.
func namesOf(text string) []string {
	var names []string
	for token := range lang.Tokens(withoutValues(text), lang.Words) {
		if isName(token.Text) {
			names = append(names, lang.Terms(token.Text, lang.English)...)
		}
	}
	return names
}

// isName reports whether a word has a capital and is not known to be an ordinary one. So the
// word that opens a sentence usually counts, since nothing else tells "Siemens" from "Employees".
func isName(word string) bool {
	lower := strings.ToLower(word)
	isQualifier := qualifiers[lower] != 0 || standIns[lower] != 0
	isOrdinary := isQualifier || bounds[lower] != exactly || lower == "yes"
	isCapitalised := word != lower
	return isCapitalised && !isOrdinary && len(lang.Terms(word, lang.English)) > 0
}

// codePattern matches the names in code that have no capital: `text in backticks`, --flags and snake_case.
var codePattern = regexp.MustCompile("`[^`]+`|--\\w[\\w-]*|\\w+_\\w+")

// hasCodeOf reports whether the code in a claim stands in a text as it is.
func hasCodeOf(text, claim string) bool {
	text = textutil.Flat(text)
	for _, code := range codePattern.FindAllString(claim, -1) {
		if !strings.Contains(text, strings.Trim(code, "`")) {
			return false
		}
	}
	return true
}
