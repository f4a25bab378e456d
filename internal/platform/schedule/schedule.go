// Package schedule computes when a lookout runs next.
package schedule

import (
	"hash/fnv"
	"strings"
	"time"
	_ "time/tzdata" // a static binary cannot count on the system's zones

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/timeutil"
)

const (
	examples = `write hourly, daily, weekly, monthly, an interval such as "every 15m", days and a time such as ` +
		`"weekdays at 08:30", or five cron fields such as "30 9 * * 1-5"`
	// maxSpread bounds how much earlier than a whole period a preset first runs.
	maxSpread = 30 * time.Minute
	// maxLength bounds a schedule's text, in bytes.
	maxLength = 200
)

var presets = map[string]time.Duration{"hourly": time.Hour, "daily": timeutil.Day, "weekly": 7 * timeutil.Day}

// Schedule is a series of times.
type Schedule struct {
	interval time.Duration // zero for cron
	spread   time.Duration // zero except for a preset
	cron     cronLine
}

// Parse reads a schedule, whose cron fields are in the zone with this IANA name.
// An error is an *apierr.Error with an example of a good value.
func Parse(text, zoneName string) (Schedule, error) {
	zone, err := time.LoadLocation(zoneName)
	if err != nil || zoneName == "Local" {
		return Schedule{}, apierr.Invalid("timezone",
			"there is no such time zone; give an IANA name such as Europe/Berlin or UTC")
	}
	if len(text) > maxLength {
		return Schedule{}, apierr.Invalid("schedule", "it is too long; %s", examples)
	}
	fields := strings.Fields(strings.ToLower(text))
	presetName := strings.TrimPrefix(strings.Join(fields, " "), "@")
	if period, ok := presets[presetName]; ok {
		return Schedule{interval: period, spread: min(period/4, maxSpread)}, nil
	}
	fields = strings.Fields(fromWords(presetName))
	if len(fields) > 0 && fields[0] == "every" {
		return parseInterval(strings.Join(fields[1:], ""))
	}
	if len(fields) != 5 {
		return Schedule{}, apierr.Invalid("schedule", "%q is no schedule; %s", text, examples)
	}
	line, err := parseCron(fields, zone)
	if err != nil {
		return Schedule{}, apierr.Invalid("schedule", "%s; %s", err, examples)
	}
	return Schedule{cron: line}, nil
}

func parseInterval(text string) (Schedule, error) {
	interval, err := timeutil.ParseDuration(text)
	if err != nil || interval < time.Millisecond {
		return Schedule{}, apierr.Invalid("schedule",
			`the interval must be a number above zero and ms, s, m, h or d, such as "every 15m"`)
	}
	return Schedule{interval: interval}, nil
}

// Next returns the first time after the given one. Intervals are counted from
// start. A preset is shifted by a hash of name, so that lookouts that were
// created together do not run together for ever.
func (s Schedule) Next(after, start time.Time, name string) time.Time {
	if s.interval == 0 {
		return s.cron.next(after)
	}
	start = start.Add(-s.shift(name))
	intervalsPassed := max(after.Sub(start), 0) / s.interval
	return start.Add((intervalsPassed + 1) * s.interval)
}

// shift returns how much earlier than usual the lookout with this name runs.
func (s Schedule) shift(name string) time.Duration {
	if s.spread == 0 {
		return 0
	}
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return time.Duration(hash.Sum64() % uint64(s.spread)).Truncate(time.Millisecond)
}

// Shortest returns the least time between two runs, daylight saving aside.
func (s Schedule) Shortest() time.Duration {
	if s.interval == 0 {
		return s.cron.shortest()
	}
	return s.interval
}
