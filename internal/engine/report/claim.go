package report

import (
	"encoding/json"
	"slices"
)

// Claim is one statement of a report. It has at least one citation.
type Claim struct {
	Text string `json:"text"`
	// Context is nil in a result of the first releases. See [NewContext].
	Context   []string   `json:"context" nullable:"true" doc:"Its document's title and the headings above it, or null."`
	Citations []Citation `json:"citations"`
}

// NewContext returns the context of a claim that stands under these headings, outermost first.
// It leaves out blanks, and a heading that repeats the title or the heading before it.
func NewContext(title string, headings ...string) []string {
	context := append([]string{title}, headings...)
	return slices.Compact(slices.DeleteFunc(context, func(name string) bool { return name == "" }))
}

// Citation ties a claim to words that stand verbatim in a source's text.
type Citation struct {
	Source int    `json:"source" doc:"The source's n."`
	Quote  string `json:"quote"`
	// Start and End are both zero in a result of the first releases, and are then null in JSON.
	Start int `json:"start" nullable:"true" doc:"The quote's byte offset in the source's stored text, or null."`
	End   int `json:"end" nullable:"true" doc:"The offset of the byte after the quote, or null."`
}

// HasOffsets reports whether Start and End say where the quote is.
func (c Citation) HasOffsets() bool { return c.End > 0 }

// MarshalJSON implements json.Marshaler.
func (c Citation) MarshalJSON() ([]byte, error) {
	// fields is Citation without this method. The struct's own fields replace those of the same JSON name.
	type fields Citation
	wire := struct {
		fields
		Start *int `json:"start"`
		End   *int `json:"end"`
	}{fields: fields(c)}
	if c.HasOffsets() {
		wire.Start = &c.Start
		wire.End = &c.End
	}
	return json.Marshal(wire)
}
