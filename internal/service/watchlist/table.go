package watchlist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// columnNames has the field that each name of a column stands for.
var columnNames = map[string]string{
	"url": "url", "urls": "url", "link": "url", "address": "url", "page": "url", "website": "url",
	"name": "name", "title": "name", "tags": "tags", "tag": "tags", "query": "query", "question": "query",
	"schedule": "schedule", "interval": "schedule", "select": "select", "selector": "select", "css": "select",
	"xpath": "select", "exclude": "exclude", "ignore": "ignore",
}

var (
	urlLine     = regexp.MustCompile(`(?i)^(https?://\S+)\s*(.*)$`)
	bareAddress = regexp.MustCompile(`(?i)^[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}(/\S*)?$`)
)

// readTable reads CSV if one of the first lines names a column of URLs, and otherwise a list of them.
func (l *list) readTable(text string) error {
	const maxLinesAboveHeader = 20
	rest := text
	for number := 1; number <= maxLinesAboveHeader && rest != ""; number++ {
		line, after, _ := strings.Cut(rest, "\n")
		for _, separator := range ",;\t|" {
			header, _ := newCSVReader(line, separator).Read()
			if slices.Contains(fieldsOf(header), "url") && !strings.Contains(line, "://") {
				return l.readCSV(newCSVReader(after, separator), header, number)
			}
		}
		rest = after
	}
	return l.readURLs(text)
}

func newCSVReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func fieldsOf(header []string) (fields []string) {
	for _, name := range header {
		fields = append(fields, columnNames[strings.ToLower(strings.TrimSpace(name))])
	}
	return fields
}

func (l *list) readCSV(reader *csv.Reader, header []string, linesAbove int) error {
	fields := fieldsOf(header)
	for i, name := range header {
		if fields[i] == "" && strings.TrimSpace(name) != "" {
			l.notes = append(l.notes, fmt.Sprintf("The column “%s” was not read.", strings.TrimSpace(name)))
		}
	}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("its CSV has a misplaced quotation mark at line %d", linesAbove+bad.Line)
		}
		cells := map[string]string{}
		for i, cell := range record[:min(len(record), len(fields))] {
			if cells[fields[i]] == "" || fields[i] == "url" && urlLine.MatchString(cell) {
				cells[fields[i]] = strings.TrimSpace(cell)
			}
		}
		if cells["url"]+cells["name"] == "" {
			continue
		}
		if err := l.add(watchOfRow(cells)); err != nil {
			return err
		}
	}
}

func watchOfRow(cells map[string]string) *watch {
	w := newWatch(withScheme(cells["url"]), cells["name"])
	w.Spec.Query = cells["query"]
	w.Spec.Tags = splitTags(cells["tags"])
	w.Spec.Schedule = cells["schedule"]
	if length := len(strings.Fields(w.Spec.Schedule)); length > 0 && length < 3 && cells["schedule"][0] <= '9' {
		w.Spec.Schedule = "every " + w.Spec.Schedule
	}
	w.Spec.Ignore = withoutBlanks(strings.Split(cells["ignore"], "\n"))
	w.read.Select = w.convertSelectors(strings.Split(cells["select"], "\n"))
	w.read.Exclude = w.convertSelectors(strings.Split(cells["exclude"], "\n"))
	return w
}

func withScheme(address string) string {
	if bareAddress.MatchString(address) {
		return "https://" + address
	}
	return address
}

func splitTags(text string) (tags []string) {
	for _, tag := range withoutBlanks(strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' })) {
		tags = append(tags, strings.TrimSpace(tag))
	}
	return tags
}

// readURLs reads one URL a line, with any tags after it. A line that starts with # is a comment.
func (l *list) readURLs(text string) error {
	const maxOtherLines = 100
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		match := urlLine.FindStringSubmatch(withScheme(line))
		switch {
		case line == "" || line[0] == '#':
		case match != nil:
			w := newWatch(match[1], "")
			tags, _, _ := strings.Cut(match[2], "#")
			w.Spec.Tags = splitTags(tags)
			if err := l.add(w); err != nil {
				return err
			}
		case len(l.notes) == maxOtherLines:
			return errUnknown
		default:
			l.notes = append(l.notes, fmt.Sprintf("Line %d was skipped: it is no http or https URL.", number))
		}
	}
	if len(l.candidates) == 0 {
		return errUnknown
	}
	return nil
}
