package lang

import (
	"regexp"
	"unicode/utf8"
)

var backReferences = foldedSet(`it its he his she her they their this these that those er sie es dies diese dieser
	dieses il elle ils elles él ella он она оно они его ее их это этот эта эти هو هي وهو وهي هذا هذه 它 他 她 这 该 其 此 そ こ`)

// RefersBack reports whether a sentence opens with a pronoun, and so depends on the one before.
func RefersBack(sentence string) bool {
	for token := range Tokens(sentence, Words) {
		word := token.Text
		if token.Kind == UnspacedToken {
			_, size := utf8.DecodeRuneInString(word)
			word = word[:size]
		}
		return backReferences[fold(word)]
	}
	return false
}

// HasPronoun reports whether a sentence has a pronoun anywhere, which may stand for something in the one before.
func HasPronoun(sentence string) bool {
	for token := range Tokens(sentence, Words) {
		if backReferences[fold(token.Text)] {
			return true
		}
	}
	return false
}

var dependent = regexp.MustCompile(`^\(?(?:That is,|For (?:instance|example)\b|In other words|Otherwise|Instead,|` +
	`However,|But |If (?:not|so),|In (?:that|this) case|Such an? |(?:\S+ ){1,3}such an? |` +
	`Das heißt|Zum Beispiel|Andernfalls|Sonst |Иначе)`)

// NeedsPrevious reports whether a sentence misleads without the one before.
func NeedsPrevious(sentence string) bool {
	return RefersBack(sentence) || dependent.MatchString(sentence)
}
