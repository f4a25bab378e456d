package lang

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const monthNames = `january february march april may june july august september october november december`

// months are indexed by name and by abbreviation.
var months = func() map[string]time.Month {
	all := map[string]time.Month{"sept": time.September}
	for i, name := range strings.Fields(monthNames) {
		all[name] = time.Month(i + 1)
		all[name[:3]] = time.Month(i + 1)
	}
	return all
}()

var weekdays = Set("monday tuesday wednesday thursday friday saturday sunday")

// IsWeekday reports whether a word in lower case is the English name of a day of the week.
func IsWeekday(word string) bool { return weekdays[word] }

// IsYear reports whether a word is a number from 1000 to 2199.
func IsYear(word string) bool {
	return len(word) == 4 && IsDigits(word) && "1000" <= word && word < "2200"
}

// isDay reports whether a word could be the number of a day or a month.
func isDay(word string) bool { return len(word) <= 2 && IsDigits(word) }

// Date is a day of the calendar. A part that the text leaves out is 0.
type Date struct {
	Year       int16
	Month, Day int8
}

// writtenDate holds the parts of a date in digits. Those left out are empty.
type writtenDate struct {
	year, month, day string
	hasTime          bool // day goes on with a time, as in "05t10:31"
	ambiguous        bool // day and month may be the other way round, as in 3/4/2026
}

// readDate reads the date that tokens start with, and says how many it took.
func readDate(tokens []NormalToken) (d writtenDate, length int) {
	if d, ok := readNumericDate(tokens); ok {
		return d, 3
	}
	if isDay(tokens[0].Word) {
		d.day = tokens[0].Word
		length++
		if tokenAt(tokens, length).Word == "of" {
			length++
		}
	}
	month := tokenAt(tokens, length)
	if !month.Capital || months[month.Word] == 0 || month.Mark == ',' && length > 0 {
		return writtenDate{}, 0
	}
	d.month = strconv.Itoa(int(months[month.Word]))
	length++
	if next := tokenAt(tokens, length).Word; d.day == "" && isDay(next) {
		d.day = next
		length++
	}
	if next := tokenAt(tokens, length).Word; IsYear(next) {
		d.year = next
		length++
	}
	if length == 1 && month.Word == "may" && month.Start == 0 { // as in "May I ask"
		return writtenDate{}, 0
	}
	return d, length
}

// readNumericDate reads three numbers that are joined by hyphens or by slashes.
func readNumericDate(tokens []NormalToken) (d writtenDate, ok bool) {
	if len(tokens) < 3 {
		return d, false
	}
	a := tokens[0]
	b := tokens[1]
	c := tokens[2]
	sameSeparator := b.Mark == c.Mark && (b.Mark == '-' || b.Mark == '/')
	joined := sameSeparator && a.touches(b) && b.touches(c)
	if !joined || !isDay(b.Word) || !c.Number {
		return d, false
	}
	hasTime := len(c.Word) > 3 && c.Word[2] == 't'
	switch {
	case IsYear(a.Word) && (hasTime || isDay(c.Word)):
		return writtenDate{year: a.Word, month: b.Word, day: c.Word, hasTime: hasTime}, true
	case isDay(a.Word) && IsYear(c.Word):
		return writtenDate{year: c.Word, month: b.Word, day: a.Word, ambiguous: true}, true
	}
	return d, false
}

// readDottedDate reads a word such as 31.12.2026.
func readDottedDate(word string) (d writtenDate, ok bool) {
	day, rest, _ := strings.Cut(word, ".")
	month, year, _ := strings.Cut(rest, ".")
	return writtenDate{year: year, month: month, day: day}, isDay(day) && isDay(month) && IsYear(year)
}

func (d writtenDate) canonical() string {
	switch {
	case d.ambiguous:
		return d.day + "/" + d.month + "/" + d.year
	case d.hasTime:
		return d.year + "-" + d.month + "-" + d.day
	}
	return fmt.Sprintf("%s-%02s-%02s", d.year, d.month, d.day)
}

// value is the zero Value for a date that does not exist, or that could be either of two.
func (d writtenDate) value(language Language) Value {
	year := leadingInt(d.year)
	month := leadingInt(d.month)
	day := leadingInt(d.day)
	if d.ambiguous && month > 12 {
		month, day = day, month
	}
	couldSwap := d.ambiguous && day <= 12 && day != month
	if couldSwap && language == English { // Americans put the month first, and other writers the day
		return Value{}
	}
	// With no year, time.Date takes the year 0, which has a 29 February.
	checked := time.Date(year, time.Month(month), max(day, 1), 0, 0, 0, 0, time.UTC)
	if int(checked.Month()) != month {
		return Value{}
	}
	return Value{Kind: DateValue, Date: Date{Year: int16(year), Month: int8(month), Day: int8(day)}}
}

// leadingInt returns the number that text starts with, or 0.
func leadingInt(text string) int {
	n, _ := strconv.Atoi(text[:LeadingDigits(text)])
	return n
}
