package verify

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// action is two names with one verb between them, as in "Acme bought Globex".
type action struct{ agent, object string }

// swapsRoles reports whether a claim has one name act on another, where a text has it the
// other way round. The model cannot tell the two apart.
func swapsRoles(text, claim string) bool {
	known := actionsOf(text)
	for _, claimed := range actionsOf(claim) {
		reversed := action{agent: claimed.object, object: claimed.agent}
		if slices.ContainsFunc(known, reversed.matches) && !slices.ContainsFunc(known, claimed.matches) {
			return true
		}
	}
	return false
}

// matches allows a name to be shortened.
func (a action) matches(other action) bool {
	isSame := func(x, y string) bool { return strings.Contains(x, y) || strings.Contains(y, x) }
	return isSame(a.agent, other.agent) && isSame(a.object, other.object)
}

func actionsOf(text string) []action {
	var actions []action
	previous := ""
	for _, name := range lang.Names(text, lang.English) {
		var between string
		between, text, _ = strings.Cut(text, name)
		isOneVerb := len(lang.Terms(between, lang.English)) == 1 && !strings.ContainsAny(between, ",.:;()")
		switch {
		case previous == "" || !isOneVerb:
		case slices.Contains(strings.Fields(between), "by"):
			actions = append(actions, action{agent: name, object: previous})
		default:
			actions = append(actions, action{agent: previous, object: name})
		}
		previous = name
	}
	return actions
}
