package report

// Outline arranges a report. It refers to claims by their index and to sources by their
// number, so it adds little to what is stored. Its JSON is a stored format.
type Outline struct {
	// IsFollowUp says that the question was read with the subject of an earlier one.
	IsFollowUp bool   `json:"follow_up,omitempty"`
	Title      string `json:"title"`
	// Changes opens the report of a lookout's run, and is nil for a task.
	Changes *Changes `json:"changes,omitempty"`
	// Answer is nil if nothing answers the question, which only a lookout's run reports.
	Answer *Entry `json:"answer,omitempty"`
	// Findings are the further claims. Neighbours with the same context share a heading.
	Findings []Entry `json:"findings,omitempty"`
	// Disagreements are groups of claims that contradict each other.
	Disagreements [][]Entry `json:"disagreements,omitempty"`

	// legacy replaces all of the above in a report that was stored without an outline.
	legacy []legacyPiece
}

// Entry shows one claim.
type Entry struct {
	Claim int `json:"claim"`
	// Sources are the numbers that it cites.
	Sources []int `json:"sources"`
	// Parts divide the claim's text, in order. With none, it is one paragraph.
	Parts []Part `json:"parts,omitempty"`
	// IsPartialCode says that the claim is a piece of code that is too long to quote whole.
	IsPartialCode bool `json:"partial_code,omitempty"`
}

// Part is a range of bytes in a claim's text. Only white space lies between parts.
// Neighbours of one kind on one line, such as the sentences of a paragraph, are shown as one.
type Part struct {
	Kind  PartKind `json:"kind"`
	Start int      `json:"start"`
	End   int      `json:"end"`
}

// PartKind says how a part is shown.
type PartKind string

// The kinds of part.
const (
	Prose PartKind = "prose"
	Item  PartKind = "item" // of a list, or a row of a table
	Code  PartKind = "code"
)

// Changes say what a lookout's run found changed.
type Changes struct {
	Summary string `json:"summary"`
	// Entries show the first of the result's changes, in the same order, and More counts the rest.
	Entries []ChangeEntry `json:"entries,omitempty"`
	More    int           `json:"more,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
	// AnswerConfidence is that of the answer, which the report's own no longer gives once changes come first.
	AnswerConfidence Confidence `json:"answer_confidence,omitempty"`
}

// ChangeEntry shows one change.
type ChangeEntry struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	// Sources are the numbers that it cites: the page as it was, then as it is.
	Sources []int `json:"sources,omitempty"`
}
