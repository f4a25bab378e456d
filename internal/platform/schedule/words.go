package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	// daysAtTime captures the days, the hour, the minute, and am or pm.
	daysAtTime = regexp.MustCompile(`^(?:every |on )?([a-z]+?)s?(?: at (\d\d?)(?:[:.](\d\d))? ?(am|pm)?)?$`)
	// spelledUnit captures the first letter of a unit.
	spelledUnit = regexp.MustCompile(`(s)ec(?:ond)?s?|(m)in(?:ute)?s?|(h)(?:ou)?rs?|(d)ays?`)
	weeks       = regexp.MustCompile(`^(\d{1,4})w(?:eeks?)?$`)
	namedTimes  = strings.NewReplacer("noon", "12:00", "midnight", "0:00")
)

// cronDays has the last three cron fields of each way to name days.
var cronDays = map[string]string{
	"daily": "* * *", "day": "* * *", "weekday": "* * 1-5", "weekend": "* * 0,6", "monthly": "1 * *", "month": "1 * *",
	"weekly": "* * 1", "sunday": "* * 0", "monday": "* * 1", "tuesday": "* * 2", "wednesday": "* * 3",
	"thursday": "* * 4", "friday": "* * 5", "saturday": "* * 6",
}

// fromWords rewrites a schedule such as "daily at 9am" or "every 2 hours" as cron fields or a short interval.
// It returns any other as it is.
func fromWords(text string) string {
	match := daysAtTime.FindStringSubmatch(namedTimes.Replace(text))
	if match != nil && cronDays[match[1]] != "" && text != "every day" {
		hour, _ := strconv.Atoi(match[2])
		minute, _ := strconv.Atoi(match[3])
		switch half := match[4]; {
		case half == "":
		case hour < 1 || hour > 12:
			return text
		case half == "pm":
			hour = hour%12 + 12
		default:
			hour %= 12
		}
		return fmt.Sprintf("%d %d %s", minute, hour, cronDays[match[1]])
	}
	interval, isInterval := strings.CutPrefix(text, "every ")
	if !isInterval {
		return text
	}
	interval = strings.ReplaceAll(interval, " ", "")
	if interval[0] >= 'a' {
		interval = "1" + interval
	}
	if count := weeks.FindStringSubmatch(interval); count != nil {
		n, _ := strconv.Atoi(count[1])
		return fmt.Sprintf("every %dd", 7*n)
	}
	return "every " + spelledUnit.ReplaceAllString(interval, "$1$2$3$4")
}
