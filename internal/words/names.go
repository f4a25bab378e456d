package words

import (
	"strings"
	"unicode/utf8"
)

// connectors may stand inside a name: "Bank of England", "Ludwig van Beethoven".
var connectors = set("of the de del della da di du la le van von der al")

// Names returns the runs of capitalised words in a sentence, as substrings of
// it. A lone word that opens the sentence is among them unless it is a stop word.
func Names(sentence string, lang Language) []string {
	var names []string
	start, end, last := -1, 0, token{}
	flush := func() {
		if start >= 0 {
			names = append(names, sentence[start:end])
		}
		start = -1
	}
	for tok := range tokens(sentence) {
		gap := sentence[last.end():tok.start]
		initial := len(last.text) == 1 && strings.TrimSpace(gap) == "."
		if !initial && gap != " " && gap != "-" && gap != "'" && gap != "’" {
			flush()
		}
		last = tok
		switch {
		case capitalised(tok.text) && (start >= 0 || lang.term(tok.text) != ""):
			if start < 0 {
				start = tok.start
			}
			end = tok.end()
		case !connectors[tok.text]:
			flush()
		}
	}
	flush()
	return names
}

var backReferences = foldedSet(`it its he his she her they their this these that those er sie es dies diese dieser dieses il elle ils
	elles él ella он она оно они его ее их это этот эта эти هو هي وهو وهي هذا هذه 它 他 她 这 该 其 此 そ こ`)

// RefersBack reports whether a sentence opens with a pronoun, and so leans on the one before.
func RefersBack(sentence string) bool {
	for tok := range tokens(sentence) {
		word := tok.text
		if tok.unspaced {
			_, size := utf8.DecodeRuneInString(word)
			word = word[:size]
		}
		return backReferences[fold(word)]
	}
	return false
}
