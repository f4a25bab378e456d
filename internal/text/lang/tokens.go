package lang

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/platform/textutil"
)

// Style says how much [Tokens] keeps together. Every style keeps accents with
// their letters, and a number such as 1,200.50 or 1.2.3 whole.
type Style uint8

const (
	// Words yields words only, for searching. A run of an unspaced script is one token.
	Words Style = iota
	// Compounds yields words as a search service wants them: node.js, GPT-4, AT&T,
	// C++ and C# are one each, and a change of script does not end a word.
	Compounds
	// Literals yields what a reader takes for one thing: also 10:30, isn't, C++, AA+, m²,
	// web and mail addresses, and symbols that have a meaning, such as $, % and ✓. Each
	// character of an unspaced script is a token. Footnote marks are skipped.
	Literals
	// Atoms yields everything but spaces, in the smallest parts: 5km is 5 and km, and each
	// punctuation mark, line break and character of an unspaced script is a token.
	// Only -5, C++ and C# stay whole.
	Atoms
)

// TokenKind says what a token is made of.
type TokenKind uint8

// The kinds of token.
const (
	skipped       TokenKind = iota
	WordToken               // letters or digits
	UnspacedToken           // characters of a script that has no spaces between words
	SymbolToken
)

// Token is a substring of a text.
type Token struct {
	Text  string
	Start int // in bytes
	Kind  TokenKind
	// Mark is the last punctuation mark that was skipped since the previous token, as
	// its nearest ASCII character. It is 0 if there was none.
	Mark byte
}

// End is the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Tokens yields the tokens of a text, in order.
func Tokens(text string, style Style) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		var mark byte
		for start := 0; start < len(text); {
			if text[start] == ' ' {
				start++
				continue
			}
			kind, end := style.scan(text, start)
			if kind != skipped {
				if !yield(Token{Text: text[start:end], Start: start, Kind: kind, Mark: mark}) {
					return
				}
				mark = 0
			} else if m := markOf(text[start:end]); m != 0 {
				mark = m
			}
			start = end
		}
	}
}

// scan returns the kind and the end of what starts at text[start].
func (s Style) scan(text string, start int) (kind TokenKind, end int) {
	if textutil.IsASCIIAlphanumeric(text[start]) {
		return WordToken, s.wordEnd(text, start)
	}
	r, size := utf8.DecodeRuneInString(text[start:])
	end = start + size
	switch {
	case s.isUnspaced(r):
		return UnspacedToken, s.unspacedEnd(text, end)
	case s.isWordRune(r):
		return WordToken, s.wordEnd(text, start)
	case s == Literals && r == '[':
		return skipped, max(end, footnoteEnd(text, start))
	case s == Literals && isMeaningfulSymbol(text, start, r):
		return SymbolToken, end
	case s == Atoms && r == '-' && StartsWithDigit(text[end:]):
		return WordToken, s.wordEnd(text, end)
	case s == Atoms && (r == '\n' || !unicode.IsSpace(r)):
		return SymbolToken, end
	}
	return skipped, end
}

