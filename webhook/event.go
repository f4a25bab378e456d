// Package webhook is what a Go program needs to receive Krawl's events: their
// types, and the check of their signature. It uses the standard library only.
//
// Read the request's body whole, pass those very bytes to [Verify], and then
// decode them into an [Event]. An event can arrive more than once, so
// deduplicate on its EventID.
package webhook

import (
	"bytes"
	"encoding/json"
	"time"
)

// Type says what happened. Later releases may add types; ignore unknown ones.
type Type string

// The types of event. A task emits one, Completed or Error. A lookout's run
// emits Started, any number of Progress, then Completed or Error.
const (
	Started   Type = "started"
	Progress  Type = "progress"
	Completed Type = "completed"
	Error     Type = "error"
	Ping      Type = "ping"
	// Digest has the Completed events with changes that were held for a destination's digest.
	Digest Type = "digest"
)

// Event is the body of a webhook. Which fields are set depends on its Type, and
// on whether a task or a lookout emitted it.
type Event struct {
	Type      Type      `json:"event"`
	Timestamp time.Time `json:"timestamp"` // when it happened, not when it was sent
	EventID   string    `json:"event_id"`

	TaskID     string `json:"task_id,omitempty"`
	BatchID    string `json:"batch_id,omitempty"`
	LookoutID  string `json:"lookout_id,omitempty"`
	RunID      string `json:"run_id,omitempty"`
	RunNumber  int    `json:"run_number,omitempty"`
	EndpointID string `json:"endpoint_id,omitempty"`

	ResultID string `json:"result_id,omitempty"`
	Query    string `json:"query,omitempty"`
	// Confidence is in a task's Completed event: "high" if the report's first claim answers
	// the question, and "low" if it has only the closest passages.
	Confidence string `json:"confidence,omitempty"`
	// Error is a code such as "no_evidence", and Detail a sentence for a person.
	Error  string `json:"error,omitempty"`
	Detail string `json:"detail,omitempty"`

	StepsCompleted int    `json:"steps_completed,omitempty"`
	HasChanges     bool   `json:"has_changes,omitempty"`
	Diff           *Diff  `json:"diff,omitempty"`
	ResultPreview  string `json:"result_preview,omitempty"`
	// URLs are the pages that changed, in a Completed event to one of a lookout's destinations.
	URLs []string `json:"urls,omitempty"`
	// Events are those of a Digest, oldest first.
	Events []Event `json:"events,omitempty"`

	// Metadata is the JSON object that the task or lookout was given.
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// Diff is what changed since a lookout's previous run.
type Diff struct {
	HasChanges    bool           `json:"has_changes"`
	Summary       string         `json:"summary"`
	NewFindings   []string       `json:"new_findings"`
	RemovedClaims []string       `json:"removed_claims"`
	ChangedData   []ChangedValue `json:"changed_data"`
	// UncheckedSources could not be read in this run; their facts are kept.
	UncheckedSources []string `json:"unchecked_sources"`
	// SetAside counts the differences that were no change, such as clocks. The result lists them.
	SetAside int `json:"set_aside" required:"false"`
	// Truncated says that the lists were cut to fit; the result has them whole.
	Truncated bool `json:"truncated,omitempty"`
}

// ChangedValue is one value that changed, such as a price.
type ChangedValue struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
	URL   string `json:"url,omitempty"`
}

// MarshalJSON writes the event as Krawl sends it: the time with three decimals,
// and a false or a zero wherever the event's type has that field.
func (e Event) MarshalJSON() ([]byte, error) {
	// fields is Event without this method. The struct's own fields replace those of the same JSON name.
	type fields Event
	wire := struct {
		Type      Type   `json:"event"`
		Timestamp string `json:"timestamp"`
		fields
		StepsCompleted *int  `json:"steps_completed,omitempty"`
		HasChanges     *bool `json:"has_changes,omitempty"`
	}{
		Type:      e.Type,
		Timestamp: e.Timestamp.UTC().Format("2006-01-02T15:04:05.000Z"),
		fields:    fields(e),
	}
	if e.LookoutID != "" { // a task's events have neither
		switch e.Type {
		case Progress, Error:
			wire.StepsCompleted = &e.StepsCompleted
		case Completed:
			wire.HasChanges = &e.HasChanges
		}
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(wire); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(body.Bytes(), []byte("\n")), nil
}
