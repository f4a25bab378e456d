package change

import (
	"slices"
	"time"

	"krawl/internal/platform/timeutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

var (
	todayWords    = lang.Set(`today tomorrow aujourd'hui demain heute morgen hoy mañana oggi domani hoje vandaag`)
	deliveryWords = lang.Set(`delivery delivered arrives arrive arriving get dispatch dispatched ships lieferung
		zustellung livraison livré entrega consegna bezorgd`)
)

// dateNoise returns [Clock] if two versions of a short line differ only as the calendar has moved on between them.
func (c *comparison) dateNoise(a, b *fact, edits []edit) Reason {
	if c.options.Exact || !isShortLine(a.tokens) || !isShortLine(b.tokens) {
		return ""
	}
	var edited []token
	for _, e := range edits {
		edited = slices.Concat(edited, e.a.of(a.tokens), e.b.of(b.tokens))
	}
	isOfCalendar := func(t token) bool {
		isDayOfMonth := t.isPlainNumber() && len(t.Word) <= 2
		return t.isCalendar() || t.isDateOrTime() && t.precision() == noTime || isDayOfMonth || t.isFiller() ||
			todayWords[t.Word]
	}
	if len(edited) > 0 && (c.isCountdown(a, b, edits) ||
		every(edited, isOfCalendar) && (c.isToday(a, b) || c.isRollingEstimate(a, b))) {
		return Clock
	}
	return ""
}

// daysPassed is how many days may have begun between the two reads, in any time zone.
func (c *comparison) daysPassed() int { return int(c.options.Now.Sub(c.options.Then)/timeutil.Day) + 1 }

// isCountdown matches "ends in 3 days" against "ends in 2 days".
func (c *comparison) isCountdown(a, b *fact, edits []edit) bool {
	e := edits[0]
	if len(edits) > 1 || e.a.length() != 1 || e.b.length() != 1 || !isCountedDown(b.tokens, e.b) {
		return false
	}
	older := a.valueOf(e.a, c.language)
	newer := b.valueOf(e.b, c.language)
	fall := older.Number - newer.Number
	return older.Unit == "day" && newer.Unit == "day" && fall > 0 && fall <= float64(c.daysPassed())
}

// isToday matches a line that is only a date, if that is the day on which the page is read, and was a day just before.
func (c *comparison) isToday(a, b *fact) bool {
	saysNothingElse := every(b.tokens, func(t token) bool { return t.isValue() || t.isNoiseLabel() })
	if !saysNothingElse || slices.ContainsFunc(c.newParser().words(b.label()), token.announcesTime) {
		return false
	}
	older, newer, ok := c.datesOf(a, b)
	moved := newer.Sub(older)
	isCurrent := c.options.Now.Sub(newer).Abs() < 2*timeutil.Day || b.region == document.Margin
	return ok && isCurrent && moved > 0 && moved <= time.Duration(c.daysPassed())*timeutil.Day
}

// isRollingEstimate matches a day of delivery that has moved on by about as long as it was between the reads.
func (c *comparison) isRollingEstimate(a, b *fact) bool {
	const weekend = 3
	if !hasWordIn(b.tokens, deliveryWords) {
		return false
	}
	older, newer, ok := c.datesOf(a, b)
	if !ok { // it names only weekdays, or "tomorrow"
		hasNumber := func(f *fact) bool {
			return slices.ContainsFunc(f.tokens, func(t token) bool { return t.Figure || t.Number })
		}
		return !hasNumber(a) && !hasNumber(b)
	}
	moved := newer.Sub(older)
	return moved > 0 && moved <= time.Duration(c.daysPassed()+weekend)*timeutil.Day
}

// datesOf returns the last day that each fact names. One with no year is the nearest to the time of reading.
func (c *comparison) datesOf(a, b *fact) (older, newer time.Time, ok bool) {
	dateOf := func(f *fact) (date time.Time) {
		for value := range lang.Values(f.text, c.language) {
			d := value.Date
			if value.Kind != lang.DateValue || d.Day == 0 {
				continue
			}
			date = time.Date(int(d.Year), time.Month(d.Month), int(d.Day), 0, 0, 0, 0, time.UTC)
			if d.Year == 0 {
				date = date.AddDate(c.options.Now.Year(), 0, 0)
			}
			if d.Year == 0 && c.options.Now.Sub(date) > 180*timeutil.Day {
				date = date.AddDate(1, 0, 0)
			}
		}
		return date
	}
	older, newer = dateOf(a), dateOf(b)
	return older, newer, !older.IsZero() && !newer.IsZero()
}
