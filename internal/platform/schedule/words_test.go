package schedule_test

import (
	"testing"
	"time"

	"krawl/internal/platform/schedule"
)

func TestSchedulesInWords(t *testing.T) {
	friday := time.Date(2026, time.March, 6, 10, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"every 2 hours":        "Fri 6 Mar 12:00",
		"Every Hour":           "Fri 6 Mar 11:00",
		"every 90 mins":        "Fri 6 Mar 11:30",
		"every day":            "Sat 7 Mar 10:00",
		"every 2 weeks":        "Fri 20 Mar 10:00",
		"daily at 9am":         "Sat 7 Mar 09:00",
		"daily at 12am":        "Sat 7 Mar 00:00",
		"every day at 12 pm":   "Fri 6 Mar 12:00",
		"daily at 6:30PM":      "Fri 6 Mar 18:30",
		"weekdays at 08:30":    "Mon 9 Mar 08:30",
		"weekends at noon":     "Sat 7 Mar 12:00",
		"every Tuesday at 7":   "Tue 10 Mar 07:00",
		"monthly":              "Wed 1 Apr 00:00",
		"daily at 25":          "refused",
		"daily at 13pm":        "refused",
		"weekdays at 8:75":     "refused",
		"every 2 months":       "refused",
		"every second Tuesday": "refused",
	} {
		got := "refused"
		if times, err := schedule.Parse(text, "UTC"); err == nil {
			got = times.Next(friday, friday, "").Format("Mon 2 Jan 15:04")
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
