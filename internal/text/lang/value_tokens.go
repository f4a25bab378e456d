package lang

import "strings"

// valueTokens prepares a text for readValue: each number becomes one token in plain
// digits, and each currency one token with CurrencyRole. MatchValue does without
// this step, which is slow, and which depends on the language.
func valueTokens(text string, language Language) []NormalToken {
	tokens := make([]NormalToken, 0, 2) // most texts are a number and its unit
	for token := range Tokens(text, Literals) {
		normal := Normalize(token.Text)
		tokens = append(tokens, NormalToken{Normal: &normal, Start: token.Start, End: token.End(), Mark: token.Mark})
	}
	notation := NotationOf(text, language)
	joined := tokens[:0]
	for rest := tokens; len(rest) > 0; {
		length := joinNumber(text, rest, notation)
		if length == 0 {
			length = joinUnit(text, rest)
		}
		token := rest[0]
		token.End = rest[length-1].End
		joined = append(joined, token)
		rest = rest[length:]
	}
	return joined
}

// joinUnit rewrites the first token if a currency or "per cent" starts there. It returns how many tokens that takes.
func joinUnit(text string, tokens []NormalToken) (length int) {
	first := tokens[0]
	next := tokenAt(tokens, 1)
	isPrefix := next.Word == "$" && next.Start == first.End && first.Capital && len(first.Word) <= 3
	switch {
	case first.Word == "per" && next.Word == "cent":
		*first.Normal = Normal{Word: "%", Role: UnitRole}
		return 2
	case isPrefix, first.Word == "us" && CurrencySign(next.Word) == "$":
		word := strings.ToLower(dollarPrefixes[first.Word])
		if word == "" {
			word = first.Word + "$"
		}
		*first.Normal = Normal{Word: word, Role: CurrencyRole}
		return 2
	}
	// A name such as "euro" is a currency only after its number: "Euro 2024" is no price.
	c, known := currencies[first.Word]
	written := text[first.Start:first.End]
	isName := written != c.code && written != c.sign
	precedesNumber := next.Number && next.Mark == 0
	if known && (!isName || !precedesNumber) {
		first.Role |= CurrencyRole
	}
	return 1
}

// joinNumber rewrites the first token if a number starts there. It returns how many tokens that takes, or 0.
func joinNumber(text string, tokens []NormalToken, notation Notation) (length int) {
	first := tokens[0]
	written := foldTypography(text[first.Start:first.End])
	switch {
	case StartsWithDigit(written):
		return joinDigits(text, tokens, written, notation)
	case first.Number && strings.HasPrefix(written, "v"): // a version
		*first.Normal = Normal{Word: written, Figure: true}
		return 1
	case startsSpelledNumber(written, tokenAt(tokens, 1), notation.Language):
		words := numberWords(text, tokens[1:], notation.Language)
		return 1 + addNumberWords(first.Normal, written, words, notation.Language)
	}
	return 0
}

// joinDigits is joinNumber for a number that starts with digits.
func joinDigits(text string, tokens []NormalToken, written string, notation Notation) (length int) {
	first := tokens[0]
	written, length = joinThousands(text, tokens, written)
	digits, letters := cutLetters(written)
	// Only a writer who groups by points puts the euro sign after 1.299.
	if tokenAt(tokens, length).Word == "€" && !strings.Contains(digits, ",") {
		notation.DecimalComma = true
	}
	plain, ok := notation.decimal(withLeadingMark(text, first.Start, digits))
	if !ok {
		return 1
	}
	first.Word = plainFigure(plain + letters)
	words := numberWords(text, tokens[length:], notation.Language)
	if letters != "" || len(words) == 0 {
		return length
	}
	return length + addNumberWords(first.Normal, plain, words, notation.Language)
}

// addNumberWords sets n to the number that starts with head, which is a word or plain
// digits, and goes on with some of the words. It returns how many of them it took.
func addNumberWords(n *Normal, head string, words []string, language Language) (taken int) {
	value, length := Notation{Language: language}.ReadNumber(append([]string{head}, words...))
	if value == nil {
		return 0
	}
	decimals, _ := value.FloatPrec()
	*n = Normal{Word: value.FloatString(decimals), Figure: true, Number: true}
	return length - 1
}

// joinThousands joins a number in digits to the groups that follow after spaces or apostrophes, as in 1 200,50.
func joinThousands(text string, tokens []NormalToken, written string) (joined string, length int) {
	if len(written) > 3 {
		return written, 1
	}
	for length = 1; length < len(tokens) && IsDigits(written) && len(written) < maxSpacedDigits; length++ {
		next := tokens[length]
		group := text[next.Start:next.End]
		isGap := strings.Trim(text[tokens[length-1].End:next.Start], " '’\u00a0\u2009\u202f") == ""
		if !isGap || LeadingDigits(group) != 3 {
			break
		}
		written += group
	}
	return written, length
}

// withLeadingMark adds to digits the point of "$.50" or the minus of "$-5", which Tokens skips.
func withLeadingMark(text string, start int, digits string) string {
	before := text[:start]
	if rest, ok := strings.CutSuffix(before, "."); ok && (rest == "" || strings.ContainsRune(" $€£", LastRune(rest))) {
		return "0." + digits
	}
	if rest, ok := strings.CutSuffix(before, "-"); ok && IsCurrencySign(LastRune(rest)) {
		followsNumber := strings.ContainsAny(rest[max(0, len(rest)-5):], asciiDigits) // as in the range 5€-9€
		if !followsNumber {
			return "-" + digits
		}
	}
	return digits
}

// startsSpelledNumber leaves out the number words that are more often something else.
func startsSpelledNumber(word string, next NormalToken, language Language) bool {
	switch word {
	case "first", "second", "millions":
		return false
	case "one":
		return next.Role != 0 || IsCurrency(next.Word) || multipliers[next.Word] > 0
	}
	return IsNumberWord(word, language)
}

// numberWords returns the number words that tokens start with.
func numberWords(text string, tokens []NormalToken, language Language) (words []string) {
	for _, token := range tokens[:min(len(tokens), maxNumberWords)] {
		word := foldTypography(text[token.Start:token.End])
		if token.Mark != 0 && token.Mark != '-' || !IsNumberWord(word, language) {
			break
		}
		words = append(words, word)
	}
	return words
}
