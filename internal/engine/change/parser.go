package change

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/text/lang"
)

// parser turns text into tokens and facts. It caches the words of one
// comparison, and is not safe for concurrent use.
type parser struct {
	language   lang.Language
	ranked     bool // lines start with "#1", "#2" and so on
	keepsNoise bool
	asked      []string // the terms of the user's query

	lexemes       map[string]*lexeme // by the word as written
	headingHashes map[string]uint64

	// These buffers save allocations for each sentence.
	scratch []token
	normals []lang.NormalToken
	slab    []token // holds the tokens of many facts
}

func newParser(language lang.Language) *parser {
	return &parser{language: language, lexemes: map[string]*lexeme{}, headingHashes: map[string]uint64{}}
}

// lexemeOf returns what is known of a word as it is written.
func (p *parser) lexemeOf(written string) *lexeme {
	x := p.lexemes[written]
	if x == nil {
		x = p.newLexeme(written)
		p.lexemes[written] = x
	}
	return x
}

func (p *parser) newLexeme(written string) *lexeme {
	x := &lexeme{Normal: lang.Normalize(written)}
	first, _ := utf8.DecodeRuneInString(written)
	switch {
	case x.Address:
		x.Word = canonicalAddress(written)
	case strings.ContainsRune(ticks, first):
		x.Word = "✓"
	case strings.ContainsRune(crosses, first):
		x.Word = "✗"
	case spellings[x.Word] != "":
		x.Word = spellings[x.Word]
	}
	x.cues = cues[x.Word]
	if lang.IsWeekday(x.Word) {
		x.cues |= calendarCue
	}
	if x.cues&counterCue != 0 && p.isAsked(x.Word) {
		x.cues &^= counterCue
	}
	x.mayStartAge = ageWords[x.Word]
	stem := p.classify(x, written, first)
	x.wordHash = hash(x.Word)
	x.defaultStemHash = hash(stem)
	return x
}

// classify sets a lexeme's class, and returns its stem.
func (p *parser) classify(x *lexeme, written string, first rune) (stem string) {
	x.defaultClass = ordinary
	x.isNegation = lang.IsCommonNegation(x.Word) || !x.Capital && lang.NegationOf(x.Word, p.language) != lang.NoNegation
	listed, isListed := classes[x.Word]
	switch {
	case x.Address || x.Figure:
		x.defaultClass = value
	case lang.IsCurrencySign(first):
	case strings.ContainsRune(ticks+crosses+lights, first):
		x.defaultClass = state
	case unicode.Is(unicode.So, first): // an ornament in a sentence, though it may be the whole of a cell
		x.defaultClass = filler
		x.isSymbol = true
	case x.isNegation:
		x.defaultClass = qualifier
	case isListed:
		x.defaultClass = listed
		return cmp.Or(equivalents[x.Word], x.Word)
	case !lang.IsUnspaced(first):
		terms := lang.Terms(x.Word, p.language)
		if len(terms) == 1 {
			return terms[0]
		}
		if len(terms) == 0 && unicode.IsLetter(first) && written != "US" && written != "WHO" {
			x.defaultClass = filler
		}
	}
	return x.Word
}

func (p *parser) isAsked(word string) bool {
	terms := lang.Terms(word, p.language)
	return len(terms) == 1 && slices.Contains(p.asked, terms[0])
}
