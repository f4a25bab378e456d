package change

import (
	"strings"

	"krawl/internal/text/lang"
)

// timePolicy says what to make of a time with seconds that no word of its line explains.
type timePolicy bool

const (
	dropBareTimes timePolicy = false // it is a clock
	keepBareTimes timePolicy = true  // it is a deadline or the like
)

// tokenize returns the tokens of a text without its noise, and what kind of noise it has, if any.
func (p *parser) tokenize(text string, times timePolicy) ([]token, Reason) {
	tokens := p.joinValuesAndPhrases(text, p.words(text))
	if p.keepsNoise {
		return p.store(tokens), ""
	}
	line := noisyLine{tokens: tokens, isSentence: strings.HasSuffix(text, "."), times: times}
	tokens, reason := line.withoutNoise()
	return p.store(tokens), reason
}

// words returns a token for each word and symbol. The result is valid until the next call.
func (p *parser) words(text string) []token {
	tokens := p.scratch[:0]
	for word := range lang.Tokens(text, lang.Literals) {
		t := newToken(p.lexemeOf(word.Text), word)
		startsSentence := len(tokens) == 0 || t.mark == ':' || t.mark == '.' || t.mark == '"'
		if t.isCapitalisedWord() && !startsSentence {
			t.class = name
		}
		isCapitalA := t.Capital && t.Word == "a"
		if isCapitalA && t.mark == 0 && at(tokens, len(tokens)-1).Capital { // as in "Series A"
			t.class = name
			t.stemHash = mix(t.stemHash, 'A')
		}
		tokens = append(tokens, t)
		if t.Negated { // "don't" is "do" and "not", which share its place in the text
			word.Mark = 0
			tokens = append(tokens, newToken(p.lexemeOf("not"), word))
		}
	}
	p.scratch = tokens
	return tokens
}

func newToken(x *lexeme, word lang.Token) token {
	return token{
		lexeme:   x,
		stemHash: x.defaultStemHash,
		start:    int32(word.Start),
		end:      int32(word.End()),
		class:    x.defaultClass,
		mark:     word.Mark,
	}
}

// joinValuesAndPhrases makes one token of each date, amount and set phrase, in place.
func (p *parser) joinValuesAndPhrases(text string, tokens []token) []token {
	normals := p.normals[:0]
	for _, t := range tokens {
		normals = append(normals, lang.NormalToken{Normal: &t.Normal, Start: int(t.start), End: int(t.end), Mark: t.mark})
	}
	p.normals = normals

	joined := tokens[:0]
	for i := 0; i < len(tokens); {
		t := tokens[i]
		length := 1
		switch {
		case t.CanStartValue():
			length = t.joinValue(lang.MatchValue(normals[i:]))
		case t.hasCue(phraseCue):
			length = p.joinPhrase(&t, tokens[i:])
		case t.hasCue(calendarCue) && lang.IsWeekday(t.Word):
			t.class = value
		}
		t.end = tokens[i+length-1].end
		if t.isValue() && strings.HasPrefix(text[t.end:], "+") { // "30+" is not 30
			t.end++
			t.stemHash = mix(t.stemHash, '+')
		}
		joined = append(joined, t)
		i += length
	}
	return joined
}

// joinValue turns t into the value that starts at it, if any, and returns how many tokens that takes.
func (t *token) joinValue(match lang.Match) (length int) {
	isUnchanged := match.Length == 1 && match.Role == 0 && match.Canonical == t.Word
	if match.Length == 0 || isUnchanged {
		return 1
	}
	h := hash(match.Canonical)
	normal := lang.Normal{Word: match.Canonical, Role: match.Role, Number: match.Role != lang.MonthRole}
	t.lexeme = &lexeme{Normal: normal, wordHash: h, defaultStemHash: h}
	t.stemHash = h
	t.class = value
	return match.Length
}

// joinPhrase turns t into the phrase that tokens start with, if any, and returns how many tokens that takes.
func (p *parser) joinPhrase(t *token, tokens []token) (length int) {
	found, length := matchPhrase(tokens)
	if length == 0 {
		return 1
	}
	t.lexeme = p.lexemeOf(found.means)
	t.stemHash = t.defaultStemHash
	t.class = found.class
	return length
}

// maxSlabTokens bounds the growth of a slab.
const maxSlabTokens = 8192

// store copies tokens into the slab.
func (p *parser) store(tokens []token) []token {
	if len(tokens) > cap(p.slab)-len(p.slab) {
		p.slab = make([]token, 0, max(len(tokens), min(2*cap(p.slab), maxSlabTokens)))
	}
	start := len(p.slab)
	p.slab = append(p.slab, tokens...)
	return p.slab[start:len(p.slab):len(p.slab)]
}
