// Package change compares the facts of two documents. Values, names, negations
// and obligations count; order, typography, wording and clocks do not. In doubt
// it reports a change, since a miss costs more than a false alarm.
//
// It is pure: the same input gives the same output, with no I/O and no clock.
package change

import "strings"

// Kind says what became of a fact.
type Kind string

// The kinds of change.
const (
	New     Kind = "new"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is one fact that came, went or took another value.
type Change struct {
	Kind Kind `json:"kind"`
	// Text is the fact as it now stands, or as it stood if it was removed.
	Text string `json:"text"`
	// Field says in words what Old and New are values of.
	Field string `json:"field,omitempty"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	// URL is for the caller to set.
	URL string `json:"url,omitempty"`
	// OldQuote and NewQuote stand verbatim in the Text of their documents.
	OldQuote string `json:"old_quote,omitempty"`
	NewQuote string `json:"new_quote,omitempty"`
	// Key names the thing apart from its value. It is the same whichever way a
	// value moves, and for a fact's coming and its going.
	Key string `json:"-"`
}

// Label is the kind as a word that starts a line.
func (k Kind) Label() string { return strings.ToUpper(string(k[:1])) + string(k[1:]) }

// Brief says what changed in one line, without its kind.
func (c Change) Brief() string {
	if c.Kind == Changed {
		return c.Field + ": " + c.Old + " → " + c.New
	}
	return c.Text
}
