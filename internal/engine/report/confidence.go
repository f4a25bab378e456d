package report

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
)

// Confidence says whether a report's first claim answers its question. The zero value means
// that this was not judged, and is null in JSON and in the database.
type Confidence string

// The levels of confidence.
const (
	High Confidence = "high" // the first claim answers the question
	Low  Confidence = "low"  // the claims are only the closest passages
)

// lowNotice tells a reader what Low means.
const lowNotice = "Confidence is low: these are only the closest passages, and they may not answer the question."

// Choices lists the levels, for the API's schema.
func (Confidence) Choices() []string { return []string{string(High), string(Low)} }

// MarshalJSON implements json.Marshaler.
func (c Confidence) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(c))
}

// Value implements driver.Valuer.
func (c Confidence) Value() (driver.Value, error) {
	return sql.NullString{String: string(c), Valid: c != ""}.Value()
}

// Scan implements sql.Scanner.
func (c *Confidence) Scan(value any) error {
	var text sql.NullString
	err := text.Scan(value)
	*c = Confidence(text.String)
	return err
}
