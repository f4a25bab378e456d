package change

import "strings"

// phrase is a run of words that is read as one token.
type phrase struct {
	means string // the word that it is compared as
	class class
}

// maxPhraseWords is the length of the longest phrase.
const maxPhraseWords = 3

var phrases = map[string]phrase{
	"in stock":             {"available", state},
	"out of stock":         {"sold out", state},
	"sold out":             {"sold out", state},
	"coming soon":          {"coming soon", state},
	"low stock":            {"low stock", state},
	"auf lager":            {"verfügbar", state},
	"major outage":         {"major outage", state},
	"partial outage":       {"partial outage", state},
	"under maintenance":    {"maintenance", state},
	"degraded performance": {"degraded", state},
	"contact sales":        {"on request", state},
	"on request":           {"on request", state},
	"pre order":            {"preorder", state},
	"en stock":             {"disponible", state},
	"free of charge":       {"free", state},
	"at least":             {">", qualifier},
	"more than":            {">", qualifier},
	"at most":              {"<", qualifier},
	"less than":            {"<", qualifier},
	"fewer than":           {"<", qualifier},
	"no longer":            {"not", qualifier},
	"have to":              {"must", qualifier},
	"has to":               {"must", qualifier},
	"required to":          {"must", qualifier},
	"able to":              {"can", qualifier},
	"per cent":             {"%", ordinary},
	"prior to":             {"before", ordinary},
	"united states":        {"us", name},
	"united kingdom":       {"uk", name},
	"european union":       {"eu", name},
	"not only":             {"also", filler},
	"whether or not":       {"whether", filler},
}

var phrasesByHash = func() map[uint64]phrase {
	all := map[uint64]phrase{}
	for text, p := range phrases {
		var h uint64
		for word := range strings.FieldsSeq(text) {
			h = mix(h, hash(word))
		}
		all[h] = p
	}
	return all
}()

// matchPhrase returns the longest phrase that tokens start with, and its length, or 0.
func matchPhrase(tokens []token) (found phrase, length int) {
	h := mix(0, tokens[0].wordHash)
	for i := 1; i < min(len(tokens), maxPhraseWords); i++ {
		if mark := tokens[i].mark; mark != 0 && mark != '-' {
			break
		}
		h = mix(h, tokens[i].wordHash)
		if p, ok := phrasesByHash[h]; ok {
			found = p
			length = i + 1
		}
	}
	return found, length
}
