package change

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// These match a column's name, once it has been written as words in lower case.
var (
	stampColumn = regexp.MustCompile(
		`\b(updated?|modified|last mod|generated|refreshed|fetched|retrieved|checked|synced|seen|` +
			`imported|indexed|crawled|cached|timestamp|(server|current) (time|date)|now|as of|^time$|^ts$)\b`,
	)
	// renewedColumn is moved on by shops' software, and shown to nobody.
	renewedColumn    = regexp.MustCompile(`price valid until$`)
	identifierColumn = regexp.MustCompile(
		`\b((request|trace|correlation|session|import|build|transaction|req) ?id|` +
			`etag|nonce|csrf|token|hash|cursor|revision( \w+)?)$`,
	)
	timingColumn  = regexp.MustCompile(`\b(took|elapsed|(generation|execution|processing|query) ?time)( ms)?$`)
	counterColumn = regexp.MustCompile(
		`\b(play|view|visit|like|comment|reply|share|retweet|repost|favou?rite|review|rating|interaction)s? count$`)

	timestamp = regexp.MustCompile(`\d:\d\d|^1\d{9}(\d{3})?(\.\d+)?$`)
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[^\pL\pN]+`)
)

// columnWords turns "page.updatedAt" into "page updated at".
func columnWords(column string) string {
	return strings.ToLower(strings.TrimSpace(wordBreak.ReplaceAllString(column, "$1 $2")))
}

// cellNoise returns why a cell's change is noise, if it is. A count is noise only deep in a
// program's data, and never in a table, whose figures are what it is for.
func (c *comparison) cellNoise(cells cellPair, row *fact) Reason {
	column := columnWords(cells.header())
	values := slices.DeleteFunc([]string{cells.a.Value, cells.b.Value}, func(value string) bool { return value == "" })
	areTimes := !slices.ContainsFunc(values, func(value string) bool { return !timestamp.MatchString(value) })
	isMetadata := row.region == document.Metadata
	isNested := isMetadata || strings.Contains(cells.header(), ".") && !strings.Contains(cells.header(), " ")
	isAsked := slices.ContainsFunc(lang.Terms(column, c.language), func(term string) bool {
		return term != "count" && slices.Contains(lang.Terms(c.options.Query, c.language), term)
	})
	switch {
	case stampColumn.MatchString(column) && (isMetadata || areTimes && !isScheduled(column, values)):
		return Clock
	case renewedColumn.MatchString(column), timingColumn.MatchString(column) && !isAsked:
		return Clock
	case identifierColumn.MatchString(column) && !isAsked && isMachineMade(column, values):
		return Identifier
	case counterColumn.MatchString(column) && isNested && !isAsked:
		return Counter
	}
	return ""
}

// isScheduled reports whether times were set by somebody, as in a timetable's column "Time".
func isScheduled(column string, times []string) bool {
	hasSeconds := strings.Count(times[0], ":") >= 2 && !isOnTheMinute(times[0]) || lang.IsDigits(times[0])
	words := strings.Fields(column)
	announces := slices.ContainsFunc(words, func(word string) bool { return scheduleWords[word] || scheduleLabels[word] })
	return announces || !hasSeconds && (column == "time" || column == "timestamp")
}

func isMachineMade(column string, values []string) bool {
	isNumbered := strings.HasSuffix(column, "id") || strings.Contains(column, " revision")
	return isNumbered || !slices.ContainsFunc(values, func(value string) bool { return !isRandom(value) })
}

var versionColumn = regexp.MustCompile(`\b(version|ver|release|latest|tag|build|firmware)\b`)

// isRespelled reports whether two cells have one number or date, as a spreadsheet writes it when it saves a file again.
func (c *comparison) isRespelled(cells cellPair) bool {
	a := lang.ParseValue(cells.a.Value, c.language)
	b := lang.ParseValue(cells.b.Value, c.language)
	isFigures := numericCell.MatchString(cells.a.Value) && numericCell.MatchString(cells.b.Value)
	switch {
	case exponent.MatchString(cells.a.Value) || exponent.MatchString(cells.b.Value):
		x, errA := strconv.ParseFloat(cells.a.Value, 64)
		y, errB := strconv.ParseFloat(cells.b.Value, 64)
		return errA == nil && errB == nil && x == y
	case !isFigures || versionColumn.MatchString(columnWords(cells.header())):
		return false
	case a.Kind == lang.DateValue && b.Kind != lang.DateValue:
		return spellsDate(cells.b.Value, a.Date)
	case b.Kind == lang.DateValue && a.Kind != lang.DateValue:
		return spellsDate(cells.a.Value, b.Date)
	}
	return a.Kind != lang.NoValue && a == b
}

var (
	numericCell = regexp.MustCompile(`^[-+]?\p{Sc}? ?\d[\d.,/' -]*[%\p{Sc}]?$`)
	exponent    = regexp.MustCompile(`^-?[\d.]+[eE][-+]\d+$`)
	shortDate   = regexp.MustCompile(`^0?(\d\d?)[./-]0?(\d\d?)[./-](?:\d\d)?(\d\d)$`)
)

// spellsDate reports whether a text such as 3/5/24 is a date, with its day or its month first.
func spellsDate(text string, date lang.Date) bool {
	match := shortDate.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	dayAndMonth := fmt.Sprintf("%d %d", date.Day, date.Month)
	isDay := match[1]+" "+match[2] == dayAndMonth || match[2]+" "+match[1] == dayAndMonth
	return isDay && match[3] == fmt.Sprintf("%02d", date.Year%100)
}
