package verify

import (
	"slices"

	"krawl/internal/text/lang"
)

// The model takes a sentence to follow from itself with a condition, a doubt or a bound left
// out, and is as sure of that as of any true claim. So these few words are checked by rule.

// qualifier is a kind of word that limits what a sentence asserts.
type qualifier uint8

const (
	condition qualifier = iota + 1
	possibility
	hearsay
	intention
)

// qualifiers has the words that a claim must keep, or replace with another of their kind.
var qualifiers = lang.Table(map[qualifier]string{
	condition:   "if unless provided except",
	possibility: "may might could possibly perhaps probably",
	hearsay:     "allege alleges alleged allegedly reportedly",
	intention:   "planned intends intended proposed expected should",
})

// standIns can replace a qualifier, but are too often something else to count as one.
var standIns = lang.Table(map[qualifier]string{
	condition:   "when long only apart",
	possibility: "can allowed possible likely",
	hearsay:     "accused according say says said claim claims",
	intention:   "plan plans expects",
})

// keepsQualifiers reports whether a claim has each kind of qualifier that a sentence has.
func keepsQualifiers(sentence, claim []word) bool {
	for i, w := range sentence {
		kind := qualifiers[w.text]
		if i == 0 && w.text == "when" { // later in a sentence it mostly tells the time
			kind = condition
		}
		isOfKind := func(other word) bool { return qualifiers[other.text] == kind || standIns[other.text] == kind }
		if kind != 0 && !slices.ContainsFunc(claim, isOfKind) {
			return false
		}
	}
	return true
}

// bound says how the words before a value limit it.
type bound uint8

const (
	exactly bound = iota
	atMost
	atLeast
	difference
)

var bounds = lang.Table(map[bound]string{
	atMost:     "up under below less fewer most within before until",
	atLeast:    "over above more longer least after since",
	difference: "by",
})

// boundOf returns the bound of the value words[i].
func boundOf(words []word, i int) bound {
	if i > 1 && (words[i-1].text == "than" || words[i-1].text == "to") {
		return bounds[words[i-2].text]
	}
	if i > 0 {
		return bounds[words[i-1].text]
	}
	return exactly
}

// keepsBounds reports whether each value that a claim shares with a text is somewhere bounded alike there.
func keepsBounds(text, claim []word) bool {
	for i, value := range claim {
		var found []bound
		for j, known := range text {
			if value.Kind != lang.NoValue && (known.gives(value) || known == value.withoutUnit()) {
				found = append(found, boundOf(text, j))
			}
		}
		if len(found) > 0 && !slices.Contains(found, boundOf(claim, i)) {
			return false
		}
	}
	return true
}
