package change

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/platform/secret"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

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
	// Text is the fact as it now reads, or as it read if it was removed.
	Text    string `json:"text"`
	Subject string `json:"subject" nullable:"true" doc:"What it is about, in words."`
	// Field says what Old and New are values of. Where words changed, they are whole sentences.
	Field string `json:"field" nullable:"true"`
	Old   string `json:"old" nullable:"true"`
	New   string `json:"new" nullable:"true"`
	// OldNumber and NewNumber are set where Old and New are amounts of one Unit.
	OldNumber *float64 `json:"old_number"`
	NewNumber *float64 `json:"new_number"`
	Unit      string   `json:"unit" nullable:"true" doc:"A currency's code, %, or a unit such as gb or day."`
	// URL is for the caller to set.
	URL secret.URL `json:"url" nullable:"true"`
	// OldQuote and NewQuote occur verbatim in the Text of their documents.
	OldQuote string `json:"old_quote" nullable:"true"`
	NewQuote string `json:"new_quote" nullable:"true"`
	// Site is for the caller to set, if a summary must say which of several the change is on. It is not stored.
	Site string `json:"-"`

	reason Reason // to set it aside, if there is one
	weight weight
	// cellLines are what the user's lists are matched with in place of a row, which names all its columns.
	cellLines      []string
	brief          string // what a summary quotes in place of a long Text, such as an entry's title
	headings       []string
	isOutsideText  bool
	isCell         bool
	isMetadata     bool
	introducesNext bool // it is only the heading or title of the changes that follow it
	needsField     bool // its Text says little without its Field
}

// weight orders changes, from the weightiest.
type weight uint8

const (
	priceWeight weight = iota
	stateWeight        // such as "sold out", or a button
	valueWeight
	proseWeight
	minorWeight // a headline, a bare count, a link, or what a page hides
)

// IsPriceOrState reports whether a change is of an amount of money, a state such as "sold out", or a control.
func (c Change) IsPriceOrState() bool { return c.weight <= stateWeight }

// IsPrice reports whether a change is of an amount of money.
func (c Change) IsPrice() bool { return c.weight == priceWeight }

// IsOutsideText reports whether a change is in a margin, a control, a link's target, or what a page does not show.
func (c Change) IsOutsideText() bool { return c.isOutsideText || c.OldQuote == c.NewQuote }

// NeedsSubject reports whether a new or removed fact says little alone, as a price or an item of a list does.
func (c Change) NeedsSubject() bool { return c.needsField }

// MayTick reports whether a change is of a bare number or a time, which may move with every second.
func (c Change) MayTick() bool {
	return c.Kind == Changed && c.New != "" && strings.Trim(c.New, "0123456789:., ") == ""
}

// Context is the headings above a change, and its subject, joined by " > ".
func (c Change) Context() string {
	return strings.Join(append(slices.Clip(c.headings), c.Subject), " > ")
}

// NewFact returns the change of a fact that a new source has.
func NewFact(subject, text string) Change {
	return Change{Kind: New, Text: text, Subject: subject, NewQuote: text, weight: proseWeight}.Detached()
}

// PageGone returns the change of a page that is no longer there.
func PageGone(page *document.Document) Change {
	return Change{Kind: Removed, Text: "The whole page", Subject: page.Title, OldQuote: firstLine(page)}.Detached()
}

// PageNew returns the change of a page that its site did not have.
func PageNew(page *document.Document) Change {
	return Change{Kind: New, Text: "New page: " + page.Title, NewQuote: firstLine(page)}.Detached()
}

func firstLine(page *document.Document) string {
	isContent := func(block document.Block) bool { return block.Region == document.Content }
	return page.Blocks[max(0, slices.IndexFunc(page.Blocks, isContent))].Text
}

// OnlyNew returns a changed value as a new fact.
func (c Change) OnlyNew() Change { return NewFact(c.Subject, c.NewQuote) }

// OnlyOld returns a changed value as a removed fact.
func (c Change) OnlyOld() Change {
	return Change{Kind: Removed, Text: c.OldQuote, Subject: c.Subject, OldQuote: c.OldQuote, weight: proseWeight}
}

// setValues sets the numbers of a change between two values, if they are amounts.
func (c *Change) setValues(older, newer lang.Value) {
	isAmount := func(v lang.Value) bool { return v.Kind != lang.NoValue && v.Kind != lang.DateValue }
	unitOf := func(v lang.Value) string {
		if v.Kind == lang.PercentValue {
			return "%"
		}
		return v.Unit
	}
	if older.Kind == lang.MoneyValue || newer.Kind == lang.MoneyValue {
		c.weight = priceWeight
	}
	if isAmount(older) && isAmount(newer) && unitOf(older) != unitOf(newer) {
		return
	}
	if isAmount(older) {
		c.OldNumber = &older.Number
	}
	if isAmount(newer) {
		c.NewNumber = &newer.Number
	}
	c.Unit = cmp.Or(unitOf(newer), unitOf(older))
}

// echoKey is the same for changes to one new value.
func (c Change) echoKey() string {
	if c.NewNumber != nil {
		return fmt.Sprint(*c.NewNumber)
	}
	return strings.ToLower(c.New)
}

// MarshalJSON writes what is unset as null.
func (c Change) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Kind      Kind     `json:"kind"`
		Text      string   `json:"text"`
		Subject   *string  `json:"subject"`
		Field     *string  `json:"field"`
		Old       *string  `json:"old"`
		New       *string  `json:"new"`
		OldNumber *float64 `json:"old_number"`
		NewNumber *float64 `json:"new_number"`
		Unit      *string  `json:"unit"`
		URL       *string  `json:"url"`
		OldQuote  *string  `json:"old_quote"`
		NewQuote  *string  `json:"new_quote"`
	}{
		c.Kind, c.Text, orNull(c.Subject), orNull(c.Field), orNull(c.Old), orNull(c.New), c.OldNumber, c.NewNumber,
		orNull(c.Unit), orNull(c.URL.String()), orNull(c.OldQuote), orNull(c.NewQuote),
	})
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// Label is the kind as a word that starts a line.
func (k Kind) Label() string { return strings.ToUpper(string(k[:1])) + string(k[1:]) }

// Brief says what changed in one line, without its kind.
func (c Change) Brief() string {
	if c.Kind == Changed {
		return withLabel(cmp.Or(c.Subject, c.Field), c.Old+" → "+c.New)
	}
	return c.Text
}

// withLabel writes text after its label, which may be a question or empty.
func withLabel(label, text string) string {
	if label == "" || strings.HasSuffix(label, "?") {
		return strings.TrimSpace(label + " " + text)
	}
	return strings.TrimSuffix(label, ":") + ": " + text
}
