package change

import (
	"encoding/json"
	"slices"

	"krawl/internal/platform/secret"
)

// Reason says why a difference is no change.
type Reason string

// The reasons.
const (
	Clock      Reason = "clock"
	Counter    Reason = "counter"
	Advert     Reason = "advert"
	Navigation Reason = "navigation"
	Identifier Reason = "identifier"
	Wording    Reason = "wording"
	Unstable   Reason = "unstable"
	Irrelevant Reason = "irrelevant"
	Ignored    Reason = "ignored"
	Condition  Reason = "condition"
)

// MaxSetAside is how many differences that were set aside are listed. The rest are only counted.
const MaxSetAside = 200

// SetAside is a difference that is no change. A line that came has no Old, and one that went has no New.
type SetAside struct {
	Reason Reason     `json:"reason" enum:"clock,counter,advert,navigation,identifier,wording,unstable,irrelevant,ignored,condition"`
	Old    string     `json:"old" nullable:"true"`
	New    string     `json:"new" nullable:"true"`
	URL    secret.URL `json:"url" nullable:"true"`
}

// MarshalJSON writes what is unset as null.
func (s SetAside) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Reason Reason  `json:"reason"`
		Old    *string `json:"old"`
		New    *string `json:"new"`
		URL    *string `json:"url"`
	}{s.Reason, orNull(s.Old), orNull(s.New), orNull(s.URL.String())})
}

// Result is all that differs between two documents. It shares no memory with them.
type Result struct {
	// Changes has the changed values, then the new facts, then the removed ones, each in the order of its document.
	Changes []Change
	// Omitted is how many more changes there were than fit in Options.MaxBytes.
	Omitted       int
	SetAside      []SetAside
	SetAsideCount int
}

// SetAsideWhere sets aside the changes that pass a test.
func (r *Result) SetAsideWhere(reason Reason, test func(Change) bool) {
	r.Changes = slices.DeleteFunc(r.Changes, func(c Change) bool {
		if !test(c) {
			return false
		}
		r.setAside(reason, c)
		return true
	})
}

func (r *Result) setAside(reason Reason, c Change) {
	r.SetAsideCount++
	if len(r.SetAside) == MaxSetAside {
		return
	}
	entry := SetAside{Reason: reason, Old: excerpt(c.OldQuote, c.Old), New: excerpt(c.NewQuote, c.New)}
	if c.isCell || c.OldQuote == c.NewQuote { // a line reads the same if only its link differs
		entry.Old = excerpt(withLabel(c.Field, c.Old), "")
		entry.New = excerpt(withLabel(c.Field, c.New), "")
	}
	if !slices.Contains(r.SetAside, entry) {
		r.SetAside = append(r.SetAside, entry)
	} else {
		r.SetAsideCount--
	}
}

// IsAlways reports whether the user's list says that a change is to be told in any case.
func (o *Options) IsAlways(c Change) bool {
	if c.isCell && o.Always.Matches(withLabel(c.Field, c.Old), withLabel(c.Field, c.New)) { // as set_aside has it
		return true
	}
	return o.Always.Matches(c.OldQuote, c.NewQuote, c.Subject, c.Old, c.New)
}

// reasonFor returns why a difference is to be set aside, or "" if it is to be told.
func (o *Options) reasonFor(c Change) Reason {
	lines := c.cellLines
	if lines == nil {
		lines = []string{c.OldQuote, c.NewQuote}
	}
	switch {
	case o.IsAlways(c):
		return ""
	case o.Ignore.Matches(lines...), o.Ignore.Covers(c.OldQuote, c.NewQuote):
		return Ignored
	case c.reason != "" && !o.Exact:
		return c.reason
	case o.Matters != nil && !o.Matters(c):
		return Irrelevant
	}
	return ""
}

// add sorts some differences into the result. One that a page has in several places is told once.
func (c *comparison) add(differences []Change) {
	type identity struct{ kind, field, text, old, new string }
	seen := map[identity]bool{}
	for _, d := range differences {
		id := identity{string(d.Kind), d.Field, d.Text, d.Old, d.New}
		if seen[id] {
			continue
		}
		seen[id] = true
		if d.Subject == "" {
			d.Subject = c.title
		}
		if reason := c.options.reasonFor(d); reason != "" {
			c.result.setAside(reason, d)
		} else {
			c.result.Changes = append(c.result.Changes, d.Detached())
		}
	}
	if c.options.MaxBytes > 0 {
		kept := Limit(c.result.Changes, c.options.MaxBytes)
		c.result.Omitted += len(c.result.Changes) - len(kept)
		c.result.Changes = kept
	}
}
