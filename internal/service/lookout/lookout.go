package lookout

import (
	"bytes"
	"fmt"
	"slices"

	"krawl/internal/platform/fields"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/delivery"
)

// Lookout is a lookout as its client sees it. Its Spec has the defaults filled in.
type Lookout struct {
	ID string `json:"id"`
	Spec

	CreatedAt    timeutil.Time `json:"created_at"`
	LastRun      timeutil.Time `json:"last_run" doc:"When its latest run was started."`
	LastResultID *string       `json:"last_result_id"`
	LastError    *string       `json:"last_error" doc:"The error of its latest run that ended; null if that completed."`
	NextRun      timeutil.Time `json:"next_run" doc:"Null while it is paused."`
	FeedURL      string        `json:"feed_url" doc:"The path of its Atom feed, with a token that stands in for a key."`
	RunningID    *string       `json:"running_id" doc:"The run under way."`

	LastChangeAt timeutil.Time `json:"last_change_at"`
	LastChange   *string       `json:"last_change" doc:"The summary of its latest run with changes."`
	Health       string        `json:"health" enum:"ok,warning,failing" doc:"failing if its latest run failed; warning if it has warnings."`
	Warnings     []string      `json:"warnings" doc:"What it cannot check or tell, in sentences."`

	// SeenAt is the time of the last change that its owner has seen in the dashboard.
	SeenAt timeutil.Time `json:"-"`
}

// Saved is a lookout that was just made or edited, and where its events go.
type Saved struct {
	Lookout
	delivery.Binding
}

var (
	specFieldNames = fields.Names(fields.Of[Spec]())
	lookoutFields  = fields.Of[Lookout]()
	savedFields    = fields.Of[Saved]()
)

// MarshalJSON writes every field of the Spec, set or not.
func (l Lookout) MarshalJSON() ([]byte, error) { return marshalResource(&l, lookoutFields) }

// MarshalJSON is needed because the embedded Lookout's would leave out the Binding.
func (s Saved) MarshalJSON() ([]byte, error) { return marshalResource(&s, savedFields) }

// marshalResource writes a struct that embeds a Spec. A request leaves out the fields that are not set, but
// a resource has them all, as null or as an empty list.
func marshalResource(resource any, all []fields.Field) ([]byte, error) {
	var members [][]byte
	for _, field := range all {
		value := field.Get(resource)
		if field.Optional && !field.IsSet(resource) {
			if !slices.Contains(specFieldNames, field.Name) {
				continue
			}
			value = unsetValue(field)
		}
		encoded, err := store.JSON(value)
		if err != nil {
			return nil, fmt.Errorf("encoding a lookout's %s: %w", field.Name, err)
		}
		members = append(members, fmt.Appendf(nil, "%q:%s", field.Name, encoded))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

func unsetValue(field fields.Field) any {
	if field.IsList() {
		return []string{}
	}
	return nil
}

// MayBeNull reports whether one of Spec's fields can be null in a Lookout's JSON: it is optional, is no list,
// and has no default.
func MayBeNull(field fields.Field) bool {
	defaults := Spec{}.withDefaults()
	return field.Optional && !field.IsList() && !field.IsSet(&defaults)
}

func feedURL(id, token string) string { return "/lookouts/" + id + "/feed?token=" + token }
