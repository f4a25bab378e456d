package lang

import (
	"strconv"
	"strings"
	"unicode"
)

// Normal is a token of the [Literals] style with its spelling made uniform.
type Normal struct {
	Word    string // in lower case: "12" for "Twelve", "1200" for "1,200", "january" for "Jan", "do" for "don't"
	Role    Role
	Capital bool // it was written with a capital
	Negated bool // it was written with "n't"
	Address bool // it is a web address
	Figure  bool // it has a digit, or is a mail address or a grade such as AA+
	Number  bool // it is a figure that starts with a digit
}

// Normalize returns the uniform spelling of a token of the [Literals] style.
func Normalize(written string) Normal {
	n := Normal{Word: foldTypography(written), Capital: isCapitalised(written)}
	if IsDigits(n.Word) { // numbers seldom repeat, so a caller's cache does not help with them
		n.Figure = true
		n.Number = true
		return n
	}
	if strings.Contains(n.Word, "'") || n.Word == "cannot" {
		n.Word, n.Negated = expandContraction(n.Word)
	}
	if same, ok := spellings[n.Word]; ok {
		n.Word = same
	}
	n.Role = roles[n.Word]
	isGrade := n.Capital && strings.ContainsAny(n.Word, "+-")
	switch {
	case strings.Contains(n.Word, "://") || strings.HasPrefix(n.Word, "www."):
		n.Address = true
	case strings.ContainsFunc(n.Word, unicode.IsNumber) || strings.Contains(n.Word, "@") || isGrade:
		n.Word = plainFigure(n.Word)
		n.Figure = true
		n.Number = StartsWithDigit(n.Word)
	case IsCurrencySign(FirstRune(written)):
		n.Role |= CurrencyRole
	}
	return n
}

// spellings are other ways to write a number, a month or a unit. They leave out
// the words that are often something else: "one", "first", "second" and "mar".
var spellings = func() map[string]string {
	all := map[string]string{"percent": "%"}
	for word, value := range cardinals {
		if value >= 2 {
			all[word] = strconv.FormatInt(value, 10)
		}
	}
	for word, value := range ordinals {
		if 3 <= value && value <= 10 {
			all[word] = strconv.FormatInt(value, 10)
		}
	}
	for word, month := range months {
		if word != "mar" {
			all[word] = strings.ToLower(month.String())
		}
	}
	return all
}()

// expandContraction returns the main word of "isn't" or "she's".
func expandContraction(word string) (base string, negated bool) {
	switch word {
	case "cannot", "can't":
		return "can", true
	case "n't":
		return "not", false
	case "won't":
		return "will", true
	}
	if base, ok := strings.CutSuffix(word, "n't"); ok && base != "" {
		return base, true
	}
	for _, ending := range []string{"'s", "'re", "'ve", "'ll", "'d", "'m"} {
		word = strings.TrimSuffix(word, ending)
	}
	return word, false
}

// plainFigure drops the commas between thousands, an ordinal's ending and a version's v.
func plainFigure(word string) string {
	if version, ok := strings.CutPrefix(word, "v"); ok && StartsWithDigit(version) {
		return version
	}
	for _, ending := range []string{"st", "nd", "rd", "th"} {
		if digits, ok := strings.CutSuffix(word, ending); ok && IsDigits(digits) {
			return digits
		}
	}
	_, groups, grouped := strings.Cut(word, ",")
	if !grouped {
		return word
	}
	for group := range strings.SplitSeq(groups, ",") {
		if LeadingDigits(group) != 3 {
			return word
		}
	}
	return strings.ReplaceAll(word, ",", "")
}

// NormalToken is a [Normal] at its place in a text.
type NormalToken struct {
	*Normal
	Start, End int
	Mark       byte // as in Token
}

// touches reports whether nothing but next's mark is between two tokens.
func (t NormalToken) touches(next NormalToken) bool {
	return next.Start == t.End || next.Mark != 0 && next.Start == t.End+1
}

var noToken = NormalToken{Normal: &Normal{}}

// tokenAt returns an empty token beyond either end.
func tokenAt(tokens []NormalToken, i int) NormalToken {
	if i < 0 || i >= len(tokens) {
		return noToken
	}
	return tokens[i]
}

// Match is a date or an amount at the start of some tokens.
type Match struct {
	Length int // in tokens; 0 if there is none
	// Canonical is the same for spellings of one value: "$40M" and "40 million dollars", "5 March" and "March 5th".
	Canonical string
	Role      Role // MonthRole for a date, CurrencyRole for money, or else that of its unit
}

// CanStartValue reports whether [MatchValue] could match at this word.
func (n *Normal) CanStartValue() bool {
	return n.Number || n.Role.Has(MonthRole|CurrencyRole) || n.Word == "-"
}

// MatchValue finds the date or the amount that tokens start with. It is for
// comparing spellings, and is much faster than [Values], which gives numbers.
func MatchValue(tokens []NormalToken) Match {
	if d, length := readDate(tokens); length > 0 {
		return Match{Length: length, Canonical: d.canonical(), Role: MonthRole}
	}
	if a, length := readAmount(tokens); length > 0 {
		return Match{Length: length, Canonical: a.canonical(), Role: a.role}
	}
	return Match{}
}
