package change

import (
	"regexp"
	"slices"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// Known is a set of facts, indexed by their words.
type Known struct {
	entailment Entailment
	language   lang.Language
	facts      []*fact
	index      stemIndex
}

// knownFactsPerStem bounds how many facts are tried for each word of a sentence.
const knownFactsPerStem = 200

// NewKnown indexes facts, each a sentence. With no entailment, a repeat must keep a fact's words.
func NewKnown(facts []string, entailment Entailment) *Known {
	k := &Known{entailment: entailment, language: lang.Detect(strings.Join(facts[:min(len(facts), 20)], " "))}
	p := newParser(k.language)
	for _, text := range facts {
		k.facts = append(k.facts, p.fact(text, document.Paragraph))
	}
	k.index = newStemIndex(k.facts)
	return k
}

// Has reports whether a sentence only repeats a known fact, or a part of one,
// perhaps in other words. Another number, name or polarity is no repeat.
func (k *Known) Has(sentence string) bool {
	p := newParser(k.language)
	if k.has(p.fact(sentence, document.Paragraph)) {
		return true
	}
	core := p.withoutAsides(sentence)
	return core != sentence && k.has(p.fact(core, document.Paragraph))
}

func (k *Known) has(f *fact) bool {
	candidates := k.index.search(nil, f, 0, knownFactsPerStem)
	return slices.ContainsFunc(candidates, func(i int32) bool { return f.restates(k.facts[i], k.entailment) })
}

var (
	attribution = regexp.MustCompile(`^(?i:according to|as reported by) [^,]{1,60}, |` +
		`, (?:according to [^,]{1,60}|(?:\pL+ ){1,4}(?:said|says|reported|reports))\.?$|` +
		`^(?:\pL+ ){1,4}(?:said|says|reported|reports) that `)
	// apposition captures the subject, the description and the next word of "Acme, the anvil maker, raised".
	apposition   = regexp.MustCompile(`^((?:\p{Lu}[^ ,]* ){0,3}\p{Lu}[^ ,]*), ((?:an?|the) [^,]{1,60}), (\pL+)`)
	conjunctions = lang.Set(`and but or so yet while though although because`)
)

// withoutAsides cuts who said a sentence, and a description of its subject, unless they hold a value.
func (p *parser) withoutAsides(text string) string {
	matters := func(aside string) bool {
		return slices.ContainsFunc(p.words(aside), token.isDecisive)
	}
	text = attribution.ReplaceAllStringFunc(text, func(aside string) string {
		if matters(aside) {
			return aside
		}
		return ""
	})
	match := apposition.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	subject := match[1]
	description := match[2]
	nextWord := match[3]
	// In "In Bergen, the plant closed, and…" the commas hold a clause.
	if matters(description) || conjunctions[nextWord] {
		return text
	}
	return subject + " " + nextWord + text[len(match[0]):]
}

// restates reports whether f says nothing that known does not.
// The model is asked only if most of its words are known's.
func (f *fact) restates(known *fact, entailment Entailment) bool {
	if known.contentHash == f.contentHash {
		return true
	}
	if !slices.Equal(known.qualifiers(), f.qualifiers()) || len(findSwaps(known, f)) > 0 {
		return false
	}
	var matched, unmatched int
	for _, t := range f.tokens {
		switch {
		case t.isFiller():
		case known.hasStem(t.stemHash):
			matched++
		case t.isSignificant():
			return false
		default:
			unmatched++
		}
	}
	if matched < 2 || unmatched == 0 {
		return matched >= 2
	}
	return entailment != nil && unmatched <= matched && entailment(known.text, f.text) >= minEntailment
}

// qualifiers returns the stems of a fact's qualifiers, sorted.
func (f *fact) qualifiers() (stems []uint64) {
	for _, t := range f.tokens {
		if t.isQualifier() {
			stems = append(stems, t.stemHash)
		}
	}
	slices.Sort(stems)
	return stems
}
