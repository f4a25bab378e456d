package change

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"krawl/internal/words"
)

// lexeme is what is known of a word as it is written.
type lexeme struct {
	word    string // folded
	form    uint64 // the hash of word
	stem    uint64
	poles   []pole
	kind    class
	role    role
	capital bool
	negated bool // it was written with "n't"
	number  bool
	english bool // a word of grammar that marks the language
}

// pole places a word on a scale of meaning. Words on one side of a scale are
// synonyms, and words on different sides exclude each other.
type pole struct{ scale, side int }

// lexicon remembers the words of one comparison.
type lexicon struct {
	lang          words.Language
	known         map[string]*lexeme
	headings      map[string]uint64
	scratch, slab []token
}

func newLexicon(lang words.Language) *lexicon {
	return &lexicon{lang: lang, known: map[string]*lexeme{}, headings: map[string]uint64{}}
}

func (l *lexicon) lookup(written string) *lexeme {
	x := l.known[written]
	if x == nil {
		x = l.study(written)
		l.known[written] = x
	}
	return x
}

func (l *lexicon) study(written string) *lexeme {
	first, _ := utf8.DecodeRuneInString(written)
	x := &lexeme{word: fold(written), kind: plain, capital: unicode.IsUpper(first)}
	if strings.Contains(x.word, "'") || x.word == "cannot" {
		x.word, x.negated = uncontract(x.word)
	}
	if same := spellings[x.word]; same != "" {
		x.word = same
	}
	x.role = roles[x.word]
	stem := x.word
	switch kind, listed := classes[x.word]; {
	case strings.Contains(x.word, "://") || strings.HasPrefix(x.word, "www."):
		x.word = plainAddress(written)
		x.kind, stem = value, x.word
	case strings.ContainsFunc(x.word, unicode.IsNumber) || strings.Contains(x.word, "@") || x.capital && strings.ContainsAny(x.word, "+-"):
		x.word = plainNumber(x.word)
		x.kind, x.number, stem = value, isDigit(x.word[0]), x.word
	case unicode.Is(unicode.Sc, first):
		x.role |= currency
	case strings.ContainsRune(ticks+crosses+lights, first):
		x.kind = state
	case unicode.Is(unicode.So, first): // an ornament in a sentence, but the whole of a cell
		x.kind = filler
	case listed && (kind != filler || l.lang == words.English && !slices.Contains(acronyms, written)):
		x.kind, x.english = kind, kind == filler && len(x.word) > 1
		if same := equivalents[x.word]; same != "" {
			stem = same
		}
		x.poles = scales()[hash(stemOf(x.word))]
	case isUnspaced(first):
	default:
		if terms := words.Terms(x.word, l.lang); len(terms) == 1 {
			stem = terms[0]
		} else if len(terms) == 0 && l.lang != words.English && unicode.IsLetter(first) {
			x.kind = filler
		}
		x.poles = scales()[hash(stem)]
	}
	x.form, x.stem = hash(x.word), hash(stem)
	return x
}

func stemOf(word string) string {
	if terms := words.Terms(word, words.English); len(terms) == 1 {
		return terms[0]
	}
	return word
}

// fold removes case, width, ligatures and the shape of an apostrophe.
func fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(word)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u00ad':
			return -1
		case r == '’':
			return '\''
		case r == '−':
			return '-'
		case strings.ContainsRune(ticks, r):
			return '✓'
		case strings.ContainsRune(crosses, r):
			return '✗'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word))
}

func uncontract(word string) (base string, negated bool) {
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

// plainNumber drops the commas between thousands, an ordinal's ending and a version's v.
func plainNumber(word string) string {
	if len(word) > 1 && word[0] == 'v' && isDigit(word[1]) {
		return word[1:]
	}
	for _, ending := range []string{"st", "nd", "rd", "th"} {
		if digits, ok := strings.CutSuffix(word, ending); ok && allDigits(digits) {
			return digits
		}
	}
	if !strings.Contains(word, ",") {
		return word
	}
	for _, group := range strings.Split(word, ",")[1:] {
		if len(group)-len(strings.TrimLeft(group, "0123456789")) != 3 {
			return word
		}
	}
	return strings.ReplaceAll(word, ",", "")
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// plainAddress drops what tracks a visit, and what does not tell one page from another.
func plainAddress(address string) string {
	address, query, _ := strings.Cut(address, "?")
	for _, prefix := range []string{"https://", "http://", "www."} {
		address = strings.TrimPrefix(address, prefix)
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		key, _, _ := strings.Cut(strings.ToLower(parameter), "=")
		return key == "" || strings.HasPrefix(key, "utm_") || strings.HasPrefix(key, "x-amz-") || slices.Contains(trackers, key)
	})
	slices.Sort(kept)
	return strings.TrimSuffix(address, "/") + "?" + strings.Join(kept, "&")
}

// scales gives the poles of each stem.
var scales = sync.OnceValue(func() map[uint64][]pole {
	poles := map[uint64][]pole{}
	for scale, entry := range strings.Split(opposites+";"+synonyms, ";") {
		for side, list := range strings.Split(entry, "|") {
			for word := range strings.FieldsSeq(list) {
				stem := hash(stemOf(word))
				poles[stem] = append(poles[stem], pole{scale, side})
			}
		}
	}
	return poles
})

// relate says whether two words mean the same, or exclude each other.
func relate(a, b token) (same, opposed bool) {
	for _, p := range a.poles {
		for _, q := range b.poles {
			if p.scale == q.scale {
				same, opposed = same || p.side == q.side, opposed || p.side != q.side
			}
		}
	}
	if len(a.word) < len(b.word) {
		a, b = b, a
	}
	if prefix, ok := strings.CutSuffix(a.word, b.word); ok && len(b.word) > 3 && slices.Contains(negativePrefixes, prefix) {
		opposed = true
	}
	return same && !opposed, opposed
}
