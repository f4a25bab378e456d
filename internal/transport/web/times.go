package web

import (
	"time"

	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

// inZone writes a time as it is in an IANA zone, which it names.
func inZone(at timeutil.Time, zone string) string {
	location, err := time.LoadLocation(zone)
	if err != nil {
		location = time.UTC
	}
	return at.Std().In(location).Format("Mon 2 Jan 2006, 15:04 MST")
}

// relativeTime says how far a time is from now. It gives no date, since that would need a zone.
func relativeTime(at, now time.Time) string {
	gap := now.Sub(at).Abs()
	future := at.After(now)
	switch {
	case gap < time.Minute && future:
		return "within a minute"
	case gap < time.Minute:
		return "just now"
	case future:
		return "in " + roughDuration(gap)
	default:
		return roughDuration(gap) + " ago"
	}
}

func roughDuration(d time.Duration) string {
	count := func(unit time.Duration, name string) string { return textutil.Count(int(d.Round(unit)/unit), name) }
	switch {
	case d < time.Hour:
		return count(time.Minute, "minute")
	case d < 2*timeutil.Day:
		return count(time.Hour, "hour")
	case d < 60*timeutil.Day:
		return count(timeutil.Day, "day")
	default:
		return count(730*time.Hour, "month")
	}
}
