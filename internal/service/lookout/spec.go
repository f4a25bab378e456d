package lookout

import (
	"cmp"
	"errors"
	"fmt"

	"krawl/internal/adapter/notify"
	"krawl/internal/engine/condition"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/schedule"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/delivery"
	"krawl/internal/service/run"
	"krawl/internal/text/pattern"
)

// Spec is what a client sets of a lookout. Its JSON is the body of a request, and is also what is stored.
type Spec struct {
	run.Request
	Options
}

// Options are the fields that a lookout has and a task does not. This is their only declaration. The API's
// request, resource and PATCH, MCP's tool, the command's flags and the dashboard's form all read these tags.
//
// Besides its line here, a new field needs a default in withDefaults if it has one, an input in the dashboard's
// lookout_form.html, and a copy in client.LookoutRequest. Tests check the last two.
type Options struct {
	Name         string          `json:"name,omitempty" doc:"What people call it: up to 200 characters."`
	Tags         []string        `json:"tags,omitempty" doc:"Up to 20 labels to find it by, of 50 characters each."`
	Schedule     string          `json:"schedule,omitempty" doc:"hourly, daily (the default), weekly, monthly, every 2 hours, weekdays at 08:30 and the like, or five cron fields."`
	Timezone     string          `json:"timezone,omitempty" doc:"An IANA name, for times of day; UTC by default."`
	Watch        string          `json:"watch,omitempty" enum:"everything,relevant,exact" doc:"everything in its urls (the default when it has urls), only what is relevant to the query, or the exact text."`
	Ignore       []string        `json:"ignore,omitempty" doc:"Phrases or /regular expressions/. A change in a line that matches is set aside."`
	Always       []string        `json:"always,omitempty" doc:"Phrases or /regular expressions/. A change in a line that matches is always told."`
	When         *condition.When `json:"when,omitempty" doc:"Tests that a change must all pass to be told."`
	Destinations []Destination   `json:"destinations,omitempty" doc:"Up to ten more places to tell: webhooks, chat channels and email addresses."`
	Notify       string          `json:"notify,omitempty" enum:"all,changes" doc:"all events (the default), or only a completed with changes, and error."`
	Format       Format          `json:"webhook_format,omitempty" doc:"krawl (the default), or a message for that chat service, which implies notify: changes."`
	Active       *bool           `json:"active,omitempty" doc:"false pauses the schedule."`
}

// The values of Options.Watch.
const (
	everything = "everything"
	relevant   = "relevant"
	exact      = "exact"
)

// The values of Options.Notify.
const (
	notifyAll     = "all"
	notifyChanges = "changes"
)

// Format is how a lookout's events are written.
type Format string

// Choices implements fields.Enum.
func (Format) Choices() []string { return notify.NamesOf(notify.WebhookFormats()) }

func (f Format) forPeople() bool { return notify.FormatOf(string(f)).ForPeople }

// withDefaults returns the values that are in force. A spec is stored without them, since some depend on
// other fields and must follow an edit of those.
func (s Spec) withDefaults() Spec {
	s.Mode = cmp.Or(s.Mode, "deep")
	s.Schedule = cmp.Or(s.Schedule, "daily")
	s.Timezone = cmp.Or(s.Timezone, "UTC")
	s.Watch = s.watch()
	s.Notify = cmp.Or(s.Notify, notifyAll)
	if s.Format.forPeople() {
		s.Notify = notifyChanges
	}
	s.Format = cmp.Or(s.Format, notify.DefaultFormat)
	s.Active = new(!s.Paused())
	return s
}

func (s Spec) watch() string {
	if len(s.URLs) == 0 {
		return relevant
	}
	return cmp.Or(s.Watch, everything)
}

// searches reports whether a run searches, besides reading the urls.
func (s Spec) searches() bool { return len(s.URLs) == 0 || len(s.Sources) > 0 }

// Title is what to call the lookout: its name, its query, or else its first page.
func (s Spec) Title() string {
	if s.Name != "" || s.Query != "" || len(s.URLs) == 0 {
		return cmp.Or(s.Name, s.Query)
	}
	return textutil.Short(secret.Mask(s.URLs[0]).String(), maxNameChars)
}

// asRun returns the request of a run. With no query, its events and its report go by the lookout's title.
func (s Spec) asRun() run.Request {
	request := s.Request
	request.Query = cmp.Or(s.Query, s.Title())
	return request
}

// patterns compiles the lists ignore and always.
func (s Spec) patterns() (ignore, always pattern.List, err error) {
	ignore, err = compilePatterns("ignore", s.Ignore)
	if err != nil {
		return nil, nil, err
	}
	always, err = compilePatterns("always", s.Always)
	return ignore, always, err
}

func compilePatterns(field string, entries []string) (pattern.List, error) {
	list, err := pattern.Compile(entries)
	if bad, ok := errors.AsType[*pattern.Error](err); ok {
		return nil, apierr.Invalid(fmt.Sprintf("%s[%d]", field, bad.Index), "%s", bad.Err)
	}
	return list, err
}

// Paused reports whether the schedule is stopped.
func (s Spec) Paused() bool { return s.Active != nil && !*s.Active }

func (s Spec) parseSchedule() (schedule.Schedule, error) {
	s = s.withDefaults()
	return schedule.Parse(s.Schedule, s.Timezone)
}

func (s Spec) sameSchedule(other Spec) bool {
	return s.Schedule == other.Schedule && s.Timezone == other.Timezone
}

func (s Spec) webhook() delivery.Target {
	return delivery.Target{URL: s.WebhookURL, Format: string(s.withDefaults().Format)}
}