func (s Style) isWordRune(r rune) bool {
	if s == Literals || s == Compounds {
		return unicode.IsLetter(r) || unicode.IsNumber(r)
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// isUnspaced reports whether the style sets r apart from ordinary words.
func (s Style) isUnspaced(r rune) bool {
	switch s {
	case Compounds:
		return false
	case Literals:
		return IsUnspaced(r)
	default:
		return IsReadByCharacter(r) && s.isWordRune(r)
	}
}

// unspacedEnd returns the end of an unspaced token whose first character ends at from.
func (s Style) unspacedEnd(text string, from int) int {
	if s == Literals {
		return from
	}
	for i, r := range text[from:] {
		continues := isAccent(r) || s == Words && s.isUnspaced(r)
		if !continues {
			return from + i
		}
	}
	return len(text)
}

// wordEnd returns the end of the word that starts at text[start].
func (s Style) wordEnd(text string, start int) int {
	for i := start; i < len(text); {
		b := text[i]
		startsNewAtom := s == Atoms && isDigit(b) != isDigit(text[start]) && !isNumberSeparator(text, i)
		if b == ' ' || startsNewAtom {
			return s.suffixEnd(text, start, i)
		}
		if textutil.IsASCIIAlphanumeric(b) {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		isLetter := s.isWordRune(r) && !s.isUnspaced(r)
		if !isLetter && !isAccent(r) && !s.joins(text, i, r) {
			return s.suffixEnd(text, start, i)
		}
		i += size
	}
	return len(text)
}

// isNumberSeparator reports whether text[i] is a point or a comma between two digits.
func isNumberSeparator(text string, i int) bool {
	return (text[i] == '.' || text[i] == ',') && isBetweenDigits(text, i)
}

func isBetweenDigits(text string, i int) bool {
	return i > 0 && isDigit(text[i-1]) && StartsWithDigit(text[i+1:])
}

// joins reports whether the punctuation mark r at text[i] is inside a word.
func (s Style) joins(text string, i int, r rune) bool {
	if isNumberSeparator(text, i) {
		return true
	}
	switch {
	case s == Literals && r == ':':
		return isBetweenDigits(text, i)
	case s == Literals && (r == '\'' || r == '’'):
		next := FirstRune(text[i+utf8.RuneLen(r):])
		return 'a' <= next && next <= 'z'
	case s == Compounds && strings.ContainsRune("-.'’_&", r):
		return s.isWordRune(FirstRune(text[i+utf8.RuneLen(r):]))
	}
	return false
}

// suffixEnd extends the word text[start:end] over the symbols that complete it.
func (s Style) suffixEnd(text string, start, end int) int {
	word, rest := text[start:end], text[end:]
	if s == Words || rest[0] == ' ' || s == Atoms && StartsWithDigit(word) {
		return end
	}
	switch {
	case strings.HasPrefix(rest, "++"):
		return end + 2
	case s != Literals && rest[0] == '#', s == Literals && isGrade(word, rest):
		return end + 1
	case s == Literals && isAddressStart(word, rest):
		address := rest[1:]
		if n := strings.IndexAny(address, " \t\n\"<>"); n >= 0 {
			address = address[:n]
		}
		return end + 1 + len(strings.TrimRight(address, ".,;:!?)]'”’"))
	}
	return end
}

// isGrade reports whether word and the first character of rest are a grade, such as AA+ or B-.
func isGrade(word, rest string) bool {
	signed := rest[0] == '+' || rest[0] == '-'
	ends := len(rest) == 1 || strings.IndexByte(" .,;)", rest[1]) >= 0
	return signed && ends && strings.Trim(word, "ABCDF") == ""
}

// isAddressStart reports whether word, followed by rest, starts a web or mail address.
func isAddressStart(word, rest string) bool {
	if len(rest) < 2 {
		return false
	}
	isMail := rest[0] == '@' && Literals.isWordRune(rune(rest[1]))
	return isMail || strings.HasPrefix(rest, "://") || word == "www" && rest[0] == '.'
}

// footnoteEnd returns the end of a mark such as [12] that follows punctuation, or else start.
func footnoteEnd(text string, start int) int {
	followsPunctuation := start > 0 && strings.IndexByte(`.,;]"`, text[start-1]) >= 0
	rest := strings.TrimLeft(text[start+1:], asciiDigits)
	if followsPunctuation && strings.HasPrefix(rest, "]") {
		return len(text) - len(rest) + 1
	}
	return start
}

// isMeaningfulSymbol reports whether r, at text[i], says something although it is no letter.
func isMeaningfulSymbol(text string, i int, r rune) bool {
	switch r {
	case '$', '%', '&', '％', '≤', '≥':
		return true
	case '®', '™', '°', utf8.RuneError:
		return false
	case '-', '−', '<', '>': // only as the sign or the bound of a number
		rest := strings.TrimLeft(text[i+utf8.RuneLen(r):], "$€£=")
		if r == '<' || r == '>' {
			rest = strings.TrimPrefix(rest, " ")
		}
		startsWord := i == 0 || text[i-1] == ' ' || text[i-1] == '('
		return startsWord && StartsWithDigit(rest)
	}
	return r >= utf8.RuneSelf && (IsCurrencySign(r) || unicode.Is(unicode.So, r))
}

// markOf returns the ASCII form of one punctuation mark, or 0 for any other text.
func markOf(text string) byte {
	if len(text) == 1 && ' ' < text[0] && text[0] < utf8.RuneSelf {
		return text[0]
	}
	switch text {
	case "–", "—", "‑", "‐":
		return '-'
	case "“", "”", "«", "„":
		return '"'
	case "，", "、":
		return ','
	case "：":
		return ':'
	case "·", "•":
		return '|'
	}
	return 0
}
